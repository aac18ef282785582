import argparse
import secrets
import signal
import sys
import threading
from contextlib import suppress

from blackjack_api.bots import Bot
from blackjack_api.cli import bots_tournament
from blackjack_api.cli.arguments import integer_argument, parsed_by, server_errors_as_one_line
from blackjack_api.cli.destination import BAD_INVITE, is_own, link_among, tournament_among
from blackjack_api.client import ApiError, Client, RemoteTable, TableLink, Unreachable
from blackjack_api.terminal.errors import explain
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import parse_number, printable

_URL, _TABLE = "http://127.0.0.1:8000", "classic"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--url", help=f"the server, or a table's or tournament's link in quotes (default: {_URL})")
    add("--table", help=f"the table's id, or @me for each bot's own (default: {_TABLE})")
    add("--tournament", metavar="ID", help="enter and play a tournament: its id, its link, or 'ID?invite=CODE'")
    add("--overflow", action="store_true", help="at a full table, go to a copy of it and do not queue")
    add("--count", type=integer_argument(1, 100), default=3, help="how many bots (default: %(default)s)")
    add("--rounds", type=integer_argument(1, 10**9), help="leave after so many (default: play until Ctrl-C)")
    pace = parsed_by(lambda text: parse_number(text, 0, 60))
    add("--pace", type=pace, default=0.1, help="seconds before each move (default: %(default)s)")


class _Announcer:
    """Prints each change of the table's status once, however many bots report it."""

    def __init__(self, table: str) -> None:
        self._table, self._status, self._lock = table, "open", threading.Lock()

    def announce(self, status: str) -> None:
        with self._lock:
            if status != self._status:
                self._status = status
                doing = "play" if status == "open" else "wait"
                print(f"The table {self._table} is {status}: the bots {doing}.", flush=True)


def _check_table(table: RemoteTable) -> str:
    """Check that bots can play at a table, and return its status."""
    try:
        table.read("odds")
    except ApiError as error:
        if error.code == "not_found" and table.invite:
            raise StartupError(BAD_INVITE) from None
        raise
    if (status := table.view().status) == "closed":
        raise StartupError(f"The table {table.id} is closed. Choose another --table.")
    return status


def _describe_error(error: ApiError | Unreachable, target: TableLink) -> str:
    if isinstance(error, ApiError) and error.code == "not_found" and target.invite:
        return "It was removed from the table, or the invite was replaced."
    return printable(explain(error))


def run(options: argparse.Namespace) -> None:
    if tournament := tournament_among(options.url, options.tournament):
        bots_tournament.run(tournament.server or _URL, tournament, options)
    target = link_among(options.url, options.table) or TableLink(
        _URL if options.url is None else options.url, _TABLE if options.table is None else options.table
    )
    stopping, failed, announcer = threading.Event(), threading.Event(), _Announcer(target.table)
    with server_errors_as_one_line():
        with Client(target.server, patience=0) as visitor:
            # A wrong address or table is found out before anyone registers.
            if is_own(target.table):
                visitor.tables()
                status = "open"
            else:
                status = _check_table(visitor.table(target.table, target.invite))
        bots = {}
        for _ in range(options.count):
            client, name = Client(target.server, patience=300), f"bot-{secrets.token_hex(3)}"
            client.register(name, bot=True)
            table = client.table(target.table, target.invite)
            if is_own(target.table):
                _check_table(table)
            bots[name] = Bot(table, stopping, options.pace, announcer.announce, overflow=options.overflow)

    def play(name: str) -> None:
        try:
            bots[name].play(options.rounds)
            bots[name].leave()
        except (ApiError, Unreachable) as error:
            print(f"{name} gives up: {_describe_error(error, target)}", file=sys.stderr)
            failed.set()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threads = [threading.Thread(target=play, args=[name], daemon=True) for name in bots]
    doing = "Playing" if status == "open" else "Waiting"
    print(f"{doing} at {target.table}: {', '.join(bots)}. Ctrl-C makes them leave.", flush=True)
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
