"""The load: signed-in clients playing whole rounds. It shares the machine with the server, so it is kept light."""

import asyncio
import itertools
import os
import random
import re
import secrets
import time
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit

import msgspec
import psycopg
import uvloop

from blackjack_api.values.ids import APP_KEY_PREFIX
from scripts.postgres import Postgres

SEATS = 3
UNHURRIED = {"min_bet": "0.10", "idle_seconds": 86400, "turn_seconds": 3600, "bet_seconds": 3600}
_LENGTH = re.compile(rb"content-length: (\d+)")
_keys = (f"{run}-{number}" for run in [secrets.token_hex(13)] for number in itertools.count())


class Line:
    """One HTTP connection, kept open where the server allows it."""

    def __init__(self, url):
        self._port, self._streams = urlsplit(url).port, None

    async def post(self, path, token, body, user=None):
        reader, writer = self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        content = msgspec.json.encode(body)
        acting_for = f"Blackjack-Player: {user}\r\n" if user else ""
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Token {token}\r\n"
            f"Idempotency-Key: {next(_keys)}\r\n{acting_for}"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        writer.write(head.encode() + content)
        headers = (await reader.readuntil(b"\r\n\r\n")).lower()
        answer = await reader.readexactly(int(_LENGTH.search(headers)[1]))
        if b"connection: close" in headers:
            self.close()
        assert headers.startswith(b"http/1.1 200"), answer  # only successful moves count
        return msgspec.json.decode(answer)

    def close(self):
        if self._streams:
            self._streams[1].close()
        self._streams = None


def _players_for(server, admin, count):
    is_app = admin.token.startswith(APP_KEY_PREFIX)
    return [admin.acting_for(secrets.token_hex(9)) if is_app else server.register() for _ in range(count)]


class TableLoad:
    """Players at a real table, who bet and then draw to 17."""

    def __init__(self, server, admin, seats=SEATS):
        """`admin` may also be an app's key, and the players are then its users."""
        self.line, self.players = Line(server.url), _players_for(server, admin, seats)
        self.table = admin.open_table(practice=False, **UNHURRIED)
        for player in self.players:
            self.view = player.post(f"{self.table}/join", buy_in=1000)

    def _next_to_bet(self):
        return next(each["seat"] for each in self.view["seats"] if each["bet"] == "0.00")

    def _amount_for(self, seat):
        return self.view["rules"]["min_bet"]

    async def move(self):
        view = self.view
        if view["phase"] != "betting":
            seat, body = view["turn"]["seat"], {"turn": view["turn"]["id"]}
            action = "hit" if view["seats"][seat - 1]["hands"][0]["total"] < 17 else "stand"
        else:
            seat, action = self._next_to_bet(), "bet"
            body = {"amount": self._amount_for(seat), "round": view["round"]}
            body |= {"pay": body["amount"]} if view.get("own_currency") else {}
        player = self.players[seat - 1]
        self.view = await self.line.post(f"/api/v1{self.table}/{action}", player.token, body, player.user)


class SoloLoad(TableLoad):
    """One player who plays the same way at their own table."""

    def __init__(self, server):
        self.line, self.players, self.table = Line(server.url), [server.register()], "/tables/@me"
        self.view = self.players[0].get(self.table)


class DropInLoad(TableLoad):
    """Players who fill a drop-in table, so that the last bet deals as at a seated one, and play the same way."""

    def __init__(self, server, admin, seats=SEATS):
        self.line, self.players = Line(server.url), _players_for(server, admin, seats)
        self.table = admin.open_table(practice=False, drop_in=True, seats=seats, **UNHURRIED)
        self.view = [player.get(self.table) for player in self.players][-1]

    def _next_to_bet(self):
        return len(self.view["seats"]) + 1


class PrivateLoad(TableLoad):
    """Friends at a private table."""

    def __init__(self, server):
        self.line, self.players = Line(server.url), [server.register() for _ in range(SEATS)]
        original = server.admin().open_table(practice=False, **UNHURRIED).rpartition("/")[2]
        opened = self.players[0].post("/tables", name="Friends", private=True, like=original)
        self.table = f"/tables/{opened['id']}"
        for player in self.players:
            self.view = player.post(f"{self.table}/join", buy_in=1000, invite=opened["invite"])


class TournamentLoad(TableLoad):
    """The entrants at one table of a knockout, who bet in turn. `players` has them all, by name."""

    def __init__(self, server, table, players):
        self.line, self.table = Line(server.url), f"/tables/{table}"
        self.view = server.visitor.get(self.table)
        self.players = [players[seat["player"]] for seat in self.view["seats"]]

    def _next_to_bet(self):
        return self.view["turn"]["seat"]

    def _amount_for(self, seat):
        return seat  # each a different one, so that play-offs are few


class PlainLoad:
    def __init__(self, url, game, token):
        self.line, self._path, self._token = Line(url), f"/games/{game}/hit", token

    async def move(self):
        await self.line.post(self._path, self._token, {})


def drive(loads, seconds, rate=None):
    """Move for so long, flat out or at `rate` a second in all. Returns each move's latency.

    At a given rate, moves fall due at random and are timed from then, so a stall counts for all that it delays.
    """
    latencies = []

    async def client(number, load):
        chance, due = random.Random(f"{number}/{rate}"), time.perf_counter()
        end = due + seconds
        while (due := due + chance.expovariate(rate / len(loads)) if rate else time.perf_counter()) < end:
            if rate:
                await asyncio.sleep(due - time.perf_counter())
            due = min(due, time.perf_counter())
            await load.move()
            latencies.append(time.perf_counter() - due)
        load.line.close()

    async def everyone():
        await asyncio.gather(*itertools.starmap(client, enumerate(loads)))

    uvloop.run(everyone())
    return latencies


def table_loads(server, count):
    admin = server.admin()
    return [TableLoad(server, admin) for _ in range(count)]


def add_app(server, *options):
    app = server.add_app(*options)[0]
    server.site.query("UPDATE accounts_app SET requests_per_minute = 1000000")
    return app


def mixed_loads(server, count):
    """Listed, solo, private, app and drop-in tables in turn."""
    admin, app = server.admin(), add_app(server)
    listed, of_app = partial(TableLoad, admin=admin), partial(TableLoad, admin=app)
    kinds = listed, SoloLoad, PrivateLoad, of_app, partial(DropInLoad, admin=admin)
    return [kind(server) for kind in itertools.islice(itertools.cycle(kinds), count)]


# As in production: requests are logged and counted. Only the limits themselves are out of the way.
PRODUCTION = {
    "BLACKJACK_RATE_LIMITS": "on",
    "BLACKJACK_REGISTRATIONS_PER_MINUTE": "100000",
    "BLACKJACK_REQUESTS_PER_MINUTE": "3000",
}


def require_sound_books(site):
    audit = site.run("audit")
    assert audit.returncode == 0, audit.stdout + audit.stderr


@contextmanager
def settled_postgres():
    """One that has log files to recycle, as after an hour of use. A new one stops all commits to make each."""
    with Postgres(min_wal_size="1GB", max_wal_size="4GB") as postgres:
        with psycopg.connect(postgres.url(), autocommit=True) as connection:
            for _ in range(40):
                connection.execute("SELECT pg_logical_emit_message(true, 'filler', ''), pg_switch_wal()")
            connection.execute("CHECKPOINT")
        os.sync()
        yield postgres
