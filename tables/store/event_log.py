"""A table's events in the database."""

from typing import Any

import msgspec

from blackjack_api.core.queries import fetch_all
from tables.engine.game import Game
from tables.engine.legality import offer_to

PAGE = 500
_AFTER = (
    "SELECT number, at, data, secrets, offers FROM tables_event"
    " WHERE table_id = %s AND number > %s AND number <= %s ORDER BY number"
)


class LoggedEvent(msgspec.Struct, omit_defaults=True):
    """An event with all its secrets. Only `tables.view` may turn one into something to show."""

    number: int
    at: int
    data: Any
    secrets: dict[int, dict[str, Any]] | None = None
    offers: dict[int, Any] | None = None


_by_player = msgspec.json.Decoder(dict[int, Any]).decode


def new_events(game: Game[Any]) -> list[LoggedEvent]:
    state = game.state
    first = state.version - len(game.events) + 1
    logged = [LoggedEvent(number, game.now, *happened) for number, happened in enumerate(game.events, first)]
    if logged:
        players = {seat.player for seat in state.seats if not state.in_round} | {
            state.seat(number).player for number in state.awaited
        }
        offers = {player: offer_to(game.variant, state, player) for player in players}
        logged[-1].offers = {player: offer for player, offer in offers.items() if offer.actions}
    return logged


def read_events(table_id: str, after: int, through: int) -> list[LoggedEvent]:
    if after >= through:
        return []
    return [
        LoggedEvent(
            number, at, msgspec.json.decode(data), secrets and _by_player(secrets), offers and _by_player(offers)
        )
        for number, at, data, secrets, offers in fetch_all(_AFTER, [table_id, after, through])
    ]


def read_page(table_id: str, after: int, version: int) -> list[LoggedEvent] | None:
    """The next events after a cursor. None if some have been pruned."""
    through = min(version, after + PAGE)
    events = read_events(table_id, after, through)
    return events if len(events) >= through - after else None
