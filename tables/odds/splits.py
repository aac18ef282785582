"""What splitting a pair is worth. Each card starts a hand with a bet of its own, and may be split again.

The sum is exact for a strategy a little short of the best: each hand is played as its own cards would be without a
split, and pairs are split again up to a limit chosen at the start. With the strategy fixed, the cards that other hands
draw change nothing on average. Only whether their second cards made a pair matters, as that adds hands.
"""

from functools import cache
from math import perm
from typing import NamedTuple

import numpy as np

from tables.odds.dealer import FREE, OWN
from tables.odds.draws import ACE, CARD, TEN, Counts, Draws, Floats, next_card, without
from tables.odds.hand_values import HandValues, own_bets
from tables.odds.hands import BUST, COUNTS, DEALT, one_card_on, orders_reaching
from tables.odds.rules import OddsRules

# The kinds of bet after OWN and FREE: winnings that do not depend on the dealer, and the amount wagered.
_SURE, _WAGERED = 2, 3


class Split(NamedTuple):
    value: float
    wagered: float


def chance_alike(rules: OddsRules, card: int, number: int) -> float:
    """Return the chance that `number` cards of one value all pair. It is below 1 where tens pair by rank."""
    ways = perm(sum(rules.tens), number)
    return sum(perm(kind, number) for kind in rules.tens) / ways if card == TEN and ways else 1.0


def best_splits(values: HandValues, card: int) -> dict[tuple[int, int], Split]:
    """Value a split, by whose money is on the pair and the most hands allowed. A peeked natural counts as zero."""
    rules = values.arrays.rules
    most = rules.max_hands if card != ACE or rules.resplit_aces else 2
    gone = np.arange(2 * most - 3)
    shoes = without(values.shoe, np.outer(2 + gone, CARD[card]))
    alike = np.array([chance_alike(rules, card, number) for number in range(2, len(gone) + 3)])
    pairs = alike[1:] / np.where(alike[:-1] > 0, alike[:-1], 1)
    in_a_row = np.cumprod(np.append(1.0, next_card(shoes)[:, card] * pairs))[:-1]

    of_other_value, of_same_value = _one_hand(values, card, shoes)
    paired = of_same_value * pairs[:, None]
    unpaired = of_other_value + (of_same_value - paired)

    def worth(money: int, hands: tuple[Floats, Floats]) -> Floats:
        sums: Floats = (hands[0] * in_a_row) @ unpaired[money] + (hands[1] * in_a_row) @ paired[money]
        return sums

    splits: dict[tuple[int, int], Split] = {}
    added = FREE if card in rules.free_splits else OWN
    for money in values.arrays.monies:
        options = []
        for limit in range(2, most + 1):
            # The pair's own bet stays on the first hand, and every other hand has the added one.
            first, every = _first_hand(limit, len(gone)), _expected_hands(limit, len(gone))
            options.append(Split(*map(float, worth(added, every) + (worth(money, first) - worth(added, first)))))
        splits |= {(money, limit): max(options[: limit - 1]) for limit in range(2, rules.max_hands + 1)}
    return splits


@cache
def _first_hand(limit: int, terms: int) -> tuple[Floats, Floats]:
    """Return the counts of `_expected_hands` for the first hand alone."""
    return np.eye(terms)[: limit - 1].sum(axis=0), np.eye(terms)[limit - 2]


@cache
def _expected_hands(limit: int, terms: int) -> tuple[Floats, Floats]:
    """Count the second cards that are dealt, and those of them at the limit, where a pair has to be played.

    Both are polynomials in "a card matches the pair". Power k stands for k such cards leaving the shoe in a row.
    """
    dealt, at_limit = np.zeros(terms), np.zeros(terms)
    reached = {(2, 0): np.eye(terms)[0]}
    for hands in range(2, limit + 1):
        for finished in range(hands):
            if (chance := reached.get((hands, finished))) is None:
                continue
            if hands == limit:
                at_limit += (hands - finished) * chance
                continue
            dealt += chance
            matches = np.append(0.0, chance[:-1])
            reached[hands + 1, finished] = matches
            reached[hands, finished + 1] = reached.get((hands, finished + 1), 0) + chance - matches
    return dealt + at_limit, at_limit


def _one_hand(values: HandValues, card: int, shoes: Counts) -> Floats:
    """Return one split hand's value and wager, by whether its second card has the pair's value, money, and shoe."""
    monies = values.arrays.monies
    bets = np.array([[_bets(values, card, money, pairs) for money in monies] for pairs in (False, True)])
    ends = np.flatnonzero(bets.any(axis=(0, 1, 2)))
    drawn = COUNTS[ends] - CARD[card]
    left = without(shoes[:, None], drawn).reshape(-1, 10)
    chances = Draws(drawn).chances(shoes)
    returns = values.returns(left, np.tile(ends, len(shoes)), varying=card).reshape(len(monies), len(shoes), -1)
    played = chances * values.passes_peek(left).reshape(len(shoes), -1)

    bets = bets[..., ends]
    wagered = bets[:, :, _WAGERED] @ played.T
    contested = sum(bets[:, :, money] @ (chances * returns[money]).T for money in monies)
    return np.stack([contested + bets[:, :, _SURE] @ played.T - wagered, wagered], axis=-1)


def _bets(values: HandValues, card: int, money: int, pairs: bool) -> Floats:
    """Return, by kind of bet and by hand, the number of orders that lead to that hand, times the bet."""
    arrays, line, bets = values.arrays, values.lines[money, True], np.zeros((4, BUST))
    plays_on = card != ACE or arrays.rules.hit_split_aces
    doubles = arrays.may_double[1] & (line.double > np.maximum(line.hit, line.stand)) & plays_on
    hits = line.hits & ~doubles & plays_on

    starts = np.zeros(BUST)
    starts[DEALT[card]] = CARD[card] == pairs
    reached = orders_reaching(starts, hits)
    bets[money] = reached * ~(hits | doubles)
    bets[_SURE] = bets[money] * arrays.bonus
    bets[_WAGERED] = starts * own_bets(money)
    for added in arrays.monies:
        if len(doubling := np.flatnonzero(doubles & (reached > 0) & (arrays.doubles_with == added))):
            after, (_, rescued) = one_card_on(reached, doubling), values.doubled(money, added)
            bets[money] += after * ~rescued
            bets[added] += after * ~rescued
            bets[_SURE] += after * rescued * own_bets(money, added) / 2
            bets[_WAGERED, doubling] += reached[doubling] * own_bets(added)
    return bets
