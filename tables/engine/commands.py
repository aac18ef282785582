"""What a player can ask of a table. One check decides both whether a move is legal and whether it is offered."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.events import Offer
from blackjack_api.values.money import format_money
from tables.engine import betting, privacy, seating
from tables.engine.flow import advance
from tables.engine.state import DEALER, QueueEntry, Seat, SeatBet, State
from tables.engine.variant import GameStep, Move, Variant

MAX_TOP_UPS = 20  # of one seat, from one deal to the next
MAX_TAKE_BACKS = 20  # likewise
MAX_EVENTS = 5000  # in a round, before it takes nothing but play; its record has them all
LATE_MOVE_MS = 2000  # after a time-out, a move that names no turn is taken for a late answer to that turn

_move = cache(Move)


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
    if move.amount and move.amount > (most := variant.max_amount(state, seat, move.action)):
        if not most and variant.moves[move.action].for_less:
            return "invalid", f"At this table, {move.action} takes no amount. That needs the rule for_less."
        return "invalid", f"The most for one {move.action} is {format_money(most)}."
    if variant.cost(state, seat, move) > state.funds(seat):
        return "insufficient_funds", ""
    return None


def require_legal(variant: Variant[Any], state: State[Any], seat: Seat, move: Move) -> None:
    match _obstacle(variant, state, seat, move):
        case ("invalid", detail):
            raise invalid_field("amount", detail)
        case ("insufficient_funds", _):
            raise betting.short_of(state, seat, variant.cost(state, seat, move))
        case (code, detail):
            raise ServiceError(code, detail)


def _least(variant: Variant[Any], state: State[Any], seat: Seat, action: str) -> Move:
    """The cheapest way to make a move, which tells whether it can be made at all."""
    takes_amount = variant.moves[action].needs == "amount" or variant.max_amount(state, seat, action)
    return _move(action, 1 if takes_amount else 0)


def legal_actions(variant: Variant[Any], state: State[Any], seat: Seat) -> list[str]:
    if seat.number not in state.awaited:
        return []
    return [
        action for action in variant.moves if not _obstacle(variant, state, seat, _least(variant, state, seat, action))
    ]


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
        most = min(max((variant.max_amount(state, seat, action) for action in actions), default=0), state.funds(seat))
    else:
        most = betting.largest_bet(variant, state, seat)
        actions = ["bet"] if most else []
    return Offer(seat.number, actions, format_money(most))


def _own_seats(game: GameStep[Any], player: int, number: int | None = None) -> list[Seat]:
    state = game.state
    if not (seats := state.seats_of(player)):
        hint = (
            "You are still in the queue."
            if state.queue_entry(player)
            else f"POST /api/v1/tables/{state.id}/join first."
        )
        raise ServiceError("not_seated", f"You have no seat at this table. {hint}")
    if number is not None and not (seats := [seat for seat in seats if seat.number == number]):
        raise invalid_field("seat", f"Seat {number} is not one that you move for.")
    return seats


def _own_seat(game: GameStep[Any], player: int, number: int | None) -> Seat:
    return acting_seat(game.variant, game.state, _own_seats(game, player, number))


def set_client_seed(game: GameStep[Any], player: int, client_seed: str) -> None:
    for seat in _own_seats(game, player):
        seat.client_seed = client_seed


def require_room_in_round(state: State[Any]) -> None:
    if state.version - state.first_event >= MAX_EVENTS and (state.in_round or betting.has_bets(state)):
        raise ServiceError("limit_reached", f"This round has had {MAX_EVENTS} events. Try again when it is over.")


def join(game: GameStep[Any], entry: QueueEntry, seat: int | None = None, invite: str | None = None) -> None:
    state = game.state
    if entry.app != state.app:
        raise ServiceError(
            "forbidden", "An app's players and chips meet no others, and this table is of another world."
        )
    betting.require_open(state)
    if seats := state.seats_of(entry.player):
        until = ", until the round that you left is over" if seats[0].leaving else ""
        raise ServiceError("already_seated", f"You already have seat {seats[0].number} at this table{until}.")
    if state.queue_entry(entry.player):
        raise ServiceError("already_seated", "You are already in this table's queue.")
    if state.hot_seat:
        raise ServiceError("table_closed", "A hot-seat table takes no joins: its owner moves for every seat.")
    privacy.require_invited(state, entry.player, invite)
    require_room_in_round(state)
    seating.admit(game, entry, seat)
    privacy.enrol(state, entry)
    advance(game)


def _require_stakes(state: State[Any], logged_action: str) -> None:
    if state.solo:
        raise ServiceError(
            "illegal_move", f"There is no {logged_action} at your own table: bets come straight from your bankroll."
        )


def leave(game: GameStep[Any], player: int, seat: int | None = None) -> None:
    _require_stakes(game.state, "leaving")
    if entry := game.state.queue_entry(player):
        seating.dequeue(game, entry, "left")
    else:
        if game.state.hot_seat and seat == DEALER:
            raise invalid_field(
                "seat", "Nobody could take a hot-seat dealer's place. Leave `seat` out for all to leave."
            )
        for own in _own_seats(game, player, seat):
            seating.unseat(game, own, "left")
    advance(game)


def top_up(game: GameStep[Any], player: int, amount: int, seat: int | None = None) -> None:
    _require_stakes(game.state, "top-up")
    own = _own_seat(game, player, seat)
    if own.top_ups >= MAX_TOP_UPS:
        raise ServiceError("limit_reached", f"A seat can be topped up {MAX_TOP_UPS} times from one deal to the next.")
    seating.require_bankroll(game, player, amount)
    own.top_ups += 1
    seating.add_to_stake(game, own, amount)
    advance(game)


def _require_betting(game: GameStep[Any], player: int, seen_round: int | None) -> None:
    state = game.state
    betting.require_open(state)
    _own_seats(game, player)
    if seen_round is not None and seen_round != state.round:
        raise ServiceError("stale_turn", f"You answered round {seen_round}, and the table is at round {state.round}.")
    if state.in_round:
        raise ServiceError("betting_closed", "A round is running. Bet when the phase is `betting` again.")


def bet(
    game: GameStep[Any],
    player: int,
    amount: int | Literal["max"],
    seat: int | None = None,
    seen_round: int | None = None,
    *,
    boxes: int = 1,
    side: Mapping[str, int] | None = None,
    room: int | None = None,
) -> None:
    """`room` is the most that a bet of "max" may come to in all."""
    _require_betting(game, player, seen_round)
    own, seat_bet = _own_seat(game, player, seat), SeatBet(0 if amount == "max" else amount, boxes, side or {})
    betting.place_bets(
        game, {own.number: betting.largest_affordable_bet(game, own, seat_bet, room) if amount == "max" else seat_bet}
    )
    advance(game)


def take_back(game: GameStep[Any], player: int, seat: int | None = None, seen_round: int | None = None) -> None:
    """Of the seats that one caller moves for, the last that has a bet."""
    _require_betting(game, player, seen_round)
    if not (bettors := [own for own in _own_seats(game, player, seat) if own.bet]):
        raise ServiceError("illegal_move", "There is no bet of yours to take back.")
    if bettors[-1].take_backs >= MAX_TAKE_BACKS:
        raise ServiceError("limit_reached", f"A seat can take back {MAX_TAKE_BACKS} bets from one deal to the next.")
    require_room_in_round(game.state)
    bettors[-1].take_backs += 1
    betting.take_back(game, bettors[-1])
    advance(game)


def again(game: GameStep[Any], player: int, seen_round: int | None = None) -> None:
    """Repeat the last bet of every seat that the player moves for."""
    _require_betting(game, player, seen_round)
    seats = [seat for seat in _own_seats(game, player) if seat.opening_bet]
    if not seats:
        raise ServiceError("illegal_move", "There is no earlier bet of yours to repeat. Place one with /bet.")
    # If all have bet, one of them stays in the plan, to be refused as any second bet is.
    seats = [seat for seat in seats if not seat.bet] or seats[:1]
    betting.place_bets(game, {seat.number: seat.seat_bet for seat in seats})
    advance(game)


def _has_just_timed_out(game: GameStep[Any], player: int, seat: int | None) -> bool:
    return any(game.now - own.timed_out_at < LATE_MOVE_MS for own in _own_seats(game, player, seat))


def play(game: GameStep[Any], player: int, move: Move, seat: int | None = None, turn: int | None = None) -> None:
    variant, state = game.variant, game.state
    if player in game.too_late or (turn is None and _has_just_timed_out(game, player, seat)):
        raise ServiceError("stale_turn", "Your time ran out before this move arrived, and the table moved for you.")
    own = _own_seat(game, player, seat)
    if turn is not None and (state.turn is None or turn != state.turn.id):
        raise ServiceError("stale_turn", f"Turn {turn} is not the one awaited. Read the table again.")
    require_legal(variant, state, own, move)
    answered = state.turn
    carry_out(game, own, move)
    if state.hot_seat and seat is None and state.turn is answered:
        game.renumber_turn()  # or a double click would answer for the next seat too
    advance(game)


def carry_out(game: GameStep[Any], seat: Seat, move: Move) -> None:
    """Play a move that is known to be legal."""
    if cost := game.variant.cost(game.state, seat, move):
        game.wager(seat, move.action, cost)
    seat.last_action = move.action
    game.note_move(seat, move.action, cost)
    game.variant.play(game, seat, move, cost)
