"""What the house expects to keep of each wager, under the rules that a day's tally was dealt under."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final

import msgspec
from django.db.models import OuterRef, Subquery, TextField
from django.db.models.functions import Cast, Coalesce

from tables.engine.variants import VARIANTS
from tables.lobby.admin.odds import analysis_of_hands
from tables.models import DayTally, Round
from tables.odds.lookup import has_odds
from tables.odds.side_bets import insurance_edge, side_bet_edges

# By wager, as a share of all that is wagered. One without odds is missing.
Holds = Mapping[str, float] | None
PLAYER_DEALT: Final = None


def holds_by_rules(samples: Mapping[str, int]) -> dict[str, Holds]:
    """`samples` has the id of one tally for each of the terms."""
    its_round = Round.objects.filter(table=OuterRef("table"), number=OuterRef("round"))
    found = DayTally.objects.filter(pk__in=samples.values()).values_list(
        "terms",
        Coalesce(Subquery(its_round.values("variant")), "table__variant"),
        Subquery(its_round.values(text=Cast("rules", TextField()))),
    )
    return {terms: _holds(variant, rules) for terms, variant, rules in found}


@lru_cache(4096)  # a report may span more sets of rules than the calculator keeps
def _holds(variant: str, stored: str | None) -> Holds:
    if variant not in VARIANTS or stored is None:
        return {}
    if VARIANTS[variant].player_deals:
        return PLAYER_DEALT
    rules: Any = msgspec.json.decode(stored, type=VARIANTS[variant].rules_type)
    if not has_odds(rules):
        return {}
    percentages = {"hand": analysis_of_hands(rules).expected_hold, "insurance": insurance_edge(rules)}
    percentages |= side_bet_edges(rules)
    return {wager: percentage / 100 for wager, percentage in percentages.items()}
