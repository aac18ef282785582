"""What apps cost a move, and whether a receiver that hangs or a busy app slows anyone else."""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.scale import UNLIMITED
from benchmarks.support.load import TableLoad, add_app, drive, require_sound_books, settled_postgres
from tests.support.receiver import Receiver
from tests.support.servers import BLACKJACK, Site, eventually

TURNS = 50
LAGS = """
    SELECT timeout.at - asked.at - 1000 FROM tables_event AS timeout
    JOIN tables_event AS asked ON asked.table_id = timeout.table_id AND asked.number = timeout.number - 1
    WHERE timeout.data ->> 'type' = 'timeout'
"""


@contextmanager
def serving(postgres, blackjack=BLACKJACK):
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres.url()) as site:
        yield site.serve(command=(blackjack, "serve"), **UNLIMITED)


def compare(label, load, baseline):
    """The mean time of a move, one at a time, with the two taking turns."""
    turns = [[statistics.mean(drive([each], 0.3)) for each in (load, baseline)] for _ in range(TURNS + 4)][4:]
    low, ratio, high = statistics.quantiles([a / b for a, b in turns], n=4)
    print(f"{label}: {ratio:.2f} times (half of the turns gave {low:.2f} to {high:.2f})", flush=True)


def deadline_lag(server, app):
    for number in range(20):
        table, user = app.open_table(practice=False, turn_seconds=1), app.acting_for(f"idler{number}")
        view = user.post(f"{table}/join")
        while not view["turn"]:
            view = user.post(f"{table}/bet", amount=1)
    eventually(lambda: len(server.site.query(LAGS)) == 20)
    return max(lag for (lag,) in server.site.query(LAGS))


def bystander_beside(server, busy_app, bystander):
    """The median time of its moves, while 200 users of another app move flat out."""
    crowd = [TableLoad(server, busy_app, seats=1) for _ in range(200)]
    with ThreadPoolExecutor() as threads:
        pressing = threads.submit(drive, crowd, 8)
        time.sleep(1)
        times = drive([bystander], 6)
        return statistics.median(times), statistics.median(pressing.result())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", metavar="COMMAND", help="the `blackjack` of another checkout, to compare with")
    before = parser.parse_args().before
    with ExitStack() as stack:
        postgres = stack.enter_context(settled_postgres())
        server, troubled = (stack.enter_context(serving(postgres)) for _ in range(2))
        outside, app = TableLoad(server, server.admin()), add_app(server)
        if before:
            with serving(postgres, before) as earlier:
                compare("Outside any app, against the other checkout", outside, TableLoad(earlier, earlier.admin()))
        compare("Inside an app, against outside", inside := TableLoad(server, app), outside)

        hanging = add_app(troubled, "--webhook", stack.enter_context(Receiver(None)).url)
        compare("With a receiver that hangs, against no webhook", TableLoad(troubled, hanging), inside)
        lags = deadline_lag(troubled, hanging), deadline_lag(server, app)
        print(f"The latest of 20 deadlines: {lags[0]} ms with that receiver, and {lags[1]} ms without")
        answering = add_app(troubled, "--webhook", stack.enter_context(Receiver()).url)
        compare("With a receiver that answers, against no webhook", TableLoad(troubled, answering), inside)

        own, busy = bystander_beside(server, add_app(server), inside)
        print(f"Beside a busy app, a move takes {1000 * own:.0f} ms: {own / busy:.2f} times what that app's take")
        require_sound_books(server.site)


if __name__ == "__main__":
    main()
