"""The one place that decides whether a move is legal. It also yields what a player is offered."""

from typing import Any

from blackjack_api.core.money import format_money
from blackjack_api.core.refusal import Refusal, invalid_field
from tables.engine import betting
from tables.engine.shapes import Offer
from tables.engine.state import Seat, State
from tables.engine.variant import Move, Variant


def _obstacle(variant: Variant[Any], state: State[Any], seat: Seat, move: Move) -> tuple[str, str] | None:
    """A refusal's code and detail. No exception is built here, since every view asks about every move."""
    if seat.number not in state.awaited:
        if not state.in_round:
            return "not_your_turn", "No round is running. Place a bet to start one."
        return "not_your_turn", f"The table is waiting for seat {', '.join(map(str, state.awaited))}."
    if move.action not in variant.moves:
        return "illegal_move", f"There is no {move.action} in {variant.name}."
    if reason := variant.forbids(state, seat, move.action):
        return "illegal_move", reason
    if variant.moves[move.action].needs == "amount" and move.amount > (most := variant.amount_limit(state, seat)):
        return "invalid", f"The most for one {move.action} is {format_money(most)}."
    if variant.cost(state, seat, move) > seat.stake:
        return "insufficient_funds", ""
    return None


def require_legal(variant: Variant[Any], state: State[Any], seat: Seat, move: Move) -> None:
    match _obstacle(variant, state, seat, move):
        case ("invalid", detail):
            raise invalid_field("amount", detail)
        case ("insufficient_funds", _):
            raise betting.short_of(state, seat, variant.cost(state, seat, move))
        case (code, detail):
            raise Refusal(code, detail)


def legal_actions(variant: Variant[Any], state: State[Any], seat: Seat) -> list[str]:
    if seat.number not in state.awaited:
        return []
    return [action for action in variant.moves if _obstacle(variant, state, seat, Move(action)) is None]


def acting_seat(variant: Variant[Any], state: State[Any], seats: list[Seat]) -> Seat:
    """Of the seats that one caller moves for, the one awaited next."""
    if len(seats) == 1:
        return seats[0]
    awaited = (seat for seat in seats if seat.number in state.awaited or betting.largest_bet(variant, state, seat))
    return next(awaited, None) or next((seat for seat in seats if seat is not state.dealer_seat), seats[0])


def offer_to(variant: Variant[Any], state: State[Any], player: int) -> Offer:
    if not (seats := state.seats_of(player)):
        return Offer(None, [], format_money(0))
    seat = acting_seat(variant, state, seats)
    if state.in_round:
        actions = legal_actions(variant, state, seat)
        names_amount = any(variant.moves[action].needs == "amount" for action in actions)
        most = min(variant.amount_limit(state, seat), seat.stake) if names_amount else 0
    else:
        most = betting.largest_bet(variant, state, seat)
        actions = ["bet"] if most else []
    return Offer(seat.number, actions, format_money(most))
