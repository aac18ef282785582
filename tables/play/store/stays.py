"""Records who arrives at a table and who leaves, and keeps a deleted player's name from being written again."""

from typing import Any

from accounts.models import Player
from blackjack_api.core.db.batches import Batch, Insert, Update
from blackjack_api.core.db.transactions import lock_player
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


class Stays:
    """Writes a change's stays. Create it before the change. It adds no query unless somebody arrives or is renamed."""

    def __init__(self, game: GameStep[Any]) -> None:
        self._game, self._before = game, {each.player for each in present_at(game.state)}
        self._start = {"first_event": game.state.version + 1, "first_round": game.state.round}

    def write(self, batch: Batch) -> None:
        game, state = self._game, self._game.state
        # A request names its player as they were when it began, which may have been before their deletion.
        if renamed := {event.player for event, _ in game.events if type(event) is Renamed}:
            players = [each.player for each in present_at(state) if each.name in renamed]
            if Player.objects.filter(pk__in=players, deleted_at__isnull=False).exists():
                raise ServiceError("player_deleted")
        if (present := {each.player for each in present_at(state)}) == self._before:
            return
        for player in present - self._before:
            lock_player(player)
        if state.policies.seating.takes_joins:
            start, end = self._start | {"table_id": state.id}, stay_end(state) | {"table_id": state.id}
            batch.add(_ARRIVALS, [start | {"player_id": each} for each in present - self._before])
            batch.add(_DEPARTURES, [end | {"player_id": each} for each in self._before - present])
