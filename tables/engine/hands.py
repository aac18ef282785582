"""What variants do to a hand: deal to it, turn it up, split it, end it, pay it. A `seat` of None is the dealer."""

from typing import Any

from blackjack_api.values.events import HandStatus, Outcome
from tables.engine.shoe import draw
from tables.engine.state import Hand, Seat, Wager
from tables.engine.variant import GameStep


def deal_card(game: GameStep[Any], seat: Seat | None, index: int = 0, face_down: bool = False) -> list[str]:
    """Deal one card to a hand, and return all its cards."""
    hand = game.state.hand_at(seat, index)
    card, shoe_number, position = draw(game, face_down)
    if face_down:
        hand.hidden += (len(hand.cards),)
    hand.cards.append(card)
    game.note_card(seat, index, shoe_number, position)
    return hand.cards


def turn_up(game: GameStep[Any], seat: Seat | None, index: int = 0) -> None:
    hand = game.state.hand_at(seat, index)
    if hand.hidden:
        hand.hidden = ()
        game.note_reveal(seat, index)


def update_hand(game: GameStep[Any], seat: Seat, index: int, status: HandStatus, more_bet: int = 0) -> None:
    hand = game.state.hand_at(seat, index)
    hand.status = status
    hand.bet += more_bet
    game.note_hand(seat, index)


def split(game: GameStep[Any], seat: Seat, index: int, new_bet: int, free: int = 0) -> None:
    """Turn a pair into two hands of one card each. The second gets `new_bet`, and `free` of the house's money."""
    turn_up(game, seat, index)
    pair = seat.hands[index]
    seat.hands[index : index + 1] = [
        Hand(bet=own, free=house, cards=[card], box=pair.box, from_split=True)
        for own, house, card in zip((pair.bet, new_bet), (pair.free, free), pair.cards, strict=True)
    ]
    game.note_split(seat, index)


def bust(game: GameStep[Any], seat: Seat, index: int) -> None:
    turn_up(game, seat, index)
    update_hand(game, seat, index, "bust")
    pay_hand(game, seat, index, "lose", -seat.hands[index].bet)


def pay_hand(game: GameStep[Any], seat: Seat, index: int, outcome: Outcome, net: int) -> None:
    pay(game, seat, index, seat.hands[index], outcome, net)


def pay(
    game: GameStep[Any], seat: Seat, index: int, wager: Wager, outcome: Outcome, net: int, line: str | None = None
) -> None:
    """Settle a wager for a gain or loss of `net`. A void round may settle it again; then only the difference moves."""
    net = game.state.round_down(net)
    if is_first := wager.net is None:
        seat.bet -= wager.bet
        seat.stake += wager.bet
    gain = net - (wager.net or 0)
    seat.stake += gain
    if dealer := game.state.dealer_seat:
        dealer.stake -= gain
    wager.outcome, wager.net, wager.line = outcome, net, line
    game.note_payment(seat, index, wager, gain, is_reversal=not is_first)
