"""What variants do to a hand: deal to it, turn it up, end it, pay it. A `seat` of None is the dealer."""

from typing import Any

from blackjack_api.core.money import format_money
from tables.engine import events
from tables.engine.cards import count
from tables.engine.facts import Payment, outcome_by_sign
from tables.engine.game import NOBODY, Game
from tables.engine.shapes import HandStatus, Outcome
from tables.engine.shoe import draw
from tables.engine.state import DEALER, Seat


def deal_card(game: Game[Any], seat: Seat | None, index: int = 0, face_down: bool = False) -> list[str]:
    """Deal one card, and return all that the hand then holds."""
    # `State.hand_at`, written out: no line of the engine runs more often.
    hand = seat.hands[index] if seat and seat.number != DEALER else game.state.dealer
    assert hand is not None
    card, shoe_number, position = draw(game)
    if face_down:
        hand.hidden += (len(hand.cards),)
    hand.cards.append(card)
    if game.recording:
        _announce_card(game, seat, index, shoe_number, position)
    return hand.cards


def _announce_card(
    game: Game[Any], seat: Seat | None, index: int, shoe_number: int | None, position: int | None
) -> None:
    hand = game.state.hand_at(seat, index)
    card, (total, soft) = hand.cards[-1], count(hand.cards)
    number, shoe = seat.number if seat else DEALER, game.state.shoe
    event = events.CardDealt(number, index, card, total, soft, shoe_number, position, shoe.size - shoe.position)
    if not hand.hidden:
        game.emit(event)
        return
    if len(hand.cards) - 1 in hand.hidden:
        event.card = None
    # The dealer's total counts the cards on show; a player's is all or nothing.
    event.total, event.soft = (None, None) if seat else count(filter(None, hand.visible_cards()))
    game.emit(event, {seat.player if seat else NOBODY: {"card": card, "total": total, "soft": soft}})


def turn_up(game: Game[Any], seat: Seat | None, index: int = 0) -> None:
    hand = game.state.hand_at(seat, index)
    if hand.hidden:
        hand.hidden = ()
        if game.recording:
            game.emit(events.Revealed(seat.number if seat else DEALER, index, list(hand.cards), *count(hand.cards)))


def update_hand(game: Game[Any], seat: Seat, index: int, status: HandStatus, more_bet: int = 0) -> None:
    hand = game.state.hand_at(seat, index)
    hand.status = status
    hand.bet += more_bet
    if game.recording and seat.number != DEALER:
        game.emit(events.HandChanged(seat.number, index, status, format_money(hand.bet)))


def bust(game: Game[Any], seat: Seat, index: int) -> None:
    turn_up(game, seat, index)
    update_hand(game, seat, index, "bust")
    pay_hand(game, seat, index, "lose", -seat.hands[index].bet)


def pay_hand(game: Game[Any], seat: Seat, index: int, outcome: Outcome, net: int) -> None:
    hand = seat.hands[index]
    _pay(game, seat, index, hand.bet, outcome, net, hand.net)
    hand.outcome, hand.net = outcome, net


def pay_insurance(game: Game[Any], seat: Seat, net: int, *, void: bool = False) -> None:
    _pay(game, seat, None, seat.insurance or 0, "void" if void else outcome_by_sign(net), net, seat.insurance_net)
    seat.insurance_net = net


def _pay(
    game: Game[Any], seat: Seat, index: int | None, bet: int, outcome: Outcome, net: int, paid_before: int | None
) -> None:
    """Settle a bet. Only a void settles one a second time, and then only the difference moves."""
    state, dealer = game.state, game.state.dealer_seat
    if paid_before is None:
        seat.bet -= bet
        seat.stake += bet
    gain = net - (paid_before or 0)
    seat.stake += gain
    if dealer:
        dealer.stake -= gain
    if not game.recording:
        return
    if gain and not state.practice:
        game.payments.append(
            Payment(
                player=seat.player,
                dealer=dealer.player if dealer else None,
                amount=gain,
                kind="insurance" if index is None else "hand",
                round=state.round,
                seat=seat.number,
                index=index or 0,
                reversal=paid_before is not None,
            )
        )
    amounts = format_money(net), format_money(seat.stake), format_money(seat.bet)
    game.emit(events.Paid(seat.number, index, outcome, *amounts, format_money(dealer.stake) if dealer else None))
