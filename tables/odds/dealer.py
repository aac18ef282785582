"""The chance of each way that the dealer's hand can end, from any shoe. The dealer has no choices to make."""

from collections import defaultdict
from functools import cache

import numpy as np

from tables.odds.draws import ACE, PLACES, TEN, Counts, Draws, Floats, next_card
from tables.odds.rules import DealerRules

Shown = tuple[int, ...]  # the dealer's cards that the player sees, the lowest first
OWN, FREE = 0, 1  # whose money a bet is: the player's, or the house's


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
        # By whose money, ending and the player's total: what comes back of a bet of one. A free bet itself never does.
        wins = np.array(rules.wins)[[total for _, total in endings]]
        orders = np.array(list(endings.values()), dtype=np.float64)[:, None]
        self._returns = np.array([1 + wins, np.maximum(wins, 0)]) * orders

    def returns(self, shoes: Counts, totals: Counts, varying: int, monies: int) -> Floats:
        """Return what standing on each total with each shoe pays back on average, bet included, by whose money.

        Shoes that differ only in the card `varying` share one sum over the endings. It is kept apart by how many cards
        an ending draws and how many of them are that card, since the rest of its chance is the same for those shoes.
        """
        topped_up = shoes.copy()
        topped_up[:, varying] = shoes[:, varying].max()
        codes = (shoes.max(axis=0) - topped_up) @ PLACES
        _, firsts, shared = np.unique(codes, return_index=True, return_inverse=True)

        of_card, of_any, kinds = self._kinds_by(varying)
        chances = zip(kinds, self._draws.chances_of_some(topped_up[firsts], kinds), strict=True)
        sums = np.array([each @ self._returns[:monies, endings] for endings, each in chances])
        scale = _falling_ratio(shoes[:, varying], topped_up[:, varying], of_card.max())[of_card]
        by_size = _falling_ratio(shoes.sum(axis=1), topped_up.sum(axis=1), of_any.max())
        scale /= np.where(by_size > 0, by_size, np.inf)[of_any]  # a thin shoe cannot deal the longest endings
        by_kind = sums[:, :, shared, np.maximum(totals - 22, -sums.shape[-1])]
        returns: Floats = np.einsum("ks,kms->ms", scale, by_kind)
        return returns

    def _kinds_by(self, card: int) -> tuple[Counts, Counts, list[Counts]]:
        """Group the endings. Return each group's copies of `card`, its number of cards, and its endings."""
        codes = 32 * self._sets[:, card] + self._sizes
        order = codes.argsort(kind="stable")
        kinds, starts = np.unique(codes[order], return_index=True)
        return kinds // 32, kinds % 32, np.split(order, starts[1:])


def _falling_ratio(fewer: Counts, more: Counts, most_drawn: int) -> Floats:
    """Return, by number drawn and by shoe, the ways to draw from `fewer` cards over the ways from `more`."""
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
