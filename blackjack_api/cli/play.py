import argparse
import io
import re
import signal
import sys
from contextlib import ExitStack, suppress

from blackjack_api.cli.arguments import (
    add_rule_flags,
    faults_by_flag,
    flag_for,
    given_rules,
    parsed_by,
    server_errors_as_one_line,
)
from blackjack_api.cli.private_server import private_server
from blackjack_api.client import ApiError, Client, RemoteTable, Unreachable
from blackjack_api.terminal.questions import player_deals, you_in
from blackjack_api.terminal.screen import Screen
from blackjack_api.terminal.sign_in import sign_in, sign_in_privately
from blackjack_api.terminal.sitting import Quit, Sitting
from blackjack_api.terminal.storage import private_game_folder
from blackjack_api.values.money import format_money, parse_money
from blackjack_api.values.refusals import StartupError
from blackjack_api.values.scalars import printable
from tables.engine.management import opening_rules
from tables.engine.variants import VARIANTS, every_rule

_SLOW_CLOCKS = {"turn_seconds": 120, "bet_seconds": 120, "idle_seconds": 900}
_RULES = every_rule()


def _names(typed: str) -> list[str]:
    if not (names := [name.strip() for name in typed.split(",") if name.strip()]):
        raise argparse.ArgumentTypeError("Give names with commas between them.")
    return names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [URL] [--table TABLE | --players A,B] [--buy-in AMOUNT] [options]"
    parser.add_argument("url", nargs="?", metavar="URL", help="the server (default: a private game on this computer)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--table", help="the table's id (default: classic; in a private game, relaxed)")
    where.add_argument("--players", type=_names, metavar="A,B", help="take turns at this keyboard, for practice chips")
    add = parser.add_argument
    amount = parsed_by(lambda text: format_money(parse_money(text)))
    add("--buy-in", type=amount, metavar="AMOUNT", help="the stake to bring; with --players, each one's")
    add("--variant", type=str.lower, choices=list(VARIANTS), help="open a practice table of this game")
    add("--dealer", action="store_true", help="take the dealer's seat, in a game where a player deals")
    add("--dealer-name", metavar="NAME", help="with --players: who deals, from a stake like the others'")
    add_rule_flags(parser, _RULES.values(), "Any of these opens a practice table. Its clocks are slow unless named.")


def _check_options(options: argparse.Namespace) -> None:
    """Before a server is started or anyone registers. It leaves the rules that were given in `options.rules`."""
    options.rules = given_rules(options, _RULES.values())
    for name, value in options.rules.items():
        if _RULES[name].kind == "flag" and not options.url and re.search(r"[.:]|localhost", value):
            options.url, options.rules[name] = value, "yes"  # `--insurance URL` took the address for its value
    if options.dealer_name and not options.players:
        raise StartupError("--dealer-name goes with --players. To deal at a shared table, use --dealer.")
    if not options.table:
        variant = VARIANTS[options.variant or "blackjack"]
        if foreign := options.rules.keys() - variant.rule_fields:
            raise StartupError(f"{flag_for(min(foreign))} is no rule of {variant.name}.")
        with faults_by_flag():
            opening_rules(variant, options.rules, options.players or ())


def _open_practice_table(screen: Screen, client: Client, options: argparse.Namespace) -> RemoteTable:
    players = options.players
    if not players and player_deals(options.variant) and not (options.dealer and options.url):
        players = [client.me()["username"]]  # nobody else is there to deal
    rules = ({} if players else _SLOW_CLOCKS) | options.rules
    hot_seat = {"players": players, "dealer": options.dealer_name, "buy_in": options.buy_in} if players else {}
    table = client.open_table("Practice", practice=True, variant=options.variant, rules=rules, **hot_seat)
    if options.url and not players:
        screen.say(f"Others can join with: blackjack play {client.url} --table {table.id}")
    return table


def _close_if_empty(table: RemoteTable) -> None:
    """A player can have only so many open practice tables."""
    with suppress(ApiError, Unreachable):
        if not table.view().seats:
            table.client.request("PATCH", table.path, {"status": "closed"})


def _existing_table(screen: Screen, client: Client, options: argparse.Namespace) -> RemoteTable:
    table = client.table(options.table or ("classic" if options.url else "relaxed"))
    try:
        view = table.view()
    except ApiError as error:
        if error.code != "not_found":
            raise
        listed = ", ".join(each.id for each in client.tables()) or "none"
        raise StartupError(printable(f"There is no table {table.id}. Choose a --table: {listed}.")) from None
    if not options.url and player_deals(view.variant):
        raise StartupError(f"That table needs a second player. In a private game, use --variant {view.variant}.")
    if options.rules or options.variant:
        screen.say("This table keeps its own rules: --variant and the rules' flags are for a new one.", "yellow")
    return table


def _has_seat(table: RemoteTable) -> bool:
    return you_in(table.view()).seat is not None


def _sit(screen: Screen, table: RemoteTable, options: argparse.Namespace) -> None:
    sitting = Sitting(screen, table, as_dealer=options.dealer, buy_in=options.buy_in)
    try:
        sitting.play()
    except (Quit, EOFError, KeyboardInterrupt):
        sitting.leave()
    except (OSError, SystemExit):  # nobody reads the output any more
        sitting.leave()
        raise


def _play(screen: Screen, client: Client, options: argparse.Namespace) -> None:
    is_practice = not options.table and (options.players or options.rules or options.variant)
    # A wrong address or table is found out before anyone registers.
    client.tables()
    table = None if is_practice else _existing_table(screen, client, options)
    client.patience = 60
    while True:
        if options.url:
            sign_in(screen, client)
        else:
            sign_in_privately(client)
        try:
            with ExitStack() as afterwards:
                if table is None or (is_practice and not _has_seat(table)):
                    table = _open_practice_table(screen, client, options)
                if is_practice:
                    afterwards.callback(_close_if_empty, table)
                return _sit(screen, table, options)
        except ApiError as error:
            if error.code != "not_authenticated":
                raise


def run(options: argparse.Namespace) -> None:
    _check_options(options)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    screen = Screen()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A window that closes also ends the input. Its signal would only interrupt the leaving.
    signal.signal(signal.SIGHUP, signal.SIG_IGN if screen.is_live else signal.default_int_handler)
    with server_errors_as_one_line(), screen.keys_as_typed(), ExitStack() as stack, suppress(EOFError, BrokenPipeError):
        if not (url := options.url):
            screen.say("Starting your private game...", "dim")
            url = stack.enter_context(private_server(private_game_folder()))
        _play(screen, stack.enter_context(Client(url, patience=0)), options)
