"""Taking a seat, at the table that was asked for or at a copy of it, and getting away from a drop-in table."""

import secrets

from blackjack_api.client import ApiError, RemoteTable
from blackjack_api.values.views import TableView


def is_drop_in(view: TableView) -> bool:
    return bool(view.rules.get("drop_in"))


def bets_from_bankroll(view: TableView) -> bool:
    return view.solo or is_drop_in(view)


def seed_for_bet(view: TableView) -> str | None:
    """Return a new client seed where it goes with the bet, since there is no join to carry it."""
    return secrets.token_hex(8) if is_drop_in(view) else None


def withdraw(table: RemoteTable) -> TableView:
    """Take back an undealt bet, or stand while it is the player's turn, at a table that nobody can leave."""
    view = table.view()
    while view.you and view.you.seat is not None and (view.you.actions if view.turn else is_drop_in(view)):
        try:
            if not view.turn:
                return table.take_back(view)
            is_offer = "insurance" in view.you.actions
            view = table.move("insurance", view, take=False) if is_offer else table.move("stand", view)
        except ApiError:
            seen, view = view, table.view()
            if view.version == seen.version:  # it was refused for another reason than that the table moved on
                break
    return view


def take_seat(
    table: RemoteTable, seen: TableView, *, buy_in: str | None, as_dealer: bool, queues: bool
) -> tuple[RemoteTable, TableView]:
    """Join, and return the table at which the player now is, with its view."""
    # A dealer would be alone at a copy, and the queue gives them their turn to deal.
    overflow = not (queues or as_dealer or seen.private or seen.practice)
    try:
        return table, table.join(buy_in, client_seed=secrets.token_hex(8), dealer=as_dealer, overflow=overflow)
    except ApiError as error:
        if overflow and error.code == "already_seated" and (earlier := _earlier_seat(table, seen)):
            return earlier, earlier.view()
        raise


def _earlier_seat(table: RemoteTable, seen: TableView) -> RemoteTable | None:
    """Find the seat that a broken-off game or the browser left behind, at the parent table or a copy of it."""
    for each in table.client.tables(mine=True):
        if not each.private and (each.like or each.id) == (seen.like or seen.id):
            return table.client.table(each.id)
    return None
