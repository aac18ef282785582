"""Reading a tournament's standings. An index keeps them in order, so any page costs what the first does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import BooleanField
from django.db.models.expressions import RawSQL

from tables.models import BEST_FIRST, Entrant

_SCORE = ("stage", "chips", "lasted")


class Cursor(NamedTuple):
    """Where an entrant stands. It carries their place and rank, so that a later page need not count."""

    stage: int
    chips: int
    lasted: int
    player: int
    place: int
    rank: int


def _compared(columns: Sequence[str], operator: str, values: Sequence[int]) -> RawSQL:
    """Compare several columns as one value. An index can start from that, however many tie on the first."""
    row, marks = ", ".join(f"tables_entrant.{name}" for name in columns), ", ".join("%s" for _ in values)
    return RawSQL(f"({row}) {operator} ({marks})", values, BooleanField())


def rank_of(entrant: Entrant) -> int:
    ahead = Entrant.objects.filter(_compared(_SCORE, ">", entrant.score), tournament=entrant.tournament_id)
    return entrant.rank or ahead.count() + 1


def read_standings(tournament_id: str, after: Cursor | None, limit: int) -> Iterator[tuple[Entrant, Cursor]]:
    rows = Entrant.objects.filter(tournament=tournament_id).select_related("player").order_by(*BEST_FIRST)
    if after:
        rows = rows.filter(_compared((*_SCORE, "player_id"), "<", after[:4]))
    for entrant in rows[:limit]:
        place = after.place + 1 if after else 1
        rank = after.rank if after and after[:3] == entrant.score else place
        after = Cursor(*entrant.score, entrant.player_id, place, entrant.rank or rank)
        yield entrant, after
