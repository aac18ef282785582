"""The heavy callers. They run in a process of their own, at low priority, and throw away what they read."""

import asyncio
import itertools
import json
import os
import re
import resource
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field

import uvloop

from benchmarks.overload.scene import PASSWORD

_RETRY_AFTER = re.compile(rb"retry-after: (\d+)")


@dataclass
class Tally:
    served: int = 0
    waiting: int = 0  # for an answer, when the time was up
    refusals: list[float] = field(default_factory=list)  # how long each took
    faults: list[str] = field(default_factory=list)


class Crowd:
    """The callers of one load. Each has a loopback address of its own, and so its own rate limits."""

    _addresses = itertools.cycle(f"127.0.0.{number}" for number in range(2, 255))

    def __init__(self, port):
        self._port, self.tally, self._readers = port, Tally(), []

    def address(self):
        return next(self._addresses)

    async def ask(self, address, path, body=None, token=None, *, then=None):
        """Returns None if it was served, and otherwise the seconds to wait. `then` takes over a good answer."""
        content = json.dumps(body).encode() if body else b""
        head = f"{'POST' if body else 'GET'} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
        head += f"Authorization: Bearer {token}\r\n" if token else ""
        head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n" if body else ""
        started = time.perf_counter()
        self.tally.waiting += 1
        try:
            reader, writer = await asyncio.open_connection("127.0.0.1", self._port, local_addr=(address, 0))
            writer.write(f"{head}\r\n".encode() + content)
            headers = (await reader.readuntil(b"\r\n\r\n")).lower()
        except (OSError, EOFError) as error:
            headers, writer = f"http/1.1 000 {type(error).__name__}".encode(), None
        self.tally.waiting -= 1
        status, retry_after = int(headers[9:12]), _RETRY_AFTER.search(headers)
        if 200 <= status < 300:
            self.tally.served += 1
            return await (then or _drain)(reader, writer)
        if status in (429, 503) and retry_after:
            self.tally.refusals.append(time.perf_counter() - started)
        else:
            self.tally.faults.append(f"{path} got {headers.splitlines()[0][9:].decode()}")
        if writer:
            writer.close()
        return int(retry_after[1]) if retry_after else 1

    async def insist(self, *request, for_ever=False, **how):
        address = self.address()
        while (pause := await self.ask(address, *request, **how)) is not None or for_ever:
            await asyncio.sleep(pause or 0)

    async def keep_reading(self, reader, writer):
        self._readers.append(asyncio.create_task(_drain(reader, writer)))


async def _drain(reader, writer):
    with suppress(OSError):
        while await reader.read(1 << 18):
            pass
    writer.close()


async def _cancel(reader, writer):
    with suppress(OSError, EOFError):
        await reader.readexactly(20_000)
    writer.transport.abort()


def odds(crowd, scene):
    return [crowd.insist(f"{table}/odds", None, scene.tokens["odds"]) for table in scene.new_rules]


def sign_ins(crowd, scene):
    return [crowd.insist("/tokens", {"username": name, "password": PASSWORD}) for name in scene.members]


def registrations(crowd, scene):
    return [crowd.insist("/players", {"username": f"p{secrets.token_hex(6)}", "password": PASSWORD}) for _ in range(90)]


def rounds(crowd, scene):
    return [crowd.insist(f"{scene.wide_table}/rounds?limit=200", for_ever=True) for _ in range(30)]


def schema(crowd, scene):
    return [crowd.insist("/schema") for _ in range(60)]


def downloads(crowd, scene):
    request = "/me/ledger.csv", None, scene.tokens["downloads"]
    return [crowd.insist(*request, for_ever=True, then=_cancel) for _ in range(3)]


def streams(crowd, scene):
    """2,500 tries, which is within a minute's limit of requests, 25 at a time."""
    request = crowd.address(), f"{scene.table}/stream?views=true", None, scene.tokens["streams"]

    async def open_many():
        for _ in range(100):
            await crowd.ask(*request, then=crowd.keep_reading)

    return [open_many() for _ in range(25)]


CROWDS = {
    load.__name__.replace("_", "-"): load
    for load in (odds, sign_ins, registrations, rounds, schema, downloads, streams)
}


def prepare_process():
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


def press(names, port, scene, seconds):
    """Run these loads together for so long. Returns each one's tally."""
    crowds = {name: Crowd(port) for name in names}

    async def everyone():
        callers = [asyncio.create_task(each) for name in names for each in CROWDS[name](crowds[name], scene)]
        await asyncio.sleep(seconds)
        for caller in callers:
            if not caller.cancel():
                caller.result()

    uvloop.run(everyone())
    return {name: crowd.tally for name, crowd in crowds.items()}
