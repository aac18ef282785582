"""Precomputes arrays for the compiled loop: how each card or move changes a player's hand, and what the hand wins."""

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
    """The first six arrays are the transitions that `Situations` explains: [situation] -> the next situation."""

    after_card: NDArray[np.uint16]  # with the card as a second axis
    after_double: NDArray[np.uint16]
    after_surrender: NDArray[np.uint16]
    first_split_hand: NDArray[np.uint16]
    second_split_hand: NDArray[np.uint16]
    as_pair: NDArray[np.uint16]
    may_split: NDArray[np.bool_]  # [hands in the box, first card, second card] -> whether a split is allowed
    lies_face_down: NDArray[np.bool_]  # [situation] -> whether the hand's first two cards are hidden
    dealer_cards_needed: NDArray[np.uint8]  # [situation] -> UP_CARD, TWO_CARDS or WHOLE_HAND, to settle the hand
    net: NDArray[np.int32]  # [situation, dealer's result] -> cents won
    bonus_units: NDArray[np.int32]  # [situation] -> units staked if `three_card_bonus` replaces `net`, or else 0
    three_card_bonus: NDArray[np.int32]  # [card, card, card] -> cents won on one unit


def hand_lookup(situations: Situations) -> HandLookup:
    rules, hands = situations.rules, situations.all

    def as_array(transitions: Mapping[int, int]) -> NDArray[np.uint16]:
        return np.array([transitions.get(number, number) for number in range(len(hands))], np.uint16)

    after_card = np.array([situations.after_card.get(number, [0] * 10) for number in range(len(hands))], np.uint16)
    nets = [_nets(rules, hand, cards) for hand, cards in zip(hands, situations.examples, strict=True)]
    bonus_units = [(hand.player_stake + hand.house_stake) // BET * _has_three_card_bonus(rules, hand) for hand in hands]
    face_up = [hand.after_split or hand.doubled or hand.status in ("natural", "bust", "surrendered") for hand in hands]
    return HandLookup(
        after_card=after_card.take(VALUE_INDEX, axis=1),
        after_double=as_array(situations.after_double),
        after_surrender=as_array(situations.after_surrender),
        first_split_hand=as_array(situations.first_split_hand),
        second_split_hand=as_array(situations.second_split_hand),
        as_pair=as_array(situations.as_pair),
        may_split=_may_split(rules),
        lies_face_down=~np.array(face_up) & rules.face_down,
        dealer_cards_needed=np.array([_dealer_cards_needed(rules, hand) for hand in hands], np.uint8),
        net=np.array(nets, np.int32),
        bonus_units=np.array(bonus_units, np.int32),
        three_card_bonus=_three_card_bonus(rules),
    )


def _may_split(rules: BlackjackRules) -> NDArray[np.bool_]:
    allowed = np.zeros((rules.max_hands + 1, len(DECK), len(DECK)), np.bool_)
    for first, second in np.argwhere(VALUE_INDEX[:, None] == VALUE_INDEX):
        for hands_in_box in range(1, rules.max_hands):
            allowed[hands_in_box, first, second] = not rules.forbids_split((DECK[first], DECK[second]), hands_in_box)
    return allowed


def _dealer_cards_needed(rules: BlackjackRules, hand: Situation) -> int:
    if hand.status in ("bust", "surrendered") or rules.wins_outright(hand.total, hand.size):
        return UP_CARD
    return TWO_CARDS if hand.status == "natural" else WHOLE_HAND


def _has_three_card_bonus(rules: BlackjackRules, hand: Situation) -> bool:
    return hand.status == "stood" and hand.size == 3 and not hand.doubled and rules.wins_outright(hand.total, hand.size)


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
    """Return one row of `HandLookup.net`: [dealer's result] -> cents won by a hand that ends in this situation."""
    stake, result_count = hand.player_stake + hand.house_stake, NATURAL + 1
    if hand.status == "natural":
        usual, against_natural = (rules.natural_wins(against_natural=each) for each in (False, True))
        return [hand.player_stake * wins // per for wins, per in [usual] * NATURAL + [against_natural]]
    if hand.status == "bust":
        return [-hand.player_stake] * result_count
    if hand.status == "surrendered":
        return [hand.player_stake // 2 - hand.player_stake] * result_count
    if _has_three_card_bonus(rules, hand):
        return [0] * result_count
    if rules.wins_outright(hand.total, hand.size):
        return [stake if hand.doubled else _outright_win(rules, cards, stake)] * result_count
    compared = [rules.total_wins(hand.total, dealer_total) for dealer_total in range(NATURAL)]
    return [bets * (stake if bets > 0 else hand.player_stake) for bets in [*compared, -1]]
