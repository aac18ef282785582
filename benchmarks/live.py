"""How long a move takes to reach another player's stream, beside how long its own answer takes."""

import statistics
import tempfile
import threading
import time
from pathlib import Path

from scripts.postgres import Postgres
from tests.support.servers import Site
from tests.support.streams import open_stream

MOVES = 500


def measure(label, mover_server, watcher_server):
    player = mover_server.register()
    table = player.open_table()
    player.post(f"{table}/join")
    sent, answered, arrived = {}, {}, {}
    with open_stream(watcher_server.visitor, table) as frames:
        next(frames)

        def watch():
            for _, event_id, _ in frames:
                arrived[event_id] = time.perf_counter()
                if len(sent) == MOVES and event_id >= max(sent):
                    return

        watcher = threading.Thread(target=watch)
        watcher.start()
        view = player.get(table)
        while len(sent) < MOVES:
            action, body = ("stand", {}) if view["turn"] else ("bet", {"amount": 1})
            started = time.perf_counter()
            view = player.post(f"{table}/{action}", **body)
            sent[view["version"]], answered[view["version"]] = started, time.perf_counter()
            time.sleep(0.02)
        player.post(f"{table}/leave")
        watcher.join()
    own, other = (statistics.quantiles([ends[n] - sent[n] for n in sent], n=20)[-1] for ends in (answered, arrived))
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
