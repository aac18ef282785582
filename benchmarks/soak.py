"""Whether a worker's memory levels off under a mixed load, in which players, tables and streams come and go.

It needs Linux. Each minute is a fixed number of requests, so other work on the machine only makes it take longer.
"""

import argparse
import asyncio
import random
import secrets
import socket
import statistics
import time
from collections import deque
from contextlib import suppress
from urllib.parse import urlsplit

import uvloop

from benchmarks.scale import resident_kib, serving
from benchmarks.support.load import (
    DropInLoad,
    PrivateLoad,
    SoloLoad,
    TableLoad,
    add_app,
    require_sound_books,
    settled_postgres,
)

TABLES, MOVES_A_SECOND, READS_A_SECOND = 20, 20, 3
READS = (
    *("/me", "/me/hands", "/me/ledger", "/me/stats", "/me/visits", "/me/days", "/me/mistakes", "/tables", "/variants"),
    *("/leaderboard", "/leaderboard?period=week", "/tournaments", "{table}", "{table}/rounds", "{table}/odds"),
)


def open_stream(server, load):
    player, stream = load.players[0], socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
    acting_for = f"Blackjack-Player: {player.user}\r\n" if player.user else ""
    head = f"Host: localhost\r\nAuthorization: Token {player.token}\r\n{acting_for}"
    stream.sendall(f"GET /api/v1{load.table}/stream HTTP/1.1\r\n{head}\r\n".encode())
    assert b" 200 " in stream.recv(100)
    return stream


async def soak(server, minutes):
    """Return the worker's memory in MiB at the end of each minute."""
    app = add_app(server)
    kinds = [
        lambda: TableLoad(server, server.admin()),
        lambda: SoloLoad(server),
        lambda: PrivateLoad(server),
        lambda: TableLoad(server, app),
        lambda: DropInLoad(server, app),
    ]
    tables, readings, started = deque(), [], time.monotonic()
    for second in range(60 * minutes):
        if second % 3 == 0:  # a table of new players replaces the oldest
            load = kinds[second // 3 % len(kinds)]()
            tables.append((load, open_stream(server, load)))
            app.ok("PUT", f"/app/players/{secrets.token_hex(9)}", {})
            if len(tables) > TABLES:
                load, stream = tables.popleft()
                load.line.close()
                stream.close()
        for _ in range(MOVES_A_SECOND):
            await random.choice(tables)[0].move()
        for path in random.sample(READS, READS_A_SECOND):
            load = random.choice(tables)[0]
            load.players[0].get(path.format(table=load.table))
        for _, stream in tables:
            stream.setblocking(False)
            with suppress(BlockingIOError):
                stream.recv(1 << 20)
        await asyncio.sleep(started + second + 1 - time.monotonic())
        if second % 60 == 59:
            readings.append(resident_kib(server) / 1024)
            print(f"Minute {len(readings)}: {readings[-1]:.1f} MiB", flush=True)
    return readings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30, help="at least 6")
    with settled_postgres() as postgres, serving(postgres) as server:
        readings = uvloop.run(soak(server, max(parser.parse_args().minutes, 6)))
        require_sound_books(server.site)
    last = readings[len(readings) // 2 :]
    slope = statistics.linear_regression(range(len(last)), last).slope
    print(f"In the second half it was {min(last):.0f} to {max(last):.0f} MiB, and grew by {slope:.2f} MiB a minute")


if __name__ == "__main__":
    main()
