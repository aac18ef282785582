"""Opening bets: who may place one, how large, and when the deal comes."""

from bisect import bisect_right
from typing import Any

from blackjack_api.values import events
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.state import DEALER, Seat, SeatBet, State, Wager
from tables.engine.variant import GameStep, Variant

VISIT_GAP_MS = 30 * 60_000  # where bets come from the bankroll, a break this long starts a new visit


def require_open(state: State[Any]) -> None:
    if state.why_paused:
        raise ServiceError("paused_by_staff", why=state.why_paused)
    if state.status == "paused" and state.inheritance and state.inheritance.is_paused:
        raise ServiceError("original_paused", like=state.inheritance.like)
    if state.status != "open":
        raise ServiceError("table_not_open", status=state.status)


def require_whole(state: State[Any], field: str, *amounts: int) -> None:
    if any(amount % state.unit for amount in amounts):
        raise ServiceError("amount_not_whole", field=field)


def shortfall(cost: int, available: int) -> dict[str, Any]:
    return {"cost": format_money(cost), "available": format_money(available), "short": format_money(cost - available)}


def insufficient_funds(state: State[Any], seat: Seat, cost: int) -> ServiceError:
    if state.policies.chips.from_bankroll:
        return ServiceError("bankroll_too_small", **shortfall(cost, state.funds(seat)))
    return ServiceError("stake_too_small", table=state.id, **shortfall(cost, state.funds(seat)))


def takes_bets(variant: Variant[Any], state: State[Any]) -> bool:
    return state.is_dealing and not state.in_round and (bool(state.dealer_seat) or not variant.player_deals)


def has_bets(state: State[Any]) -> bool:
    return any(seat.bet for seat in state.seats)


def least_dealer_stake(variant: Variant[Any], state: State[Any]) -> int:
    seats: int = state.rules.seats
    return seats * variant.exposure(state.rules, state.rules.min_cents)


def cover_needed(variant: Variant[Any], state: State[Any], planned: dict[int, int]) -> int:
    """Return the stake that a player who deals needs to cover the planned bets, and a minimum bet at other seats."""
    bets = [bet for seat in state.seats if (bet := planned.get(seat.number) or seat.bet)]
    seats = len(state.seats) if state.dealer_is_named else state.rules.seats  # nobody joins a hot-seat game
    bets += [state.rules.min_cents] * (seats - len(bets))
    return sum(variant.exposure(state.rules, bet) for bet in bets)


def _is_out_of_turn(state: State[Any], seat: Seat) -> bool:
    return state.policies.dealing.bets_in_turn and (state.turn is None or state.turn.seat != seat.number)


def largest_bet(variant: Variant[Any], state: State[Any], seat: Seat) -> int:
    """Return the most that this seat could bet now, or 0 if no bet would be accepted."""
    if seat.bet or seat.number == DEALER or not takes_bets(variant, state) or _is_out_of_turn(state, seat):
        return 0
    amounts = range(state.rules.min_cents, min(state.rules.max_cents, state.funds(seat)) + 1, state.unit)
    if (dealer := state.dealer_seat) and not state.dealer_is_backed:
        covered = bisect_right(amounts, dealer.stake, key=lambda bet: cover_needed(variant, state, {seat.number: bet}))
        amounts = amounts[:covered]
    return amounts[-1] if amounts else 0


def largest_affordable_bet(game: GameStep[Any], seat: Seat, wanted: SeatBet, room: int | None = None) -> SeatBet:
    """Return `wanted` with the largest opening bet that keeps its total within the seat's funds and `room`.

    If no bet would be accepted, this returns the smallest, so that placing it raises the error that says why.
    """
    funds = game.state.funds(seat)
    left = (funds if room is None else min(room, funds)) // wanted.boxes - sum(wanted.side.values())
    most, rules = min(largest_bet(game.variant, game.state, seat), game.state.round_down(left)), game.state.rules
    return wanted._replace(opening=min(max(most, rules.min_cents, *wanted.side.values()), rules.max_cents))


def place_bets(game: GameStep[Any], planned: dict[int, SeatBet]) -> None:
    """Place all of these bets, given by seat number, or none."""
    state = game.state
    for number, seat_bet in planned.items():
        _check_bet(state, state.seat(number), seat_bet)
    _check_cover(game, {number: seat_bet.opening for number, seat_bet in planned.items()})
    if not has_bets(state):
        state.first_event = state.version + 1
        if (state.bets_close_at or 0) <= game.now:  # else a bet that was taken back has started the clock
            state.bets_close_at = game.after(state.rules.bet_seconds)
    last_round_ended = state.pause_ends_at  # a player's own table has no pause after a round
    if state.policies.seating.permanent and game.now - last_round_ended >= VISIT_GAP_MS:
        state.seats[0].visit = game.now
    for number, seat_bet in planned.items():
        place_checked_bet(game, state.seat(number), seat_bet)


def place_checked_bet(game: GameStep[Any], seat: Seat, seat_bet: SeatBet) -> None:
    """Place a bet that is known to be allowed."""
    game.wager(seat, "opening", seat_bet.total)
    seat.payout_key = game.payment_key
    seat.opening_bet, seat.boxes, seat.side = seat_bet.opening, seat_bet.boxes, dict(seat_bet.side)
    seat.last_action, seat.timed_out_at = "bet", 0
    _clear_named_side_bets(seat)
    if seat_bet.side:
        seat.side_bets += [
            Wager(kind="side_bet", name=name, box=box, bet=seat_bet.side[name])
            for box in range(seat_bet.boxes)
            for name in SIDE_BETS
            if name in seat_bet.side
        ]
    game.note_bet(seat)


def _clear_named_side_bets(seat: Seat) -> None:
    seat.side_bets = [wager for wager in seat.side_bets if not wager.name]


def _check_side_bets(state: State[Any], seat_bet: SeatBet) -> None:
    for name, amount in seat_bet.side.items():
        if name not in (limits := state.rules.side_bet_limits()):
            raise ServiceError("side_bet_not_offered", field="side", side_bet=name, offered=", ".join(limits) or "none")
        if amount > limits[name]:
            raise ServiceError("side_bet_above_max", field="side", side_bet=name, max=format_money(limits[name]))
        if amount > seat_bet.opening:
            raise ServiceError("side_bet_above_main", field="side", side_bet=name, max=format_money(seat_bet.opening))


def _check_bet(state: State[Any], seat: Seat, seat_bet: SeatBet) -> None:
    rules, amount = state.rules, seat_bet.opening
    if seat.number == DEALER:
        raise ServiceError("dealer_cannot_bet")
    if state.turn and _is_out_of_turn(state, seat):
        raise ServiceError("other_bet", seat=state.turn.seat)
    if seat.bet:
        raise ServiceError("bet_already_placed", amount=format_money(seat.bet))
    require_whole(state, "side", *seat_bet.side.values())
    require_whole(state, "amount", amount)
    if amount < rules.min_cents:
        raise ServiceError("bet_below_min", field="amount", min=rules.min_bet)
    if amount > rules.max_cents:
        raise ServiceError("bet_above_max", field="amount", max=rules.max_bet)
    if seat_bet.boxes > rules.max_boxes():
        raise ServiceError("too_many_boxes", field="boxes", max=rules.max_boxes())
    _check_side_bets(state, seat_bet)
    if seat_bet.total > state.funds(seat):
        raise insufficient_funds(state, seat, seat_bet.total)


def _check_cover(game: GameStep[Any], planned: dict[int, int]) -> None:
    variant, state, dealer = game.variant, game.state, game.state.dealer_seat
    if not takes_bets(variant, state):
        raise ServiceError("no_dealer")
    if dealer and not state.dealer_is_backed and cover_needed(variant, state, planned) > dealer.stake:
        if len(planned) > 1:
            raise ServiceError("dealer_cannot_cover_all")
        most = format_money(largest_bet(variant, state, state.seat(next(iter(planned)))))
        raise ServiceError("dealer_stake_too_small", max=most)


def return_bet(game: GameStep[Any], seat: Seat) -> None:
    """Return a bet that will not be dealt. The seat's idle time is reset; without bets, no deal is scheduled."""
    if seat.bet:
        take_back(game, seat)
        seat.idle_from = game.state.betting_clock(game.now)
        if not has_bets(game.state):
            game.state.bets_close_at = None


def return_bets(game: GameStep[Any]) -> None:
    for seat in game.state.seats:
        return_bet(game, seat)


def take_back(game: GameStep[Any], seat: Seat) -> None:
    """Move a seat's bet back to its stake. All clocks keep running, so taking a bet back gains no time."""
    amount = seat.bet
    game.wager(seat, "returned", -amount)
    _clear_named_side_bets(seat)
    game.emit(events.BetReturned(seat.number, format_money(amount), format_money(seat.stake)))


def all_have_bet(state: State[Any]) -> bool:
    if state.policies.seating.by_bet:  # until the table is full, others may yet bet
        return len(state.seats) >= state.seats_on_offer
    # Without a clock, a seat that cannot afford a bet would hold the table for ever.
    has_clock = state.bets_close_at is not None
    return all(seat.bet or (seat.stake < state.rules.min_cents and not has_clock) for seat in state.seats)


def deal_time(state: State[Any], now: int) -> int | None:
    """Return when the deal comes if nothing more happens, or None if the table must keep waiting."""
    if not has_bets(state):
        return None
    if all_have_bet(state):
        return max(now, state.pause_ends_at)
    return None if state.bets_close_at is None else max(state.bets_close_at, state.pause_ends_at)
