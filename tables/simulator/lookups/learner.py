"""Precomputes arrays for the vector environment: what a learner sees and may do in each situation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK, VALUE
from tables.engine.side_bets.insurance import INSURANCE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.lookups import moves
from tables.simulator.lookups.dealer import VALUE_INDEX
from tables.simulator.lookups.situations import Cards, Situation, Situations
from tables.simulator.observations import ACTIONS, SIZES

INSURANCE_OFFER = 0  # stands in for a situation: 0 is the empty hand, which never has a move to make
PARTS = (*SIZES, "count")  # of an observation

_CODES = {"stand": moves.STAND, "hit": moves.HIT, "double": moves.DOUBLE, "split": moves.SPLIT}
_CODES |= {"surrender": moves.SURRENDER, INSURANCE: moves.HIT}  # any code but STAND takes insurance


class LearnerLookup(NamedTuple):
    is_asked: NDArray[np.bool_]  # [situation] -> whether the learner decides
    legal: NDArray[np.int8]  # [whether the dealer shows an ace, situation, action] -> 1 if it is legal
    move: NDArray[np.uint8]  # [action] -> move code
    seen: NDArray[np.uint8]  # [situation, part] -> its value, or 0 for a part that is not about the hand
    value: NDArray[np.uint8]  # [card] -> 1 for an ace, up to 10
    shows_hole_card: bool


def learner_lookup(situations: Situations) -> LearnerLookup:
    hands = situations.all

    def legal(number: int, against_ace: bool) -> set[str]:
        if number == INSURANCE_OFFER:
            return {"stand", INSURANCE}
        is_open = hands[number].status == "awaits_move"
        return situations.legal_moves(number, against_ace=against_ace) if is_open else set()

    allowed = [[legal(number, against_ace) for number in range(len(hands))] for against_ace in (False, True)]
    return LearnerLookup(
        is_asked=np.array([bool(names) for names in allowed[0]]),
        legal=np.array([[[name in names for name in ACTIONS] for names in each] for each in allowed], np.int8),
        move=np.array([_CODES[name] for name in ACTIONS], np.uint8),
        seen=np.array(list(map(_seen, hands, situations.examples)), np.uint8),
        value=VALUE_INDEX + 1,
        shows_hole_card=not situations.rules.hides_hole_card(),
    )


def _seen(hand: Situation, cards: Cards) -> list[int]:
    seen = {
        "total": hand.total,
        "soft": hand.soft,
        "cards": min(hand.size, SIZES["cards"] - 1),
        "pair": VALUE[cards[0]] if hand.may_split else 0,
        "split": hand.after_split,
        "doubled": hand.doubled,
        "free": not hand.player_stake,
    }
    return [seen.get(part, 0) for part in PARTS]


def no_strategy(rules: BlackjackRules) -> moves.MoveLookup:
    """Return the moves for a table at which a learner decides: they say only when insurance is offered."""
    return moves.MoveLookup(
        strategy_index=np.zeros(rules.seats, np.uint8),
        showing_index=np.zeros((len(DECK), len(DECK)), np.uint8),
        move=np.zeros((0, 0, 0), np.uint16),
        by_count=np.zeros((0, 0), np.uint8),
        insures=np.zeros(0, np.bool_),
        insures_against=(VALUE_INDEX == 0) & rules.insurance,
    )
