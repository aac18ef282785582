"""Tables of figures for a student of the game, as plain dicts and lists. Importing this loads NumPy."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from tables.engine.cards import Written, parse_cards
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import Analysis, analyse, move_values
from tables.odds.draws import ACE, TEN
from tables.odds.rules import OddsRules

_RANKS = "A23456789T"


def removal(rules: BlackjackRules, without: Written = ()) -> dict[str, float | None]:
    """Return the player's gain, in points of the edge, when one more card of a rank is gone. None if it has run out.

    The player adapts to each shoe, so every rank takes an analysis of its own.
    """
    gone = parse_cards(without)
    before = analyse(rules, gone)

    def gain(rank: str) -> float:
        return before.house_edge - Analysis(OddsRules.of(rules, [*gone, rank])._replace(side_bets=None)).house_edge

    return {rank: gain(rank) if left else None for rank, left in zip(_RANKS, before.arrays.rules.shoe, strict=True)}


def starting_hands(rules: BlackjackRules, without: Written = ()) -> list[dict[str, str | float]]:
    """Return a row for each deal that leaves a choice: `hand`, `dealer`, `best`, and each allowed move's value."""
    analysis = analyse(rules, without)
    rows: list[dict[str, str | float]] = []
    for hand, dealer in _deals(analysis):
        values = move_values(rules, hand, dealer, analysis=analysis)
        rows.append({"hand": hand, "dealer": dealer, "best": max(values, key=values.__getitem__), **values})
    return rows


def _deals(analysis: Analysis) -> Iterator[tuple[str, str]]:
    shoe = analysis.arrays.rules.shoe
    for hand in combinations_with_replacement(range(10), 2):
        for shown in analysis.matchups:
            dealt = hand + shown
            if (ACE, TEN) not in (hand, shown) and all(dealt.count(card) <= shoe[card] for card in dealt):
                yield ",".join(_RANKS[card] for card in hand), ",".join(_RANKS[card] for card in shown)
