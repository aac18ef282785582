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
    wins = is_two_card_21(game.state.dealer_hand.cards)
    for seat in game.state.seats:
        if seat.insurance and seat.insurance_net is None:
            hands.pay_insurance(game, seat, 2 * seat.insurance if wins else -seat.insurance)


def settle(game: Game[BlackjackRules]) -> None:
    state = game.state
    rounds.turn_up_all(game)
    _play_dealer(game)
    settle_insurance(game)
    for seat in state.seats:
        for index, hand in enumerate(seat.hands):
            if hand.outcome is None:
                hands.pay_hand(game, seat, index, *_result(state.rules, hand, state.dealer_hand.cards))
    rounds.finish_round(game)


def _play_dealer(game: Game[BlackjackRules]) -> None:
    state, rules = game.state, game.state.rules
    open_hands = [
        hand for seat in state.seats for hand in seat.hands if hand.outcome is None and not is_charlie(rules, hand)
    ]
    if not rules.hole_card and (open_hands or any(seat.insurance for seat in state.seats)):
        hands.deal_card(game, None)
    if any(hand.status == "stood" for hand in open_hands):
        while _dealer_draws(rules, state.dealer_hand.cards):
            hands.deal_card(game, None)


def _dealer_draws(rules: BlackjackRules, cards: list[str]) -> bool:
    total, soft = count(cards)
    return total < 17 or (total == 17 and soft and rules.dealer_hits_soft_17)


def _result(rules: BlackjackRules, hand: Hand, dealer_cards: list[str]) -> tuple[Outcome, int]:
    dealer_natural = is_two_card_21(dealer_cards)
    if hand.status == "blackjack":
        wins, per = PAYOUTS[rules.blackjack_pays]
        return ("push", 0) if dealer_natural else ("blackjack", hand.bet * wins // per)
    total, dealer_total = count(hand.cards)[0], count(dealer_cards)[0]
    if is_charlie(rules, hand) or dealer_total > 21 or total > dealer_total:
        return "win", hand.bet
    if dealer_natural or total < dealer_total:
        return "lose", -hand.bet
    return "push", 0
