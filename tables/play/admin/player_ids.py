"""Finds the players behind the names in a table's events, so that the admin can link to them."""

from collections.abc import Iterable
from typing import Any

from django.db.models.functions import Lower

from accounts.models import FormerName, Player
from tables.engine.state import State


def player_ids(state: State[Any], names: Iterable[str]) -> dict[str, int | None]:
    """Map names at this table to players' ids. A hot-seat table's names are not usernames, and lead to its owner."""
    wanted = set(names)
    if state.policies.seating.owner_plays_all:
        return dict.fromkeys(wanted, state.owner)
    former = FormerName.objects.alias(lowered=Lower("username")).filter(lowered__in=[name.lower() for name in wanted])
    present = Player.objects.filter(username__in=wanted)
    return dict(former.values_list("username", "player").union(present.values_list("username", "pk")))
