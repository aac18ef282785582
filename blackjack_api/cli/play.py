import argparse
import io
import signal
import sys
from contextlib import ExitStack, suppress

from blackjack_api.cli import play_tables
from blackjack_api.cli.arguments import server_errors_as_one_line
from blackjack_api.cli.destination import is_own, look_up
from blackjack_api.cli.play_options import add_arguments, check_options
from blackjack_api.cli.private_server import private_server
from blackjack_api.client import Client, RemoteTable
from blackjack_api.terminal.errors import ignoring
from blackjack_api.terminal.prompts import you_in
from blackjack_api.terminal.screen import Screen
from blackjack_api.terminal.session import AccessLost, Quit, Session
from blackjack_api.terminal.sign_in import resume, sign_in, sign_in_privately
from blackjack_api.terminal.storage import private_game_folder, token_file
from blackjack_api.terminal.tournament import TournamentVisit
from blackjack_api.terminal.tournament_drawing import command_for, listing
from blackjack_api.values.errors import StartupError

__all__ = ["add_arguments", "run"]


def _run_session(screen: Screen, table: RemoteTable, options: argparse.Namespace) -> None:
    session = Session(screen, table, as_dealer=options.dealer, buy_in=options.buy_in, queues=options.queue)
    try:
        session.play()
    except (Quit, EOFError, KeyboardInterrupt):
        session.leave()
    except AccessLost as reason:
        raise StartupError(f"{reason} {session.bankroll()}") from None
    except (OSError, SystemExit):  # nobody reads the output any more
        session.leave()
        raise


def _sign_in(screen: Screen, client: Client, options: argparse.Namespace) -> None:
    if options.url:
        sign_in(screen, client)
    else:
        sign_in_privately(client)


def _set_name(client: Client, options: argparse.Namespace) -> None:
    if options.name is not None:
        with play_tables.server_errors_by_flag(display_name="--name"):
            client.set_display_name(options.name)


def _resume(client: Client, options: argparse.Namespace) -> None:
    """Sign in if that takes no question, since hosts and entrants see a private tournament without its invite."""
    if options.url:
        resume(client, token_file(client.url))
    else:
        sign_in_privately(client)


def _list_tournaments(screen: Screen, client: Client, options: argparse.Namespace) -> None:
    _resume(client, options)
    if found := list(client.tournaments(status="unfinished")):
        screen.show(listing(found))
        screen.say(f"To play one: {command_for(options.url and client.url, 'ID')}")
    else:
        screen.say("No tournament is open or running.")


def _play_tournament(screen: Screen, client: Client, options: argparse.Namespace) -> None:
    _resume(client, options)
    tournament = client.tournament(options.tournament.id, options.tournament.invite)
    view = look_up(tournament)  # a wrong id or invite is found out before anyone registers
    client.patience = 60
    while True:
        if not view.ended_at:  # anyone may read the results
            _sign_in(screen, client, options)
        with ignoring("not_authenticated"):
            if client.token:
                _set_name(client, options)
            return TournamentVisit(screen, client, tournament, command_for(options.url and client.url, view.id)).run()
        client.token = None  # it was revoked


def _play(screen: Screen, client: Client, options: argparse.Namespace) -> None:
    is_private = options.private is not None
    is_practice = not (options.table or is_private) and (options.players or options.rules or options.variant)
    # A wrong address or table is found out before anyone registers.
    client.tables()
    table = None
    if not (is_practice or is_private or is_own(options.table)):
        if options.url:
            resume(client, token_file(client.url))  # a member of a private table needs no invite
        table = play_tables.existing_table(screen, client, options)
    client.patience = 60
    while True:
        _sign_in(screen, client, options)
        # If the token is revoked during play, the loop signs in again.
        with ignoring("not_authenticated"), ExitStack() as afterwards:
            _set_name(client, options)
            if is_private:
                table = play_tables.private_table(client, options)
            elif is_own(options.table):
                table = play_tables.existing_table(screen, client, options)
            elif table is None or (is_practice and you_in(table.view()).seat is None):
                table = play_tables.open_practice_table(screen, client, options)
            if is_practice:
                afterwards.callback(play_tables.close_if_empty, table)
            return _run_session(screen, table, options)


def run(options: argparse.Namespace) -> None:
    check_options(options)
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
        play = _list_tournaments if options.tournaments else _play_tournament if options.tournament else _play
        play(screen, stack.enter_context(Client(url, patience=0)), options)
