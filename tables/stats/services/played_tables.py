"""Looks up the tables that a page of a player's history mentions."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q

from accounts.models import Player
from tables.models import Member, Table
from tables.models.policies import BY_INVITE


class PlayedTable(NamedTuple):
    name: str | None = None
    from_bankroll: bool = False
    tournament: str | None = None


def played_tables(player: Player, ids: Iterable[str | None]) -> dict[str | None, PlayedTable]:
    """Describe each of these tables. One that no longer admits the player has no name, since it may have a new one."""
    wanted = set(ids)
    is_member = Exists(Member.objects.filter(table=OuterRef("pk"), player=player))
    in_group = Q(group=None) | Q(group__in=player.app_groups.values("name"))
    admits = ExpressionWrapper((~BY_INVITE | Q(owner=player) | is_member) & in_group, BooleanField())
    tables = Table.objects.filter(pk__in=wanted - {None}).defer("state").annotate(admits=admits)
    found = {}
    for row in tables.annotate(tournament_name=F("tournament__name")):
        name = row.tournament_name or (row.name if row.admits else None)
        found[row.pk] = PlayedTable(name, row.policies.chips.from_bankroll, row.tournament_id)
    return {each: found.get(each or "", PlayedTable()) for each in wanted}
