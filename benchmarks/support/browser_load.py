"""Tables whose players send what the web page sends from Chromium, and count the bytes in both directions."""

import asyncio
import gzip
import itertools
import re
import secrets
from urllib.parse import urlsplit

import msgspec

from benchmarks.support.load import UNHURRIED, TableLoad
from tests.support.callers import Caller

WATCHERS_SESSIONS = 20  # signing up each watcher would take far longer than the measurement
_LENGTH = re.compile(rb"content-length: (\d+)")
_EVENT_ID = re.compile(rb"\nid: (\d+)\n")
_CHROMIUM = (
    "Connection: keep-alive\r\nAccept: */*\r\nAccept-Encoding: gzip, deflate, br, zstd\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
    "\r\nAccept-Language: en-US,en;q=0.9\r\nSec-Fetch-Site: same-origin\r\nSec-Fetch-Mode: cors\r\n"
    "Sec-Fetch-Dest: empty\r\nReferer: http://localhost/\r\n"
)
_addresses = (f"127.1.{number // 250}.{number % 250 + 1}" for number in itertools.count())


def stream_query(checkout):
    """The query with which a checkout's own page opens a stream, less the cursor at its end."""
    source = (checkout / "tables/static/web/api/stream.js").read_text()
    seconds = re.search(r"KEEP_ALIVE_SECONDS = (\d+)", source)[1]
    return re.search(r"const query = `(.*)\$\{after\}`", source)[1].replace("${KEEP_ALIVE_SECONDS}", seconds)


class MeteredLine:
    """It stands in for a load's `Line`. `headers` has the header lines of each player, by their token."""

    def __init__(self, port, headers):
        self._port, self._headers, self._streams, self.bytes = port, headers, None, 0

    async def post(self, path, token, body, user=None):
        reader, writer = self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        content = msgspec.json.encode(body)
        request = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{self._headers[token]}Content-Type: application/json\r\n"
            f"Idempotency-Key: {secrets.token_hex(16)}\r\nContent-Length: {len(content)}\r\n\r\n"
        ).encode() + content
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(_LENGTH.search(head.lower())[1]))
        assert head.startswith(b"HTTP/1.1 200"), answer
        self.bytes += len(request) + len(head) + len(answer)
        return msgspec.json.decode(gzip.decompress(answer) if b"content-encoding: gzip" in head.lower() else answer)

    def close(self):
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Stream(asyncio.Protocol):
    """Reads no more of a stream than the id of its latest frame."""

    def __init__(self):
        self.bytes, self._version, self._tail, self._is_lost, self._changed = 0, -1, b"", False, asyncio.Event()

    def data_received(self, data):
        if not self.bytes:
            self._is_lost = not data.startswith(b"HTTP/1.1 200")
        self.bytes += len(data)
        text = self._tail + data  # an id may be split between two reads
        if ids := _EVENT_ID.findall(text):
            self._version = int(ids[-1])
        self._tail = text[-24:]
        self._changed.set()

    def connection_lost(self, _):
        self._is_lost = True
        self._changed.set()

    async def reach(self, version):
        while self._is_lost or not self.bytes or self._version < version:
            assert not self._is_lost, "the server refused or ended a stream"
            self._changed.clear()
            await self._changed.wait()


class TokenLoad(TableLoad):
    """A full table whose players have tokens and no streams."""

    def __init__(self, server, admin, seats):
        self.port, self.players = urlsplit(server.url).port, [server.register() for _ in range(seats)]
        self.table = admin.open_table(practice=False, seats=seats, decks=8 if seats > 7 else 6, **UNHURRIED)
        for player in self.players:
            self.view = player.post(f"{self.table}/join", buy_in=1000)
        self.line = MeteredLine(self.port, {player.token: self._headers_of(player) for player in self.players})

    def _headers_of(self, player):
        return f"Authorization: Bearer {player.token}\r\n"

    @property
    def bytes(self):
        return self.line.bytes

    def close(self):
        self.line.close()


class BrowserLoad(TokenLoad):
    """A full table whose players and watchers have sessions and streams."""

    def __init__(self, server, admin, seats, watchers=0):
        self._cookies, self._streams, self._transports = [], [], []
        super().__init__(server, admin, seats)
        for _ in range(min(watchers, WATCHERS_SESSIONS)):
            self._headers_of(server.register())
        self._cookies[seats:] = itertools.islice(itertools.cycle(self._cookies[seats:]), watchers)

    def _headers_of(self, player):
        """Trade a guest's token for a session, as the page does."""
        cookies = player.send("POST", "/sessions", {}).cookies
        cookie, csrf = f"csrftoken={cookies['csrftoken']}; sessionid={cookies['sessionid']}", cookies["csrftoken"]
        signed = {"Cookie": cookie, "X-CSRFToken": csrf}
        Caller(player.transport).send("DELETE", "/sessions/current/token", headers=signed).raise_for_status()
        player.transport.cookies.clear()  # all callers share this client
        self._cookies.append(cookie)
        return f"{_CHROMIUM}Origin: http://localhost\r\nCookie: {cookie}\r\nX-CSRFToken: {csrf}\r\n"

    async def open_streams(self, query):
        request = f"GET /api/v1{self.table}/stream?{query}{self.view['version']} HTTP/1.1\r\nHost: localhost\r\n"
        for cookie in self._cookies:  # each from its own loopback address, since one address may hold only so many
            transport, stream = await asyncio.get_running_loop().create_connection(
                Stream, "127.0.0.1", self.port, local_addr=(next(_addresses), 0)
            )
            transport.write(f"{request}{_CHROMIUM}Cookie: {cookie}\r\n\r\n".encode())
            await stream.reach(-1)
            self._streams.append(stream)
            self._transports.append(transport)

    async def move(self):
        await super().move()
        for stream in self._streams:
            await stream.reach(self.view["version"])

    @property
    def bytes(self):
        return super().bytes + sum(stream.bytes for stream in self._streams)

    def close(self):
        super().close()
        for transport in self._transports:
            transport.close()
