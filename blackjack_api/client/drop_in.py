"""What the terminal game and the bots both need at tables where bets come straight from the bankroll."""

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
    """Take back an undealt bet, or stand on every hand, at a table that nobody can leave."""
    view = table.view()
    while view.you and view.you.seat is not None and (view.turn or is_drop_in(view)):
        try:
            if not view.turn:
                return table.take_back(view)
            if is_drop_in(view):
                return table.move("stand", all=True)
            is_offer = "insurance" in view.you.actions
            view = table.move("insurance", view, take=False) if is_offer else table.move("stand", view)
        except ApiError:
            seen, view = view, table.view()
            if view.version == seen.version:  # it was refused for another reason than that the table moved on
                break
    return view
