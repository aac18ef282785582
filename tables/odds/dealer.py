"""The chance of each way that the dealer's hand can end, from any shoe. The dealer has no choices to make."""

from collections import defaultdict
from functools import cache

import numpy as np

from tables.odds.draws import ACE, PLACES, TEN, Counts, Draws, Floats, next_card
from tables.odds.rules import DealerRules

Shown = tuple[int, ...]  # the dealer's cards that the player sees, the lowest first
PLAYER, HOUSE = 0, 1  # the payer of a bet; the house pays for a free double or split


def natural_chance(shown: Shown, shoes: Counts) -> Floats:
    if shown in ((ACE,), (TEN,)):
        return next_card(shoes)[:, TEN if shown == (ACE,) else ACE]
    return np.full(len(shoes), float(shown == (ACE, TEN)))


class Dealer:
    """Every set of cards that the dealer can draw to those shown, naturals aside, and in how many orders."""

    def __init__(self, shown: Shown, rules: DealerRules) -> None:
        endings = _endings(shown, rules.draws_on)
        self._sets = np.array([drawn for drawn, _ in endings])[:, None] // PLACES % 32
        self._sizes = self._sets.sum(axis=1)
        self._draws = Draws(self._sets)
        # [payer, ending, player's total] -> what a bet of one pays back. A stake that the house paid is not returned.
        wins = np.array(rules.wins)[[total for _, total in endings]]
        orders = np.array(list(endings.values()), dtype=np.float64)[:, None]
        self._returns = np.array([1 + wins, np.maximum(wins, 0)]) * orders

    def returns(self, shoes: Counts, totals: Counts, varying: int, payers: int) -> Floats:
        """Return [payer, shoe] -> what standing on that shoe's entry in `totals` pays back on average, with the bet.

        For speed, shoes that differ only in the value `varying` share one sum over the dealer's endings. That sum is
        split by an ending's size and its copies of `varying`, and each part is then rescaled for each shoe.
        """
        topped_up = shoes.copy()
        topped_up[:, varying] = shoes[:, varying].max()
        codes = (shoes.max(axis=0) - topped_up) @ PLACES
        _, firsts, shared = np.unique(codes, return_index=True, return_inverse=True)

        copies, sizes, groups = self._group_endings(varying)
        chances = zip(groups, self._draws.chances_by_group(topped_up[firsts], groups), strict=True)
        sums = np.array([each @ self._returns[:payers, endings] for endings, each in chances])
        scale = _falling_ratio(shoes[:, varying], topped_up[:, varying], copies.max())[copies]
        by_size = _falling_ratio(shoes.sum(axis=1), topped_up.sum(axis=1), sizes.max())
        scale /= np.where(by_size > 0, by_size, np.inf)[sizes]  # a thin shoe cannot deal the longest endings
        by_group = sums[:, :, shared, np.maximum(totals - 22, -sums.shape[-1])]
        returns: Floats = np.einsum("ks,kms->ms", scale, by_group)
        return returns

    def _group_endings(self, card: int) -> tuple[Counts, Counts, list[Counts]]:
        """Group the endings. Return each group's copies of `card`, its number of cards, and its endings."""
        codes = 32 * self._sets[:, card] + self._sizes
        order = codes.argsort(kind="stable")
        groups, starts = np.unique(codes[order], return_index=True)
        return groups // 32, groups % 32, np.split(order, starts[1:])


def _falling_ratio(fewer: Counts, more: Counts, most_drawn: int) -> Floats:
    """Return [cards drawn, shoe] -> the ways to draw them from `fewer` cards, divided by the ways from `more`."""
    ratios = np.ones((most_drawn + 1, len(fewer)))
    for gone in range(most_drawn):
        ratios[gone + 1] = ratios[gone] * np.maximum(fewer - gone, 0) / np.maximum(more - gone, 1)
    return ratios


def _endings(shown: Shown, draws_on: frozenset[tuple[int, bool]]) -> dict[tuple[int, int], int]:
    """Count the orders in which each ending can come, keyed by its cards (packed into a number) and its total."""
    endings: dict[tuple[int, int], int] = {}
    reached = {(0, sum(shown) + len(shown)): 1}
    size, cards = len(shown), list(enumerate(PLACES.tolist(), 1))
    while reached:
        before, reached = reached, defaultdict(int)
        for (drawn, hard), orders in before.items():
            soft = hard <= 11 and (ACE in shown or drawn % 32 > 0)
            total = hard + 10 * soft
            if size < 2 or (total, soft) in draws_on:
                for value, place in cards:
                    reached[drawn + place, hard + value] += orders
            else:
                endings[drawn, total] = orders * ((total, size) != (21, 2))
        size += 1
    return endings


dealer_showing = cache(Dealer)
