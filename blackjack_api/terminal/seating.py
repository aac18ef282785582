"""Taking a seat: at the table that was asked for or, if that is full, at a copy of it."""

import secrets
from typing import Any

from blackjack_api.client import ApiError, RemoteTable
from blackjack_api.values.views import TableView


def take_seat(
    table: RemoteTable, seen: TableView, *, buy_in: str | None, as_dealer: bool, queues: bool
) -> tuple[RemoteTable, TableView]:
    """Returns the table at which the player now is, and its view."""
    options: dict[str, Any] = {"client_seed": secrets.token_hex(8), "dealer": as_dealer or None}
    # A dealer would be alone at a copy, and the queue gives them their turn to deal.
    if not (queues or as_dealer or seen.private or seen.practice):
        try:
            return table, table.join(buy_in, overflow=True, **options)
        except ApiError as error:
            if error.code == "already_seated" and (earlier := _earlier_seat(table, seen)):
                return earlier, earlier.view()
            if "overflow" not in error.errors:  # a server of 0.1.0 does not know the field
                raise
    return table, table.join(buy_in, **options)


def _earlier_seat(table: RemoteTable, seen: TableView) -> RemoteTable | None:
    """Where a game that was cut off, or the browser, has left the player: the original, or one of its copies."""
    for each in table.client.tables(mine=True):
        if not each.private and (each.like or each.id) == (seen.like or seen.id):
            return table.client.table(each.id)
    return None
