"""What a split is worth. The sum is exact for a strategy that is a little short of the best one:

each hand is played as its own cards would be without a split, and pairs are split again up to a limit chosen at the
start. With the strategy fixed, the cards that other hands draw change nothing on average. Only whether their second
cards made a pair matters, since that decides how many hands there are.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from tables.odds.hands import (
    ACE,
    AFTER,
    BUST,
    CARD,
    COUNTS,
    DEALT,
    Counts,
    Draws,
    Floats,
    next_card,
    orders_reaching,
    without,
)
from tables.odds.play import Play


class Split(NamedTuple):
    value: float
    wagered: float


def best_splits(play: Play, card: int) -> dict[int, Split]:
    """By the most hands that the pair may become, from two up. Like `Play`, these count a peeked natural as zero."""
    rules = play.rules
    most = rules.max_hands if card != ACE or rules.resplit_aces else 2
    gone = np.arange(2 * most - 3)
    shoes = without(play.shoe, np.outer(2 + gone, CARD[card]))
    unpaired, paired = _one_hand(play, card, shoes)

    in_a_row = np.cumprod(np.append(1.0, next_card(shoes)[:, card]))[:-1]

    options = []
    for limit in range(2, most + 1):
        any_hands, last_hands = _expected_hands(limit, len(gone))
        options.append(Split(*map(float, (any_hands * in_a_row) @ unpaired + (last_hands * in_a_row) @ paired)))
    return {limit: max(options[: limit - 1]) for limit in range(2, rules.max_hands + 1)}


@cache
def _expected_hands(limit: int, terms: int) -> tuple[Floats, Floats]:
    """How many second cards are dealt, and how many of them at the limit, where a pair has to be played.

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


def _one_hand(play: Play, card: int, shoes: Counts) -> tuple[Floats, Floats]:
    """By shoe, one split hand's value and wager: the share from second cards that do not pair it, and that do."""
    frozen = card == ACE and not play.rules.hit_split_aces
    hits = play.hits & (not frozen)
    # By whether the second card pairs, then by hand: the orders that lead to it, times the bet.
    starts, doubled = np.zeros((2, BUST)), np.zeros((2, BUST + 1))
    wagered = np.zeros((2, len(shoes)))
    seconds = next_card(shoes)
    for second, hand in enumerate(DEALT[card]):
        pairs, bet = int(second == card), 1
        if not frozen and play.doubles_after_split(hand):
            doubled[pairs, AFTER[hand]] += (bet := 2)
        else:
            starts[pairs, hand] = 1
        wagered[pairs] += bet * seconds[:, second] * play.passes_peek(without(shoes, CARD[second]))
    bets = np.array([orders_reaching(start, hits) for start in starts]) * ~hits + doubled[:, :BUST]

    ends = np.flatnonzero(bets.any(axis=0))
    drawn = COUNTS[ends] - CARD[card]
    left = without(shoes[:, None], drawn).reshape(-1, 10)
    returns = play.returns(left, np.tile(ends, len(shoes)), varying=card).reshape(len(shoes), -1)
    values = bets[:, ends] @ (Draws(drawn).chances(shoes) * returns).T - wagered
    return np.column_stack([values[0], wagered[0]]), np.column_stack([values[1], wagered[1]])
