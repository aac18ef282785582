"""Insurance: when the dealer shows an ace, a bet of half the opening bets, at 2:1, that the dealer has a natural."""

from typing import Any

from blackjack_api.values import events
from blackjack_api.values.money import format_money
from tables.engine import hands
from tables.engine.cards import VALUE, is_two_card_21
from tables.engine.state import Seat, State, Wager
from tables.engine.variant import GameStep

INSURANCE = "insurance"  # the wager, the move that takes or declines it, and the phase in which it is offered


def price(state: State[Any], seat: Seat) -> int:
    return state.round_down(seat.boxes * seat.opening_bet // 2)


def _can_pay(state: State[Any], seat: Seat) -> bool:
    least = min(price(state, seat), state.unit) if state.rules.for_less else price(state, seat)
    return 0 < least <= state.funds(seat)


def offer(game: GameStep[Any], seats: list[Seat]) -> bool:
    """Offer insurance to all who can pay, if the dealer shows an ace. Return whether anyone was asked."""
    shows_an_ace = VALUE[game.state.dealer_hand.cards[0]] == 1
    if asked := [seat for seat in seats if shows_an_ace and _can_pay(game.state, seat)]:
        game.give_shared_turn(INSURANCE, asked)
    return bool(asked)


def record_choice(game: GameStep[Any], seat: Seat, amount: int) -> None:
    seat.side_bets.append(Wager(kind="insurance", bet=amount))
    game.emit(events.Insured(seat.number, format_money(amount)))
    game.state.awaited.remove(seat.number)


def settle(game: GameStep[Any]) -> None:
    for seat in game.state.seats:
        for wager in seat.side_bets:
            if wager.kind == INSURANCE and wager.is_open:
                wins = is_two_card_21(game.state.dealer_hand.cards)
                hands.pay(game, seat, 0, wager, "win" if wins else "lose", 2 * wager.bet if wins else -wager.bet)
