"""Describing the games and side bets, so that a client needs no knowledge of its own to show them."""

from typing import Any

from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.values.variants import MoveInfo, PayLine, SideBetInfo, VariantInfo, Variants
from tables.engine.side_bets.catalog import SIDE_BETS, SideBet
from tables.engine.variant import Variant
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.engine.variants.pontoon import TRICK_CARDS, Pontoon
from tables.odds.lookup import has_odds


def _title(name: str, given: str | None) -> str:
    return given or name.replace("_", " ").capitalize()


def _variant_info(variant: Variant[Any]) -> VariantInfo:
    rules = variant.rules_type()
    return VariantInfo(
        name=variant.name,
        title=_title(variant.name, variant.title),
        description=variant.description,
        motto=variant.motto,
        notes=list(variant.notes),
        moves=[
            MoveInfo(name, _title(name, move.title), move.summary, move.needs, move.for_less)
            for name, move in variant.moves.items()
        ],
        bonuses=[PayLine(name, title, f"{wins}:{per}") for name, (title, (wins, per)) in variant.bonuses.items()],
        player_deals=variant.player_deals,
        has_odds=has_odds(rules),
        rules=rules,
        fixed_rules=list(rules.fixed()),
        is_default=variant.name == DEFAULT_VARIANT,
        trick_cards=TRICK_CARDS if isinstance(variant, Pontoon) else None,
    )


def _side_bet_info(name: str, bet: SideBet) -> SideBetInfo:
    lines = [PayLine(line, _title(line, bet.line_titles.get(line)), f"{pays}:1") for line, pays in bet.pays.items()]
    return SideBetInfo(name, bet.title, bet.about, lines)


class VariantsEndpoint(Endpoint):
    @operation("list_variants", "List the games and the side bets", response=Variants, public=True)
    def get(self, context: RequestContext) -> Variants:
        side_bets = [_side_bet_info(name, bet) for name, bet in SIDE_BETS.items()]
        return Variants([_variant_info(variant) for variant in VARIANTS.values()], side_bets)
