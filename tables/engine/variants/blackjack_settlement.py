"""The end of a round of blackjack: the dealer's cards, and what each hand wins."""

from tables.engine import hands, rounds
from tables.engine.cards import count, is_two_card_21
from tables.engine.game import Game
from tables.engine.shapes import Outcome
from tables.engine.state import Hand
from tables.engine.variants.blackjack_rules import PAYOUTS, BlackjackRules


def is_charlie(rules: BlackjackRules, hand: Hand) -> bool:
    return len(hand.cards) == rules.charlie


def settle_insurance(game: Game[BlackjackRules]) -> None:
    for seat in game.state.seats:
        if seat.insurance and seat.insurance_net is None:
            wins = is_two_card_21(game.state.dealer_hand.cards)
            hands.pay_insurance(game, seat, 2 * seat.insurance if wins else -seat.insurance)


def settle(game: Game[BlackjackRules]) -> None:
    state = game.state
    if state.rules.face_down:
        rounds.turn_up_all(game)
    else:
        hands.turn_up(game, None)
    dealer_total = _play_dealer(game)
    dealer_natural = dealer_total == 21 and len(state.dealer_hand.cards) == 2
    if state.rules.insurance:
        settle_insurance(game)
    for seat in state.seats:
        for index, hand in enumerate(seat.hands):
            if hand.outcome is None:
                outcome, net = _result(state.rules, hand, dealer_total, dealer_natural)
                hands.pay_hand(game, seat, index, outcome, net)
    rounds.finish_round(game)


def _play_dealer(game: Game[BlackjackRules]) -> int:
    """Deal the dealer's cards as far as any bet depends on them, and return their total."""
    state, rules = game.state, game.state.rules
    open_statuses = set()
    for seat in state.seats:
        for hand in seat.hands:
            if hand.outcome is None and not is_charlie(rules, hand):
                open_statuses.add(hand.status)
    if not rules.hole_card and (open_statuses or any(seat.insurance for seat in state.seats)):
        hands.deal_card(game, None)
    cards = state.dealer_hand.cards
    total, soft = count(cards)
    if "stood" in open_statuses:
        while total < 17 or (total == 17 and soft and rules.dealer_hits_soft_17):
            total, soft = count(hands.deal_card(game, None))
    return total


def _result(rules: BlackjackRules, hand: Hand, dealer_total: int, dealer_natural: bool) -> tuple[Outcome, int]:
    if hand.status == "blackjack":
        wins, per = PAYOUTS[rules.blackjack_pays]
        return ("push", 0) if dealer_natural else ("blackjack", hand.bet * wins // per)
    total = count(hand.cards)[0]
    if is_charlie(rules, hand) or dealer_total > 21 or total > dealer_total:
        return "win", hand.bet
    if dealer_natural or total < dealer_total:
        return "lose", -hand.bet
    return "push", 0
