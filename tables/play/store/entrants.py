"""Copies the standings at a tournament's table to its entrants' rows, in the same commit as the hand."""

from typing import Any

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.batches import Batch, Row, Update
from tables.engine.state import State
from tables.models import Entrant

_ENTRANTS = Update(Entrant, "tournament_id player_id status chips hands lasted left", key="tournament_id player_id")
_TAKES_PART = (
    "SELECT id FROM tables_tournament WHERE id = %s"
    " AND (host_id = %s OR EXISTS (SELECT 1 FROM tables_entrant WHERE tournament_id = %s AND player_id = %s))"
)


def entrant_rows(state: State[Any]) -> list[Row]:
    if not (contest := state.tournament):
        return []
    return [
        {
            "tournament_id": contest.id,
            "player_id": each.player,
            "status": each.status if contest.is_over else "playing",
            "chips": each.chips,
            "hands": each.hands,
            "lasted": each.hands if contest.format == "knockout" else 0,
            "left": each.left,
        }
        for each in contest.standings
    ]


def write_entrants(batch: Batch, state: State[Any], before: list[Row]) -> None:
    batch.add(_ENTRANTS, [row for row, old in zip(entrant_rows(state), before, strict=True) if row != old])


def takes_part(tournament_id: str, player: int) -> bool:
    """Return whether a player hosts a tournament or has entered it."""
    return bool(group_commit.read(_TAKES_PART, [tournament_id, player, tournament_id, player]))
