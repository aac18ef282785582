"""Seats and the queue, and the money that comes and goes with them."""

from bisect import insort
from typing import Any

from msgspec import UNSET

from blackjack_api.values import events
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import LeaveReason
from blackjack_api.values.money import format_money
from tables.engine import betting
from tables.engine.records import BankrollTransfer, Payout
from tables.engine.state import DEALER, Departure, QueueEntry, RecentPlayer, Seat, State
from tables.engine.variant import GameStep

PRACTICE_BUY_IN = 1000_00
DEFAULT_BUY_IN_BETS = 100
MAX_QUEUE_LENGTH = 100
DEPARTURES_KEPT = 10
RECENT_PLAYERS_KEPT = 50


def free_seats(state: State[Any], *, dealer: bool) -> list[int]:
    if dealer:
        return [] if state.dealer_seat else [DEALER]
    taken = {seat.number for seat in state.seats}
    return [number for number in range(1, state.seats_on_offer + 1) if number not in taken]


def admit(game: GameStep[Any], entry: QueueEntry, wanted_seat: int | None) -> None:
    """Seat a newcomer, or queue them at a full table."""
    state = game.state
    if entry.dealer and not game.variant.player_deals:
        raise ServiceError("house_deals", field="dealer", variant=game.variant.name)
    free = free_seats(state, dealer=entry.dealer)
    if wanted_seat is not None:
        if entry.dealer:
            raise ServiceError("dealer_has_own_seat", field="seat")
        if wanted_seat > state.rules.seats:
            raise ServiceError("seat_out_of_range", field="seat", max=state.rules.seats)
        if wanted_seat not in free:
            raise ServiceError("seat_occupied", seat=wanted_seat)
    stake = _buy_in(game, entry)
    if free:
        sit(game, entry, wanted_seat or free[0], stake)
    elif len(state.queue) < MAX_QUEUE_LENGTH:
        entry.seen_at = game.now
        state.queue.append(entry)
        game.emit(events.Queued(entry.name, entry.dealer, entry.display_name or UNSET))
    else:
        raise ServiceError("queue_full", max=MAX_QUEUE_LENGTH)


def _buy_in(game: GameStep[Any], entry: QueueEntry) -> int:
    """Return the stake that this player would sit down with, or raise if they cannot afford it."""
    state = game.state
    least: int = betting.least_dealer_stake(game.variant, state) if entry.dealer else state.rules.min_cents
    betting.require_whole(state, "buy_in", entry.buy_in or 0)
    if entry.buy_in is not None and entry.buy_in < least:
        if entry.dealer:
            raise ServiceError("dealer_buy_in_too_small", field="buy_in", min=format_money(least))
        raise ServiceError("buy_in_below_min", field="buy_in", min=format_money(least))
    if not state.policies.chips.in_ledger:
        return entry.buy_in or max(PRACTICE_BUY_IN, least)
    default: int = min(game.bankroll(entry.player), DEFAULT_BUY_IN_BETS * state.rules.min_cents)
    stake = entry.buy_in or max(default, -state.round_down(-least))
    require_bankroll(game, entry.player, stake)
    return stake


def require_bankroll(game: GameStep[Any], player: int, amount: int) -> None:
    if game.state.policies.chips.paid_by_app:
        raise ServiceError("no_bankroll")
    if game.state.policies.chips.in_ledger and (bankroll := game.bankroll(player)) < amount:
        raise ServiceError("bankroll_too_small", **betting.shortfall(amount, bankroll))


def _record_transfer(game: GameStep[Any], transfer: BankrollTransfer) -> None:
    if transfer.amount and game.state.policies.chips.in_ledger:
        game.bankroll_transfers.append(transfer)


def sit(game: GameStep[Any], entry: QueueEntry, number: int, stake: int) -> Seat:
    state = game.state
    seat = Seat(number, entry.player, entry.name, stake, entry.client_seed, entry.bot)
    seat.idle_from, seat.display_name = state.betting_clock(game.now), entry.display_name
    seat.visit = 0 if state.policies.chips.from_bankroll else game.now
    if number == DEALER:
        state.dealer_seat = seat
        for waiting in state.seats:  # they could not bet until now
            waiting.idle_from = seat.idle_from
    else:
        insort(state.seats, seat, key=lambda each: each.number)
    _resume_idling(game, seat)
    _record_transfer(game, BankrollTransfer(seat.player, stake, "buy_in", seat.visit))
    game.emit(events.Joined(number, seat.name, format_money(stake), seat.bot, seat.display_name or UNSET))
    return seat


def _resume_idling(game: GameStep[Any], seat: Seat) -> None:
    """Restore the idle time of a player who left and came back, less the time that they were away."""
    state = game.state
    for departure in [each for each in state.departures if each.player == seat.player]:
        state.departures.remove(departure)
        if (away := game.now - departure.at) < 1000 * state.rules.idle_seconds:
            seat.idle_from -= max(0, departure.idled - away)
            seat.rounds_missed = min(departure.rounds_missed, state.rules.idle_rounds - 1)


def add_to_stake(game: GameStep[Any], seat: Seat, amount: int) -> None:
    seat.stake += amount
    _record_transfer(game, BankrollTransfer(seat.player, amount, "top_up", seat.visit))
    game.emit(events.ToppedUp(seat.number, format_money(amount), format_money(seat.stake)))


def cash_out(game: GameStep[Any], seat: Seat) -> None:
    """Return a seat's stake to the bankroll, at a table where bets come straight from it."""
    if amount := _return_stake(game, seat):
        game.emit(events.CashedOut(seat.number, format_money(amount), format_money(seat.stake)))


def _return_stake(game: GameStep[Any], seat: Seat) -> int:
    amount = seat.stake
    if not game.state.policies.chips.from_bankroll:
        _record_transfer(game, BankrollTransfer(seat.player, -amount, "cash_out", seat.visit))
    elif amount:
        game.move_backing(seat, -amount, "cash_out")
    if seat.paid:
        game.payouts.append(Payout(seat.number, seat.name, seat.paid, amount, seat.payout_key))
        seat.paid, seat.payout_key = 0, ""
    return amount


def rename(game: GameStep[Any], player: int, shown: str) -> None:
    """Update a player's display name. A hot-seat table is skipped, since its names are not its owner's."""
    state = game.state
    present: list[Seat | QueueEntry] = [] if state.policies.seating.owner_plays_all else [*state.everyone, *state.queue]
    for each in present:
        if each.player == player and shown != (each.display_name or each.name):
            each.display_name = "" if shown == each.name else shown
            game.emit(events.Renamed(each.number if isinstance(each, Seat) else None, each.name, shown))


def unseat(game: GameStep[Any], seat: Seat, reason: LeaveReason, *, plays_on: bool = False) -> None:
    """Free a seat now or, if it is in the running round, when that ends. Its hands stand, unless it `plays_on`."""
    state = game.state
    if state.is_playing(seat):
        seat.plays_on = plays_on and (seat.plays_on or not seat.leaving)
        if not seat.leaving:
            seat.leaving = reason
            game.emit(events.Leaving(seat.number, reason, seat.new_season or UNSET))
        return
    if reason == "left" and state.policies.seating.takes_joins:
        departure = Departure(seat.player, game.now, state.betting_clock(game.now) - seat.idle_from, seat.rounds_missed)
        state.departures = [*state.departures, departure][-DEPARTURES_KEPT:]
    for bettor in state.seats if seat.number == DEALER else [seat]:
        betting.return_bet(game, bettor)
    if seat.number == DEALER:
        state.dealer_seat = None
    else:
        state.seats.remove(seat)
    if state.policies.seating.by_bet:
        _remember(game, seat)
    if state.policies.seating.assigned and state.status != "closed":
        seat.stake = 0
    amount = format_money(_return_stake(game, seat))
    game.emit(events.Left(seat.number, seat.name, amount, reason, seat.display_name or UNSET, seat.new_season or UNSET))


def _remember(game: GameStep[Any], seat: Seat) -> None:
    """Add a player to a drop-in table's recent ones. The state is read at every move, so old results are dropped."""
    state, since = game.state, game.now - betting.VISIT_GAP_MS
    others = [each for each in state.recent_players if each.player != seat.player and each.left_at > since]
    for each in others:
        if each.last_result and each.last_result.round < state.round - 1:
            each.last_result = None
    last_bet = seat.opening_bet, seat.boxes, seat.side
    latest = RecentPlayer(seat.player, game.now, seat.visit, last_bet, seat.last_result, seat.take_backs)
    state.recent_players = [*others, latest][-RECENT_PLAYERS_KEPT:]


def sit_for_a_round(game: GameStep[Any], entry: QueueEntry, number: int) -> None:
    """Seat a player at a drop-in table. One who played there recently goes on with that visit."""
    seat, recent = sit(game, entry, number, 0), game.state.recent_player(entry.player)
    seat.visit = game.now
    if recent and recent.left_at > game.now - betting.VISIT_GAP_MS:
        seat.visit, seat.last_result, seat.take_backs = recent.visit, recent.last_result, recent.take_backs
        seat.opening_bet, seat.boxes, seat.side = recent.last_bet


def dequeue(game: GameStep[Any], entry: QueueEntry, reason: LeaveReason, *, new_season: bool = False) -> None:
    game.state.queue.remove(entry)
    game.emit(events.Left(None, entry.name, format_money(0), reason, entry.display_name or UNSET, new_season or UNSET))


def _buy_in_or_dequeue(game: GameStep[Any], entry: QueueEntry) -> int | None:
    """Return a queued player's stake, or drop them from the queue and return None if they can no longer pay it."""
    try:
        return _buy_in(game, entry)
    except ServiceError:
        dequeue(game, entry, "cannot_pay")
        return None


def promote(game: GameStep[Any]) -> None:
    """Give free seats to the queue, in its order."""
    for entry in list(game.state.queue):
        free = free_seats(game.state, dealer=entry.dealer)
        if free and (stake := _buy_in_or_dequeue(game, entry)) is not None:
            game.state.queue.remove(entry)
            sit(game, entry, free[0], stake)


def successor_waits(game: GameStep[Any]) -> bool:
    """Return whether someone in the queue could take over as the dealer now."""
    return any(entry.dealer and _buy_in_or_dequeue(game, entry) is not None for entry in list(game.state.queue))
