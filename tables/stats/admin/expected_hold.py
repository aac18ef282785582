"""Computes the share of each wager that the house expects to keep, under the rules that a day was dealt with."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final

from django.db.models import OuterRef, Subquery, TextField
from django.db.models.functions import Cast, Coalesce

from tables.engine.variants import VARIANTS
from tables.lobby.admin.odds import analysis_of_hands
from tables.models import DayTally, Round
from tables.odds.side_bets import insurance_edge, side_bet_edges
from tables.stats.services.review import rules_with_odds

# wager name -> the share of it that the house expects to keep. A wager with no known odds is left out.
Holds = Mapping[str, float] | None
PLAYER_DEALT: Final = None  # the holds of a game that a player deals, in which the house has no stake


def holds_by_rules(samples: Mapping[str, int]) -> dict[str, Holds]:
    """Return the holds for each rules digest. `samples` maps a digest (`DayTally.terms`) to one tally's id."""
    sample_round = Round.objects.filter(table=OuterRef("table"), number=OuterRef("round"))
    found = DayTally.objects.filter(pk__in=samples.values()).values_list(
        "terms",
        Coalesce(Subquery(sample_round.values("variant")), "table__variant"),
        Subquery(sample_round.values(text=Cast("rules", TextField()))),
    )
    return {digest: _holds(variant, rules) for digest, variant, rules in found}


@lru_cache(4096)  # a report may span more sets of rules than the calculator keeps
def _holds(variant: str, rules_json: str | None) -> Holds:
    if variant not in VARIANTS or rules_json is None:
        return {}
    if VARIANTS[variant].player_deals:
        return PLAYER_DEALT
    if not (rules := rules_with_odds(variant, rules_json)):
        return {}
    percentages = {"hand": analysis_of_hands(rules).expected_hold, "insurance": insurance_edge(rules)}
    percentages |= side_bet_edges(rules)
    return {wager: percentage / 100 for wager, percentage in percentages.items()}
