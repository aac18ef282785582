"""What becomes of a player's hand, and what it wins."""

from collections.abc import Mapping
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK, count
from tables.engine.side_bets.catalog import TWO_CARDS, UP_CARD, WHOLE_HAND
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.lookups.dealer import NATURAL, VALUE_INDEX
from tables.simulator.lookups.situations import Cards, Situation, Situations
from tables.simulator.plan import BET


class HandLookup(NamedTuple):
    """Arrays by situation, unless noted. The first six are the transitions of `Situations`."""

    after_card: NDArray[np.uint16]
    after_double: NDArray[np.uint16]
    after_surrender: NDArray[np.uint16]
    split_keeps: NDArray[np.uint16]
    split_adds: NDArray[np.uint16]
    as_pair: NDArray[np.uint16]
    may_split: NDArray[np.bool_]  # by the hands in the box, and the two cards
    lies_face_down: NDArray[np.bool_]
    needs: NDArray[np.uint8]  # how much of the dealer's hand decides it
    net: NDArray[np.int32]  # cents won, by situation and the dealer's result
    bonus_units: NDArray[np.int32]  # the stake of a hand that `three_card_bonus` pays in place of `net`
    three_card_bonus: NDArray[np.int32]  # by the cards: cents on one unit


def hand_lookup(situations: Situations) -> HandLookup:
    rules, hands = situations.rules, situations.all

    def steps(taken: Mapping[int, int]) -> NDArray[np.uint16]:
        return np.array([taken.get(number, number) for number in range(len(hands))], np.uint16)

    after_card = np.array([situations.after_card.get(number, [0] * 10) for number in range(len(hands))], np.uint16)
    nets = [_nets(rules, hand, cards) for hand, cards in zip(hands, situations.examples, strict=True)]
    bonus_units = [(hand.own + hand.free) // BET * _is_paid_by_its_cards(rules, hand) for hand in hands]
    shown = [hand.after_split or hand.doubled or hand.status in ("natural", "bust", "surrendered") for hand in hands]
    return HandLookup(
        after_card=after_card.take(VALUE_INDEX, axis=1),
        after_double=steps(situations.after_double),
        after_surrender=steps(situations.after_surrender),
        split_keeps=steps(situations.split_keeps),
        split_adds=steps(situations.split_adds),
        as_pair=steps(situations.as_pair),
        may_split=_may_split(rules),
        lies_face_down=~np.array(shown) & rules.face_down,
        needs=np.array([_needs(rules, hand) for hand in hands], np.uint8),
        net=np.array(nets, np.int32),
        bonus_units=np.array(bonus_units, np.int32),
        three_card_bonus=_three_card_bonus(rules),
    )


def _may_split(rules: BlackjackRules) -> NDArray[np.bool_]:
    allowed = np.zeros((rules.max_hands + 1, len(DECK), len(DECK)), np.bool_)
    for first, second in np.argwhere(VALUE_INDEX[:, None] == VALUE_INDEX):
        for held in range(1, rules.max_hands):
            allowed[held, first, second] = not rules.forbids_split((DECK[first], DECK[second]), held)
    return allowed


def _needs(rules: BlackjackRules, hand: Situation) -> int:
    if hand.status in ("bust", "surrendered") or rules.wins_outright(hand.total, hand.size):
        return UP_CARD
    return TWO_CARDS if hand.status == "natural" else WHOLE_HAND


def _is_paid_by_its_cards(rules: BlackjackRules, hand: Situation) -> bool:
    return hand.size == 3 and not hand.doubled and rules.wins_outright(hand.total, hand.size)


def _outright_win(rules: BlackjackRules, cards: Cards, stake: int) -> int:
    _, (wins, per) = rules.bonus(cards) or (None, (1, 1))
    return stake * wins // per


def _three_card_bonus(rules: BlackjackRules) -> NDArray[np.int32]:
    bonus = np.zeros((len(DECK),) * 3, np.int32)
    if winning := {total for total in range(22) if rules.wins_outright(total, 3)}:
        for cards in combinations_with_replacement(DECK, 3):
            if count(cards)[0] in winning:
                wins = _outright_win(rules, cards, BET)
                for order in permutations(map(DECK.index, cards)):
                    bonus[order] = wins
    return bonus


def _nets(rules: BlackjackRules, hand: Situation, cards: Cards) -> list[int]:
    """Return what a hand that ends in this situation wins, by the dealer's result."""
    stake, results = hand.own + hand.free, NATURAL + 1
    if hand.status == "natural":
        alone, met = (rules.natural_wins(against_natural=each) for each in (False, True))
        return [hand.own * wins // per for wins, per in [alone] * NATURAL + [met]]
    if hand.status == "bust":
        return [-hand.own] * results
    if hand.status == "surrendered":
        return [hand.own // 2 - hand.own] * results
    if _is_paid_by_its_cards(rules, hand):
        return [0] * results
    if rules.wins_outright(hand.total, hand.size):
        return [stake if hand.doubled else _outright_win(rules, cards, stake)] * results
    compared = [rules.total_wins(hand.total, dealer_total) for dealer_total in range(NATURAL)]
    return [bets * (stake if bets > 0 else hand.own) for bets in [*compared, -1]]
