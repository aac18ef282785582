"""The one check of a move, which decides both whether it is allowed and whether it is offered."""

from functools import cache
from typing import Any

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import MoveOption
from blackjack_api.values.money import format_money
from blackjack_api.values.reasons import MESSAGES, param_names
from tables.engine import betting
from tables.engine.state import Seat, State
from tables.engine.variant import Move, Variant

_move = cache(Move)
_KNOWN_OBSTACLES = MESSAGES["illegal_move"]


def _obstacle(variant: Variant[Any], state: State[Any], seat: Seat, move: Move) -> ServiceError | str | None:
    """Return why an awaited seat cannot make a move, or None. A string is whatever `Variant.forbids` returned."""
    if reason := variant.forbids(state, seat, move.action):
        return reason
    if move.amount and move.amount > (most := variant.max_amount(state, seat, move.action)):
        if not most and variant.moves[move.action].for_less:
            return ServiceError("move_takes_no_amount", field="amount", action=move.action)
        return ServiceError("amount_above_max", field="amount", action=move.action, max=format_money(most))
    cost = variant.cost(state, seat, move)
    return betting.insufficient_funds(state, seat, cost) if cost > state.funds(seat) else None


def require_legal(variant: Variant[Any], state: State[Any], seat: Seat, move: Move) -> None:
    betting.require_whole(state, "amount", move.amount)
    if not state.in_round:
        raise ServiceError("no_round")
    if seat.number not in state.awaited:
        raise ServiceError("other_turn", seats=", ".join(map(str, state.awaited)))
    if move.action not in variant.moves:
        raise ServiceError("unknown_move", action=move.action, variant=variant.name)
    match _obstacle(variant, state, seat, move):
        case ServiceError() as error:
            raise error
        case str(reason) if reason in _KNOWN_OBSTACLES:  # its params, if any, are names of rules
            raise ServiceError(reason, **{name: getattr(state.rules, name) for name in param_names(reason)})
        case str(message):
            raise ServiceError("move_not_allowed", message=message)


def _cheapest(variant: Variant[Any], state: State[Any], seat: Seat, action: str) -> Move:
    """Return the cheapest way to make a move, which tells whether it can be made at all."""
    takes_amount = variant.moves[action].needs == "amount" or variant.max_amount(state, seat, action)
    return _move(action, state.unit if takes_amount else 0)


def legal_actions(variant: Variant[Any], state: State[Any], seat: Seat) -> list[str]:
    moves = variant.moves if seat.number in state.awaited else ()
    return [action for action in moves if not _obstacle(variant, state, seat, _cheapest(variant, state, seat, action))]


def move_options(variant: Variant[Any], state: State[Any], seat: Seat) -> list[MoveOption]:
    """Describe each move of the game for a seat, if it is awaited."""
    options = []
    for action in variant.moves if seat.number in state.awaited else ():
        obstacle = _obstacle(variant, state, seat, _cheapest(variant, state, seat, action))
        if isinstance(obstacle, ServiceError):
            obstacle = obstacle.reason
        elif obstacle and obstacle not in _KNOWN_OBSTACLES:
            obstacle = "move_not_allowed"
        cost = variant.cost(state, seat, Move(action, variant.max_amount(state, seat, action), take=True))
        is_free = not obstacle and variant.is_free(state, seat, action)
        options.append(MoveOption(action, not obstacle, format_money(cost), is_free, obstacle or None))
    return options
