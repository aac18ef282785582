"""What splitting a pair is worth. Each card starts a hand with a bet of its own, and may be split again.

The value is exact for a slightly simplified strategy: each hand is played as its own cards would be without a
split, and pairs are split again up to a limit chosen at the start. With the strategy fixed, the cards that other hands
draw change nothing on average. Only whether their second cards made a pair matters, as that adds hands.
"""

from functools import cache
from math import perm
from typing import NamedTuple

import numpy as np

from tables.odds.dealer import HOUSE, PLAYER
from tables.odds.draws import ACE, CARD, TEN, Counts, Draws, Floats, next_card, without
from tables.odds.hand_values import HandValues, player_bets
from tables.odds.hands import BUST, COUNTS, DEALT, orders_after_draw, orders_reaching
from tables.odds.rules import OddsRules

# The rows of `_bets` after PLAYER and HOUSE: winnings that do not depend on the dealer, and the amount wagered.
_FIXED_WINS, _WAGERED = 2, 3


class Split(NamedTuple):
    value: float
    wagered: float


def chance_alike(rules: OddsRules, card: int, number: int) -> float:
    """Return the chance that `number` cards of one value all pair. It is below 1 where tens pair by rank."""
    ways = perm(sum(rules.tens), number)
    return sum(perm(kind, number) for kind in rules.tens) / ways if card == TEN and ways else 1.0


def best_splits(values: HandValues, card: int) -> dict[tuple[int, int], Split]:
    """Return (payer, most hands allowed) -> the split's value. A round that the dealer's peek ends counts as zero."""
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

    def worth(payer: int, hands: tuple[Floats, Floats]) -> Floats:
        sums: Floats = (hands[0] * in_a_row) @ unpaired[payer] + (hands[1] * in_a_row) @ paired[payer]
        return sums

    splits: dict[tuple[int, int], Split] = {}
    added = HOUSE if card in rules.free_splits else PLAYER
    for payer in values.arrays.payers:
        options = []
        for limit in range(2, most + 1):
            # The pair's own bet stays on the first hand, and every other hand has the added one.
            value = worth(added, _expected_hands(limit, len(gone)))
            if payer != added:
                first = _first_hand(limit, len(gone))
                value += worth(payer, first) - worth(added, first)
            options.append(Split(*value.tolist()))
        splits |= {(payer, limit): max(options[: limit - 1]) for limit in range(2, rules.max_hands + 1)}
    return splits


@cache
def _first_hand(limit: int, powers: int) -> tuple[Floats, Floats]:
    """Return the counts of `_expected_hands` for the first hand alone."""
    return np.eye(powers)[: limit - 1].sum(axis=0), np.eye(powers)[limit - 2]


@cache
def _expected_hands(limit: int, powers: int) -> tuple[Floats, Floats]:
    """Count the second cards that are dealt, and those of them at the limit, where a pair has to be played.

    Both are polynomials in "a card matches the pair". Power k stands for k such cards leaving the shoe in a row.
    """
    dealt, at_limit = np.zeros(powers), np.zeros(powers)
    reached = {(2, 0): np.eye(powers)[0]}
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
    """Return [whether the second card has the pair's value, payer, shoe] -> (value, wager) of one split hand."""
    payers = values.arrays.payers
    bets = np.array([[_bets(values, card, payer, pairs) for payer in payers] for pairs in (False, True)])
    endings = np.flatnonzero(bets.any(axis=(0, 1, 2)))
    drawn = COUNTS[endings] - CARD[card]
    left = without(shoes[:, None], drawn).reshape(-1, 10)
    chances = Draws(drawn).chances(shoes)
    returns = values.returns(left, np.tile(endings, len(shoes)), varying=card).reshape(len(payers), len(shoes), -1)
    played = chances * values.passes_peek(left).reshape(len(shoes), -1)

    bets = bets[..., endings]
    wagered = bets[:, :, _WAGERED] @ played.T
    contested = sum(bets[:, :, payer] @ (chances * returns[payer]).T for payer in payers)
    return np.stack([contested + bets[:, :, _FIXED_WINS] @ played.T - wagered, wagered], axis=-1)


def _bets(values: HandValues, card: int, payer: int, pairs: bool) -> Floats:
    """Return [kind of bet, hand] -> the bet, times the number of card orders that lead to the hand."""
    arrays, moves, bets = values.arrays, values.move_values[payer, True], np.zeros((4, BUST))
    plays_on = card != ACE or arrays.rules.hit_split_aces
    doubles = arrays.may_double[1] & (moves.double > np.maximum(moves.hit, moves.stand)) & plays_on
    hits = moves.hits & ~doubles & plays_on

    starts = np.zeros(BUST)
    starts[DEALT[card]] = CARD[card] == pairs
    reached = orders_reaching(starts, hits)
    bets[payer] = reached * ~(hits | doubles)
    bets[_FIXED_WINS] = bets[payer] * arrays.bonus
    bets[_WAGERED] = starts * player_bets(payer)
    for added in arrays.payers:
        if len(doubling := np.flatnonzero(doubles & (reached > 0) & (arrays.double_payer == added))):
            after, (_, rescued) = orders_after_draw(reached, doubling), values.doubled(payer, added)
            bets[payer] += after * ~rescued
            bets[added] += after * ~rescued
            bets[_FIXED_WINS] += after * rescued * player_bets(payer, added) / 2
            bets[_WAGERED, doubling] += reached[doubling] * player_bets(added)
    return bets
