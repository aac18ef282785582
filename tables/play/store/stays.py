"""Records who arrives at a table and who leaves, and keeps a deleted player's name from being written again."""

from collections.abc import Callable
from typing import Any

from accounts.models import Player
from blackjack_api.core.db.batches import Batch, Insert, Update
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import Renamed
from tables.engine.state import QueueEntry, Seat, State
from tables.engine.variant import GameStep
from tables.models import Stay

_ARRIVALS = Insert(Stay, "player_id table_id first_event first_round")
_DEPARTURES = Update(
    Stay, "player_id table_id last_event last_round", key="player_id table_id", where="tables_stay.last_event IS NULL"
)


def present_at(state: State[Any]) -> list[Seat | QueueEntry]:
    return [*state.everyone, *state.queue]


def stay_end(state: State[Any]) -> dict[str, int]:
    """Return the columns that end a stay now. The next round counts too, since its log may have begun with a bet."""
    return {"last_event": state.version, "last_round": state.round + 1}


def _staying(state: State[Any]) -> set[int]:
    """Return who has an open stay. At a drop-in table it lasts from round to round, which saves a row each."""
    return {each.player for each in present_at(state)} | {each.player for each in state.recent_players}


class Stays:
    """Writes a change's stays. Create it before the change. It adds no query unless somebody arrives or is renamed."""

    def __init__(self, game: GameStep[Any], require_not_deleted: Callable[[int], None]) -> None:
        self._game, self._before, self._require_not_deleted = game, _staying(game.state), require_not_deleted
        self._start = {"first_event": game.state.version + 1, "first_round": game.state.round}

    def write(self, batch: Batch) -> None:
        game, state = self._game, self._game.state
        # The player may have been deleted since the request began. Their old name must not be written back.
        if renamed := {event.player for event, _ in game.events if type(event) is Renamed}:
            players = [each.player for each in present_at(state) if each.name in renamed]
            if Player.objects.filter(pk__in=players, deleted_at__isnull=False).exists():
                raise ServiceError("player_deleted")
        present = _staying(state)
        bettors = {each.player for each in game.stakings if each.kind == "opening" and state.policies.seating.by_bet}
        for player in (present - self._before) | bettors:
            self._require_not_deleted(player)
        if present != self._before and state.policies.seating.is_shared:
            start, end = self._start | {"table_id": state.id}, stay_end(state) | {"table_id": state.id}
            batch.add(_ARRIVALS, [start | {"player_id": each} for each in present - self._before])
            batch.add(_DEPARTURES, [end | {"player_id": each} for each in self._before - present])
