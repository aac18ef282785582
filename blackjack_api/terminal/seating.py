"""Takes a seat at the table that was asked for or, if that is full, at a copy of it."""

import secrets

from blackjack_api.client import ApiError, RemoteTable
from blackjack_api.values.views import TableView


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
