"""How the dealer's hand ends, from any shoe."""

from collections import Counter
from functools import cache

import numpy as np

from tables.odds.hands import ACE, TEN, Counts, Draws, Floats, add_card, next_card
from tables.odds.rules import DealerRules


class Dealer:
    """Every set of cards that the dealer can draw to an up card, short of a natural, and in how many orders."""

    def __init__(self, up: int, rules: DealerRules) -> None:
        self._completes_natural = {ACE: TEN, TEN: ACE}.get(up)
        endings = _endings(up, rules.draws_on)
        self._sets = np.array([drawn for drawn, _ in endings])
        self._draws = Draws(self._sets)
        # By ending and the player's total: what comes back of a bet of one.
        returns = 1 + np.array([rules.wins[total] for _, total in endings])
        self._returns = returns * np.array(list(endings.values()), dtype=np.float64)[:, None]

    def natural(self, shoes: Counts) -> Floats:
        if self._completes_natural is None:
            return np.zeros(len(shoes))
        return next_card(shoes)[:, self._completes_natural]

    def returns(self, shoes: Counts, totals: Counts, varying: int) -> Floats:
        """What comes back on average, the bet included, to a player who stands on each total with each shoe.

        Shoes that differ only in the card `varying` share one sum over the endings. It is kept apart by how many cards
        an ending draws and how many of them are that card, since the rest of its chance is the same for those shoes.
        """
        topped_up = shoes.copy()
        topped_up[:, varying] = shoes[:, varying].max()
        as_bytes = topped_up.view(f"V{topped_up[0].nbytes}").ravel()
        _, firsts, shared = np.unique(as_bytes, return_index=True, return_inverse=True)
        chances = self._draws.chances(topped_up[firsts])

        kinds = self._kinds_by(varying)
        sums = np.array([chances[:, endings] @ self._returns[endings] for endings in kinds.values()])
        of_card, of_any = np.array(list(kinds)).T
        scale = _falling_ratio(shoes[:, varying], topped_up[:, varying], of_card)
        scale /= _falling_ratio(shoes.sum(axis=1), topped_up.sum(axis=1), of_any)
        returns: Floats = (scale * sums[:, shared, np.maximum(totals - 22, -sums.shape[-1])]).sum(axis=0)
        return returns

    def _kinds_by(self, card: int) -> dict[tuple[int, int], Counts]:
        of_card, of_any = self._sets[:, card], self._sets.sum(axis=1)
        kinds = sorted(set(zip(of_card.tolist(), of_any.tolist(), strict=True)))
        return {(these, size): np.flatnonzero((of_card == these) & (of_any == size)) for these, size in kinds}


def _falling_ratio(fewer: Counts, more: Counts, drawn: Counts) -> Floats:
    """By number drawn and by shoe: the ways to draw them from `fewer` cards, over the ways from `more`."""
    gone = np.arange(drawn.max())[:, None]
    steps = np.maximum(fewer - gone, 0) / np.maximum(more - gone, 1)
    return np.vstack([np.ones(len(fewer)), steps]).cumprod(axis=0)[drawn]


def _endings(up: int, draws_on: frozenset[tuple[int, bool]]) -> Counter[tuple[tuple[int, ...], int]]:
    endings: Counter[tuple[tuple[int, ...], int]] = Counter()
    drawing: Counter[tuple[tuple[int, ...], int]] = Counter({((0,) * 10, up + 1): 1})
    while drawing:
        before, drawing = drawing, Counter()
        for (held, hard_before), orders in before.items():
            for card in range(10):
                drawn, hard = add_card(held, card), hard_before + card + 1
                soft = hard <= 11 and (up == ACE or drawn[ACE] > 0)
                total = hard + 10 * soft
                if (total, soft) in draws_on:
                    drawing[drawn, hard] += orders
                elif total != 21 or any(held):
                    endings[drawn, total] += orders
    return endings


@cache
def dealer_showing(up: int, rules: DealerRules) -> Dealer:
    return Dealer(up, rules)
