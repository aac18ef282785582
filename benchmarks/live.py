"""How long a move takes to reach a stream of its table, beside how long its own answer takes."""

import asyncio
import statistics
import tempfile
import threading
import time
from pathlib import Path

import uvloop

from benchmarks.support.load import mixed_loads
from scripts.postgres import Postgres
from tests.support.callers import Caller
from tests.support.servers import Site
from tests.support.streams import open_stream

KINDS_OF_TABLE = 4
MOVES_AT_EACH = 125


def time_moves(load, watcher_server):
    """For each move, the seconds until its answer and until its last event. The last player is the one who watches."""
    sent, answered, arrived, last = {}, {}, {}, []

    def watch(frames):
        for _, event_id, _ in frames:
            arrived[event_id] = time.perf_counter()
            if last and event_id > last[0]:
                return

    async def play():
        for _ in range(MOVES_AT_EACH):
            started = time.perf_counter()
            await load.move()
            sent[load.view["version"]], answered[load.view["version"]] = started, time.perf_counter()
            await asyncio.sleep(0.02)
        last.append(load.view["version"])
        await load.move()  # which ends the watch
        load.line.close()

    player = load.players[-1]
    with open_stream(Caller(watcher_server.http, token=player.token, user=player.user), load.table) as frames:
        next(frames)
        watcher = threading.Thread(target=watch, args=[frames])
        watcher.start()
        uvloop.run(play())
        watcher.join()
    return [(answered[version] - started, arrived[version] - started) for version, started in sent.items()]


def measure(label, mover_server, watcher_server):
    times = [each for load in mixed_loads(mover_server, KINDS_OF_TABLE) for each in time_moves(load, watcher_server)]
    own, other = (statistics.quantiles(seconds, n=20)[-1] for seconds in zip(*times, strict=True))
    print(f"{label}: p95 {1000 * other:.1f} ms to the stream, {other / own:.2f} times the move's own answer")


def main():
    with tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder), "") as site:
            server = site.serve()
            measure("SQLite, one process", server, server)
        with Postgres() as postgres, Site(Path(folder), postgres.url()) as site:
            measure("Postgres, two nodes", site.serve(), site.serve())


if __name__ == "__main__":
    main()
