import argparse
import secrets
import signal
import sys
import threading
from contextlib import suppress

from blackjack_api.cli.arguments import parsed_by, server_errors_as_one_line, whole_number
from blackjack_api.client import ApiError, Client, Unreachable
from blackjack_api.client.bots import Bot
from blackjack_api.values.refusals import StartupError
from blackjack_api.values.scalars import parse_number, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", default="http://127.0.0.1:8000", help="the server (default: %(default)s)")
    parser.add_argument("--table", default="classic", help="the table's id (default: %(default)s)")
    parser.add_argument("--count", type=whole_number(1, 100), default=3, help="how many bots (default: %(default)s)")
    parser.add_argument(
        "--rounds", type=whole_number(1, 10**9), help="leave after so many (default: play until Ctrl-C)"
    )
    pace = parsed_by(lambda text: parse_number(text, 0, 60))
    parser.add_argument("--pace", type=pace, default=0.1, help="seconds before each move (default: %(default)s)")


class _Announcer:
    """Says once, for all bots, that they wait or play again."""

    def __init__(self, table: str) -> None:
        self._table, self._status, self._lock = table, "open", threading.Lock()

    def tell(self, status: str) -> None:
        with self._lock:
            if status != self._status:
                self._status = status
                print(
                    f"The table {self._table} is {status}: the bots {'play' if status == 'open' else 'wait'}.",
                    flush=True,
                )


def run(options: argparse.Namespace) -> None:
    stopping, failed, announcer = threading.Event(), threading.Event(), _Announcer(options.table)
    with server_errors_as_one_line():
        with Client(options.url, patience=0) as visitor:
            table = visitor.table(options.table)
            table.read("odds")  # a wrong table is found out before anyone registers
            if (status := table.view().status) == "closed":
                raise StartupError(f"The table {options.table} is closed. Choose another --table.")
        bots = {}
        for _ in range(options.count):
            client, name = Client(options.url, patience=300), f"bot-{secrets.token_hex(3)}"
            client.register(name, bot=True)
            bots[name] = Bot(client.table(options.table), stopping, options.pace, announcer.tell)

    def play(name: str) -> None:
        try:
            bots[name].play(options.rounds)
            bots[name].leave()
        except (ApiError, Unreachable) as error:
            print(f"{name} gives up: {printable(str(error))}", file=sys.stderr)
            failed.set()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threads = [threading.Thread(target=play, args=[name], daemon=True) for name in bots]
    doing = "Playing" if status == "open" else "Waiting"
    print(f"{doing} at {options.table}: {', '.join(bots)}. Ctrl-C makes them leave.", flush=True)
    with suppress(KeyboardInterrupt):
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    stopping.set()
    with server_errors_as_one_line():
        for name, bot in bots.items():
            bot.table.client.patience = 2
            bot.leave()
            print(f"{name}: {bot.rounds} rounds, net {bot.table.client.request('GET', '/me/stats')['net']}")
    sys.exit(1 if failed.is_set() else 0)
