"""The commands that a player can give a table. Each raises `ServiceError` before it changes anything."""

from collections.abc import Mapping
from typing import Any, Literal

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import Offer
from blackjack_api.values.money import format_money
from tables.engine import betting, maintenance, membership, seating
from tables.engine.flow import advance
from tables.engine.legality import legal_actions, require_legal
from tables.engine.state import DEALER, QueueEntry, Seat, SeatBet, State
from tables.engine.variant import GameStep, Move, Variant

MAX_TOP_UPS = 20  # of one seat, from one deal to the next
MAX_TAKE_BACKS = 20  # of one seat, from one deal to the next
MAX_EVENTS = 5000  # in a round, whose record holds them all; beyond this, only play is accepted
LATE_MOVE_MS = 2000  # after a time-out, a move that names no turn is taken to be meant for the lost turn


def acting_seat(variant: Variant[Any], state: State[Any], seats: list[Seat]) -> Seat:
    """Return the seat that moves next, among those of one caller. Only a hot-seat table gives a caller several."""
    if len(seats) == 1:
        return seats[0]
    awaited = (seat for seat in seats if seat.number in state.awaited or betting.largest_bet(variant, state, seat))
    return next(awaited, None) or next((seat for seat in seats if seat is not state.dealer_seat), seats[0])


def offer_to(
    variant: Variant[Any], state: State[Any], player: int, room: int | None = None, *, is_outsider: bool = False
) -> Offer:
    """Return what a player can do now. `room` caps the largest bet, but "bet" stays on offer: its error says why."""
    can_drop_in = state.policies.seating.by_bet and not (state.in_round or is_outsider)
    if seats := state.seats_of(player):
        seat = acting_seat(variant, state, seats)
    elif can_drop_in and (free := seating.free_seats(state, dealer=False)):
        seat = Seat(free[0], player, "", 0)  # the one that their bet would take
    else:
        return Offer(None, [], format_money(0))
    if state.in_round:
        actions = legal_actions(variant, state, seat)
        most = min(max((variant.max_amount(state, seat, action) for action in actions), default=0), state.funds(seat))
    else:
        most = betting.largest_bet(variant, state, seat)
        actions = ["bet"] if most else []
        if room is not None and room < most:
            most = state.round_down(room) if room >= state.rules.min_cents else 0
    return Offer(seat.number if seats else None, actions, format_money(most))


def _own_seats(game: GameStep[Any], player: int, number: int | None = None) -> list[Seat]:
    state = game.state
    if not (seats := state.seats_of(player)):
        if state.policies.seating.by_bet:
            raise ServiceError("no_bet_here")
        raise ServiceError("still_queued") if state.queue_entry(player) else ServiceError("no_seat", table=state.id)
    if number is not None and not (seats := [seat for seat in seats if seat.number == number]):
        raise ServiceError("not_your_seat", field="seat", seat=number)
    return seats


def _own_seat(game: GameStep[Any], player: int, number: int | None) -> Seat:
    return acting_seat(game.variant, game.state, _own_seats(game, player, number))


def set_client_seed(game: GameStep[Any], player: int, client_seed: str) -> None:
    for seat in _own_seats(game, player):
        seat.client_seed = client_seed


def require_room_in_round(state: State[Any]) -> None:
    if state.version - state.first_event >= MAX_EVENTS and (state.in_round or betting.has_bets(state)):
        raise ServiceError("round_event_limit", max=MAX_EVENTS)


def join(game: GameStep[Any], entry: QueueEntry, seat: int | None = None, invite: str | None = None) -> None:
    state = game.state
    if entry.app != state.app:
        raise ServiceError("other_app")
    if state.policies.seating.by_bet:
        raise ServiceError("seats_are_by_bet", action="join")
    if state.policies.seating.assigned:
        raise ServiceError("not_in_tournament", action="join")
    betting.require_open(state)
    if seats := state.seats_of(entry.player):
        raise ServiceError("still_leaving" if seats[0].leaving else "has_seat", seat=seats[0].number)
    if state.queue_entry(entry.player):
        raise ServiceError("already_queued")
    if state.policies.seating.owner_plays_all:
        raise ServiceError("takes_no_joins")
    if not membership.admits(state, entry.player, invite):
        raise ServiceError("needs_invite")
    require_room_in_round(state)
    seating.admit(game, entry, seat)
    membership.enrol(state, entry)
    advance(game)


def drop_in(game: GameStep[Any], entry: QueueEntry, seat: int | None = None, seen_round: int | None = None) -> None:
    """Take a seat at a drop-in table. The caller must then place its bet, or roll the whole change back."""
    state = game.state
    if entry.app != state.app:
        raise ServiceError("other_app")
    maintenance.require_none(state)
    betting.require_open(state)
    if not (free := seating.free_seats(state, dealer=False)):
        raise ServiceError("table_full", seats=state.seats_on_offer)
    _require_betting_phase(state, seen_round)
    if seat is not None and not 1 <= seat <= state.rules.seats:
        raise ServiceError("seat_out_of_range", field="seat", max=state.rules.seats)
    if seat is not None and seat not in free:
        raise ServiceError("seat_occupied", seat=seat)
    require_room_in_round(state)
    seating.sit_for_a_round(game, entry, seat or free[0])


def _require_stakes(state: State[Any], action: str) -> None:
    if state.policies.seating.by_bet:
        raise ServiceError("seats_are_by_bet", action=action)
    if state.policies.chips.from_bankroll:
        raise ServiceError("no_stake_here", action=action)


def leave(game: GameStep[Any], player: int, seat: int | None = None) -> None:
    _require_stakes(game.state, "leaving")
    if entry := game.state.queue_entry(player):
        seating.dequeue(game, entry, "left")
    else:
        if game.state.policies.seating.owner_plays_all and seat == DEALER:
            raise ServiceError("dealer_cannot_leave", field="seat")
        for own in _own_seats(game, player, seat):
            seating.unseat(game, own, "left")
    advance(game)


def top_up(game: GameStep[Any], player: int, amount: int, seat: int | None = None) -> None:
    _require_stakes(game.state, "top-up")
    if game.state.policies.seating.assigned:
        raise ServiceError("not_in_tournament", action="top-up")
    betting.require_whole(game.state, "amount", amount)
    own = _own_seat(game, player, seat)
    if own.top_ups >= MAX_TOP_UPS:
        raise ServiceError("top_up_limit", max=MAX_TOP_UPS)
    seating.require_bankroll(game, player, amount)
    own.top_ups += 1
    seating.add_to_stake(game, own, amount)
    advance(game)


def _require_betting(game: GameStep[Any], player: int, seen_round: int | None) -> None:
    betting.require_open(game.state)
    _own_seats(game, player)
    _require_betting_phase(game.state, seen_round)


def _require_betting_phase(state: State[Any], seen_round: int | None) -> None:
    if seen_round is not None and seen_round != state.round:
        raise ServiceError("round_moved_on", seen=seen_round, round=state.round)
    if state.in_round:
        raise ServiceError("round_running")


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
    """Place an opening bet. `room` caps the total of a bet of "max", with its boxes and side bets."""
    maintenance.require_none(game.state)
    _require_betting(game, player, seen_round)
    own, seat_bet = _own_seat(game, player, seat), SeatBet(0 if amount == "max" else amount, boxes, side or {})
    if amount == "max":
        seat_bet = betting.largest_affordable_bet(game, own, seat_bet, room)
    betting.place_bets(game, {own.number: seat_bet})
    advance(game)


def take_back(game: GameStep[Any], player: int, seat: int | None = None, seen_round: int | None = None) -> None:
    """Withdraw a bet before the deal. If the caller has bets at several seats, the last seat's is withdrawn."""
    if game.state.policies.dealing.bets_in_turn:
        raise ServiceError("not_in_tournament", action="taking back")
    _require_betting(game, player, seen_round)
    if not (bettors := [own for own in _own_seats(game, player, seat) if own.bet]):
        raise ServiceError("no_bet_to_take_back")
    if bettors[-1].take_backs >= MAX_TAKE_BACKS:
        raise ServiceError("take_back_limit", max=MAX_TAKE_BACKS)
    require_room_in_round(game.state)
    bettors[-1].take_backs += 1
    betting.take_back(game, bettors[-1])
    advance(game)


def again(game: GameStep[Any], player: int, seen_round: int | None = None) -> None:
    """Repeat the last bet of every seat that the player moves for."""
    maintenance.require_none(game.state)
    _require_betting(game, player, seen_round)
    seats = [seat for seat in _own_seats(game, player) if seat.opening_bet]
    if not seats:
        raise ServiceError("no_earlier_bet")
    # If all have bet, one of them stays in the plan, and raises the same error as any second bet.
    seats = [seat for seat in seats if not seat.bet] or seats[:1]
    betting.place_bets(game, {seat.number: seat.seat_bet for seat in seats})
    advance(game)


def _has_just_timed_out(game: GameStep[Any], player: int, seat: int | None) -> bool:
    return any(game.now - own.timed_out_at < LATE_MOVE_MS for own in _own_seats(game, player, seat))


def _require_turn(state: State[Any], seen_turn: int | None) -> None:
    if seen_turn is not None and (state.turn is None or seen_turn != state.turn.id):
        raise ServiceError("turn_moved_on", turn=seen_turn)


def play(game: GameStep[Any], player: int, move: Move, seat: int | None = None, turn: int | None = None) -> None:
    variant, state = game.variant, game.state
    if player in game.too_late or (turn is None and _has_just_timed_out(game, player, seat)):
        raise ServiceError("turn_timed_out")
    own = _own_seat(game, player, seat)
    _require_turn(state, turn)
    require_legal(variant, state, own, move)
    turn_before = state.turn
    play_checked_move(game, own, move)
    if state.policies.seating.owner_plays_all and seat is None and state.turn is turn_before:
        game.renumber_turn()  # or a double click would move for the next seat too
    advance(game)


def stand_all(game: GameStep[Any], player: int, turn: int | None = None) -> None:
    """Stand on each hand when its turn comes, so that nobody waits for a player who quits a drop-in round."""
    if not game.state.policies.seating.by_bet:
        raise ServiceError("move_not_allowed", message="Only a drop-in table lets you stand on all hands in advance.")
    seats = _own_seats(game, player)
    if not game.state.in_round:
        raise ServiceError("no_round")
    _require_turn(game.state, turn)
    seating.unseat(game, seats[0], "left")
    advance(game)


def play_checked_move(game: GameStep[Any], seat: Seat, move: Move) -> None:
    """Play a move that is known to be legal."""
    if cost := game.variant.cost(game.state, seat, move):
        game.wager(seat, move.action, cost)
    seat.last_action = move.action
    game.note_move(seat, move.action, cost)
    game.variant.play(game, seat, move, cost)
