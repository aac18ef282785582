"""Pontoon: a player deals from a stake of their own, and the others may raise their bets to buy cards."""

from decimal import Decimal
from typing import Annotated

from tables.engine import hands, rounds
from tables.engine.cards import VALUE, count, is_two_card_21
from tables.engine.rules import TableRules, rule
from tables.engine.state import DEALER, Seat, State
from tables.engine.variant import GameStep, Move, MoveSpec, Variant

SECOND_CARD = "second_card"
PLAYING = "playing"
DEALERS_TURN = "dealer"

TRICK_CARDS = 5  # a hand of this many cards that has not bust is a five-card trick
BONUS_PAYS = 2
# A hand's strength is its total, or one of these.
BUST, FIVE_CARD_TRICK, BLACKJACK = 0, 22, 23


class PontoonRules(TableRules, frozen=True, kw_only=True):
    """The rules of a Pontoon table."""

    decks: Annotated[int, rule("Shoe", "Pontoon is played with one deck.", 1, 1)] = 1
    penetration: Annotated[float, rule("Shoe", "The deck is shuffled for every game.", 0, 0)] = 0.0
    buy_limit: Annotated[
        float,
        rule(
            "Seats and bets", "The most for one buy, as a share of the opening bet. Above 0.5 the dealer loses.", 0, 1
        ),
    ] = 0.5

    def fixed(self) -> dict[str, object]:
        return {"drop_in": False}


PontoonStep = GameStep[PontoonRules]
PontoonState = State[PontoonRules]


class Pontoon(Variant[PontoonRules]):
    name = "pontoon"
    description = "Buy, draw or sit. One of you deals."
    motto = "BlackJack and five-card trick pay 2 to 1 · Dealer wins ties"
    notes = (
        "One player deals, and pays the others from their own stake. Every card lies face up.",
        "Buy adds to your bet and takes a card. Draw takes a card for nothing, and Sit takes no more.",
        "A BlackJack is an ace with a ten-value card. It beats a five-card trick, which beats any total.",
        "A win pays 1 to 1, and a BlackJack or a trick 2 to 1. The dealer wins ties.",
    )
    rules_type = PontoonRules
    player_deals = True
    phases = (SECOND_CARD, PLAYING, DEALERS_TURN)
    moves = {
        "hit": MoveSpec("Draw a card", title="Draw"),
        "stand": MoveSpec("Take no more cards", title="Sit"),
        "buy": MoveSpec("Raise the bet and get a card (Pontoon)", needs="amount"),
    }

    def deal(self, game: PontoonStep) -> None:
        for seat in game.state.seats:
            if seat.hands:
                hands.deal_card(game, seat)
        hands.deal_card(game, None)
        _next_turn(game)

    def forbids(self, state: PontoonState, seat: Seat, action: str) -> str | None:
        cards = state.hand_at(seat, 0).cards
        if action == "stand" and len(cards) == 1:
            return "needs_second_card"
        if action != "buy":
            return None
        if seat.number == DEALER:
            return "dealer_cannot_buy"
        if len(cards) >= TRICK_CARDS:
            return "buy_after_fifth_card"
        if len(cards) == TRICK_CARDS - 1 and sum(VALUE[card] for card in cards) <= 11:
            return "fifth_card_cannot_bust"
        return None if self.amount_limit(state, seat) else "bet_too_small_to_buy"

    def amount_limit(self, state: PontoonState, seat: Seat) -> int:
        return _largest_buy(state.rules, seat.opening_bet)

    def cost(self, state: PontoonState, seat: Seat, move: Move) -> int:
        return move.amount if move.action == "buy" else 0

    def exposure(self, rules: PontoonRules, opening_bet: int) -> int:
        return BONUS_PAYS * (opening_bet + (TRICK_CARDS - 1) * _largest_buy(rules, opening_bet))

    def play(self, game: PontoonStep, seat: Seat, move: Move, cost: int) -> None:
        if move.action == "stand":
            hands.update_hand(game, seat, 0, "stood")
        else:
            _draw(game, seat, cost)
        _next_turn(game)

    def play_for(self, game: PontoonStep, seat: Seat) -> None:
        hand = game.state.hand_at(seat, 0)
        if game.state.phase == DEALERS_TURN:
            while count(hand.cards)[0] < 17:
                _draw(game, seat)
        if hand.status == "playing":
            self.play(game, seat, Move("hit" if len(hand.cards) == 1 else "stand"), cost=0)
        else:
            _next_turn(game)


def _largest_buy(rules: PontoonRules, opening_bet: int) -> int:
    return int(opening_bet * Decimal(str(rules.buy_limit)))


def _draw(game: PontoonStep, seat: Seat, paid: int = 0) -> None:
    cards = hands.deal_card(game, seat)
    total, _ = count(cards)
    if len(cards) == 2:
        hands.update_hand(game, seat, 0, "blackjack" if total == 21 else "waiting", more_bet=paid)
    elif paid:
        hands.update_hand(game, seat, 0, "playing", more_bet=paid)
    if total > 21 and seat.number == DEALER:
        hands.update_hand(game, seat, 0, "bust")
    elif total > 21:
        hands.bust(game, seat, 0)


def _next_turn(game: PontoonStep) -> None:
    state = game.state
    dealer = state.seat(DEALER)
    players = [seat for seat in state.seats if seat.hands]
    for seat in (*players, dealer):
        if len(state.hand_at(seat, 0).cards) == 1:
            game.give_turn(SECOND_CARD, seat)
            return
    if state.dealer_hand.status in ("waiting", "playing"):
        for seat in players:
            if seat.hands[0].status in ("waiting", "playing"):
                game.give_turn(PLAYING, seat)
                return
        if any(seat.hands[0].status != "bust" for seat in players):
            game.give_turn(DEALERS_TURN, dealer)
            return
        hands.update_hand(game, dealer, 0, "stood")
    _settle(game, players)


def _strength(cards: list[str]) -> int:
    total = count(cards)[0]
    if total > 21:
        return BUST
    if is_two_card_21(cards):
        return BLACKJACK
    return FIVE_CARD_TRICK if len(cards) >= TRICK_CARDS else total


def _settle(game: PontoonStep, players: list[Seat]) -> None:
    rounds.stand_open_hands(game)
    to_beat = _strength(game.state.dealer_hand.cards)
    for seat in players:
        hand = seat.hands[0]
        strength = _strength(hand.cards)
        if strength > to_beat:
            pays = BONUS_PAYS if strength >= FIVE_CARD_TRICK else 1
            hands.pay_hand(game, seat, 0, "blackjack" if strength == BLACKJACK else "win", pays * hand.bet)
        elif strength != BUST:
            hands.pay_hand(game, seat, 0, "lose", -hand.bet)
    rounds.finish_round(game)
