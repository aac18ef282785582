"""The rules that change the odds. Tables that differ only in limits or clocks share one analysis."""

from typing import NamedTuple, Self

from tables.engine.variants.blackjack_rules import DOUBLING_TOTALS, BlackjackRules


class OddsRules(NamedTuple):
    """`split_by` is left out: it concerns only tens, and from a fresh shoe it never pays to split those."""

    decks: int
    dealer_hits_soft_17: bool
    hole_card: bool
    blackjack_pays: str
    surrender: str
    charlie: int | None
    double_on: str
    double_after_split: bool
    max_hands: int
    resplit_aces: bool
    hit_split_aces: bool

    @classmethod
    def of(cls, rules: BlackjackRules) -> Self:
        return cls(*(getattr(rules, name) for name in cls._fields))

    def may_double(self, total: int, *, after_split: bool = False) -> bool:
        if after_split and not self.double_after_split:
            return False
        return self.double_on == "any" or total in DOUBLING_TOTALS[self.double_on]
