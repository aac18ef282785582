"""Finds or opens the table that the flags of `blackjack play` ask for."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from blackjack_api.cli.destination import BAD_INVITE
from blackjack_api.client import ApiError, Client, RemoteTable, Unreachable
from blackjack_api.terminal.errors import wording
from blackjack_api.terminal.screen import Screen
from blackjack_api.terminal.session import why_closed
from blackjack_api.terminal.tournament_drawing import command_for
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import flag_for, printable

_SLOW_CLOCKS = {"turn_seconds": 120, "bet_seconds": 120, "idle_seconds": 900}


@contextmanager
def server_errors_by_flag(**flags: str) -> Iterator[None]:
    """Report a server's error in a field under that field's flag. `flags` has those that are named differently."""
    try:
        yield
    except ApiError as error:
        if not ((field := error.params.get("field")) and (message := wording(error.reason, error.params))):
            raise
        raise StartupError(printable(f"{flags.get(field) or flag_for(field)}: {message}")) from None


def _player_deals(client: Client, variant: str | None) -> bool:
    return any(game.name == variant and game.player_deals for game in client.variants().results)


@server_errors_by_flag()
def open_practice_table(screen: Screen, client: Client, options: argparse.Namespace) -> RemoteTable:
    players = options.players
    if not players and not (options.dealer and options.url) and _player_deals(client, options.variant):
        players = [client.me()["username"]]  # nobody else is there to deal
    rules = ({} if players else _SLOW_CLOCKS) | options.rules
    hot_seat = {"players": players, "dealer": options.dealer_name, "buy_in": options.buy_in} if players else {}
    table = client.open_table("Practice", practice=True, variant=options.variant, rules=rules, **hot_seat)
    if options.url and not players:
        screen.say(f"Others can join with: blackjack play {client.url} --table {table.id}")
    return table


def close_if_empty(table: RemoteTable) -> None:
    """Close a practice table that nobody sits at, since a player can have only so many open."""
    with suppress(ApiError, Unreachable):
        if not table.view().seats:
            table.change(status="closed")


@server_errors_by_flag(name="--private")
def private_table(client: Client, options: argparse.Namespace) -> RemoteTable:
    """Return the player's private table of that name, or open one. So the same command keeps the same link."""
    for each in client.tables(mine=True):
        if each.private and each.owned and each.status != "closed" and each.name == options.private.strip():
            if options.like and options.like.strip().lower() != each.like:
                raise StartupError(f"Your table of that name has the game of {each.like}. Choose another name.")
            table = client.table(each.id)
            if options.rules:
                table.change(rules=options.rules)
            return table
    return client.open_private_table(options.private, options.like, options.rules)


def existing_table(screen: Screen, client: Client, options: argparse.Namespace) -> RemoteTable:
    table = client.table(options.table or ("classic" if options.url else "relaxed"), options.invite)
    try:
        view = table.view()
    except ApiError as error:
        if error.code != "not_found":
            raise
        listed = ", ".join(each.id for each in client.tables()) or "none"
        unknown = f"There is no table {table.id}. Choose a --table: {listed}. A private one takes its invite link."
        raise StartupError(BAD_INVITE if table.invite else printable(unknown)) from None
    if view.tournament:  # where leaving as at any other table would forfeit
        raise StartupError(f"That table is part of a tournament. Use: {command_for(options.url, view.tournament.id)}")
    if view.private and view.status == "closed" and not (view.you and view.you.seat is not None):
        raise StartupError(why_closed(view))
    if not options.url and _player_deals(client, view.variant):
        raise StartupError(f"That table needs a second player. In a private game, use --variant {view.variant}.")
    if view.solo and options.like is not None:
        with server_errors_by_flag():
            table.change(like=options.like)
    if options.rules or options.variant:
        screen.say("This table keeps its own rules: --variant and the rules' flags are for a new one.", "yellow")
    return table
