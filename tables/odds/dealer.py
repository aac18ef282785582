"""The chance of each way that the dealer's hand can end, from any shoe. The dealer has no choices to make."""

from functools import cache

import numpy as np

from tables.odds.draws import ACE, CARD, PLACES, TEN, Counts, Draws, Floats
from tables.odds.hands import AFTER, BUST, COUNTS, DEALT, SOFT, TOTAL, hand_number, orders_reaching
from tables.odds.rules import DealerRules

Shown = tuple[int, ...]  # the dealer's cards that the player sees, the lowest first
PLAYER, HOUSE = 0, 1  # the payer of a bet; the house pays for a free double or split
_LOW = np.arange(10) < 3  # aces, twos and threes
_NO_WAY = 1e-300  # the divisor in place of zero, where a thin shoe cannot deal the longest endings


def natural_chance(shown: Shown, shoes: Counts) -> Floats:
    if shown in ((ACE,), (TEN,)):
        chances: Floats = shoes[:, TEN if shown == (ACE,) else ACE] / (shoes @ np.ones(10))
        return chances
    return np.full(len(shoes), float(shown == (ACE, TEN)))


class Dealer:
    """Every set of cards that the dealer can draw to those shown, naturals aside, and in how many orders."""

    def __init__(self, shown: Shown, rules: DealerRules) -> None:
        self._shown = shown
        # [payer, player's total, dealer's total] -> what a bet of one pays back. The house's stake is not returned.
        wins = np.array(rules.wins).T
        returns = np.array([1 + wins, np.maximum(wins, 0)], dtype=np.float64)
        self._after_bust = returns[..., -1]
        # Half of the endings are busts. Their chance is whatever the others leave, so only the others are listed.
        beyond_bust = returns - self._after_bust[..., None]
        sets, totals, orders = _endings(shown, rules.draws_on)
        listed = beyond_bust[..., totals].any(axis=(0, 1)) | (totals <= 21)
        self._sets, self._totals, self._orders = sets[listed], totals[listed], orders[listed]
        self._sizes = self._sets.sum(axis=1)
        self._beyond_bust = beyond_bust[..., self._totals] * self._orders
        # Many endings share their low cards, and many their high ones, so each such part is worked out once.
        self._parts = [_factors(self._sets * values) for values in (_LOW, ~_LOW)]

    def outcomes(self, shoe: Counts) -> dict[str, float]:
        """Return the chance of each total that the dealer stands on, of a bust and of a natural, before any peek."""
        by_total = np.bincount(self._totals, Draws(self._sets).chances(shoe[None])[0] * self._orders, 22)
        stands = {str(total): float(by_total[total]) for total in range(17, 22)}
        natural = float(natural_chance(self._shown, shoe[None])[0])
        return stands | {"bust": max(1 - natural - sum(stands.values()), 0.0), "natural": natural}

    def returns(self, shoes: Counts, totals: Counts, varying: int, payers: int) -> Floats:
        """Return [payer, shoe] -> what standing on that shoe's entry in `totals` pays back on average, with the bet.

        The chance of an ending is the ways to draw its cards of each value, over the ways to draw so many cards. For
        speed, shoes that differ only in the value `varying` share one sum of the ways to draw the other values. That
        sum is split by an ending's size and its copies of `varying`, and each part is then scaled for each shoe.
        """
        by_value = np.ascontiguousarray(shoes.T, dtype=np.float64)
        codes = np.where(CARD[varying], 0, PLACES) @ np.ceil(by_value.max(axis=1, keepdims=True) - by_value)
        examples, shared = _distinct(codes)
        rows = self._after_bust.shape[1]
        row = np.maximum(totals - 22 + rows, 0)

        order, groups = self._group_endings(varying)
        ways = _ways_to_draw(by_value.take(examples, axis=1), self._sets.max())
        ways[:, varying] = 1
        low, high = (np.multiply.reduce(ways.reshape(-1, len(examples))[factors]) for factors, _ in self._parts)
        low_part, high_part = (of_ending[order] for _, of_ending in self._parts)
        beyond_bust = self._beyond_bust[:payers, :, order].reshape(payers * rows, -1)
        of_varying = _ways_to_draw(by_value[varying], max(copies for copies, _, _ in groups))
        of_any = _ways_to_draw(by_value.sum(axis=0), groups[-1][1])
        sums = np.zeros((len(of_any), payers, len(shoes)))
        places = (rows * np.arange(payers)[:, None] + row) * len(examples) + shared
        for copies, size, endings in groups:
            of_others = low.take(low_part[endings], axis=0) * high.take(high_part[endings], axis=0)
            sums[size] += (beyond_bust[:, endings] @ of_others).take(places) * of_varying[copies]
        sums /= np.maximum(of_any, _NO_WAY)[:, None]
        returns: Floats = sums.sum(axis=0) + self._after_bust[:payers, row] * (1 - natural_chance(self._shown, shoes))
        return returns

    def _group_endings(self, card: int) -> tuple[Counts, list[tuple[int, int, slice]]]:
        """Return an order of the endings, and its groups: their copies of `card`, their size, and their place in it."""
        codes = 32 * self._sizes + self._sets[:, card]
        groups, start = [], 0
        for code, members in enumerate(np.bincount(codes).tolist()):
            if members:
                groups.append((code % 32, code // 32, slice(start, start := start + members)))
        return codes.argsort(), groups


def _distinct(codes: Counts | Floats) -> tuple[Counts, Counts]:
    """Return one place at which each distinct code occurs, and [place] -> which distinct code is there."""
    found, which = np.unique(codes, return_inverse=True)  # asking it for the places too would take a slower sort
    examples = np.empty(len(found), dtype=np.int64)
    examples[which] = np.arange(len(codes))
    return examples, which


def _factors(sets: Counts) -> tuple[Counts, Counts]:
    """Return [factor, distinct set] -> a row of `_ways_to_draw`, and [set] -> which distinct set it is.

    The row is 10 x the copies of a value + that value. Row 0, which holds ones, fills up a set of fewer values.
    """
    examples, which = _distinct(sets @ PLACES)
    factors = np.sort((10 * sets[examples] + np.arange(10)) * (sets[examples] > 0), axis=1).T
    return factors[factors.any(axis=1)], which


def _ways_to_draw(cards: Floats, most: int) -> Floats:
    """Return [number drawn, ...] -> the ways to draw so many, in order, from each number of `cards`."""
    ways = np.ones((most + 1, *cards.shape))
    ways[1:] = np.maximum(np.add.outer(-np.arange(most), cards), 0)
    for drawn in range(1, most):
        ways[drawn + 1] *= ways[drawn]
    return ways


def _endings(shown: Shown, draws_on: frozenset[tuple[int, bool]]) -> tuple[Counts, Counts, Floats]:
    """Return the cards drawn in each ending, its total, and the number of orders in which it can come."""
    by_total = np.array([[(total, soft) in draws_on for total in range(22)] for soft in (False, True)])
    draws, first = by_total[SOFT.astype(np.int64), TOTAL], hand_number(shown)
    starts = np.bincount(np.ravel(AFTER[first] if len(shown) == 1 else first), minlength=BUST).astype(np.float64)
    orders = orders_reaching(starts, draws)
    stood, drawing = (np.flatnonzero((orders > 0) & each) for each in (~draws, draws))
    orders[DEALT[ACE, TEN]] = 0
    before, last = np.nonzero(AFTER[drawing] == BUST)
    codes, merged = np.unique((COUNTS[drawing] @ PLACES)[before] + PLACES[last], return_inverse=True)
    busts = codes[:, None] // PLACES % 32
    return (
        np.vstack([COUNTS[stood], busts]) - COUNTS[first],
        np.append(TOTAL[stood], busts @ np.arange(1, 11)),
        np.append(orders[stood], np.bincount(merged, orders[drawing][before])),
    )


dealer_showing = cache(Dealer)
