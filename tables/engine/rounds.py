"""The beginning and the end of a round."""

from typing import Any

from blackjack_api.core.money import format_money
from tables.engine import events, hands
from tables.engine.facts import RoundRecord, round_entries
from tables.engine.game import Game
from tables.engine.state import BETTING, DEALER, Hand, Result


def begin_round(game: Game[Any]) -> None:
    state = game.state
    state.round += 1
    state.phase, state.dealer, state.dealt_at, state.bets_close_at = "dealing", Hand(), game.now, None
    for seat in state.everyone:
        seat.hands = [Hand(seat.bet)] if seat.bet else []
        seat.insurance = seat.insurance_net = None
        seat.timed_out = False
        if seat.bet:
            seat.idle_from = state.betting_clock(game.now)
        elif seat.number != DEALER:
            seat.rounds_missed += 1
    if game.recording:
        game.rounds[state.round] = RoundRecord(state.round, state.rules, state.dealt_at, state.first_event)
        game.emit(events.Dealt(state.round, [seat.number for seat in state.seats if seat.hands]))
    game.variant.deal(game)


def turn_up_all(game: Game[Any]) -> None:
    hands.turn_up(game, None)
    for seat in game.state.seats:
        for index, hand in enumerate(seat.hands):
            if hand.hidden:
                hands.turn_up(game, seat, index)


def stand_open_hands(game: Game[Any]) -> None:
    """For a round that ends before everyone has had a turn."""
    for seat in game.state.seats:
        for index, hand in enumerate(seat.hands):
            if hand.status in ("waiting", "playing"):
                hands.update_hand(game, seat, index, "stood")


def finish_round(game: Game[Any], *, void: bool = False) -> None:
    """Close a round in which every bet has been paid."""
    state = game.state
    for seat in state.everyone:
        if seat.hands or seat.number == DEALER:
            seat.rounds_missed = seat.rounds_missed + 1 if seat.timed_out else 0
            seat.rounds_played += 1
    if game.recording:
        _record_results(game, void=void)
    state.awaited, state.pause_ends_at = [], game.now + 1000 * state.rules.pause_seconds
    game.announce(BETTING, None, None)


def _record_results(game: Game[Any], *, void: bool) -> None:
    state, results = game.state, []
    entries = round_entries(state, void=void)
    for seat in state.everyone:
        if not state.is_playing(seat):
            continue
        net = sum(entry.net or 0 for entry in entries if entry.seat == seat.number)
        seat.last_result = Result(state.round, net, seat.hands, state.dealer_hand.cards, seat.insurance_net)
        results.append(events.SeatResult(seat.number, seat.name, format_money(net)))
    game.emit(events.Settled(state.round, void, results))
    game.rounds[state.round] = RoundRecord(
        state.round,
        state.rules,
        state.dealt_at,
        state.first_event,
        state.version,
        void,
        state.dealer_hand.cards,
        entries,
    )


def void_round(game: Game[Any]) -> None:
    turn_up_all(game)
    stand_open_hands(game)
    for seat in game.state.seats:
        for index in range(len(seat.hands)):
            hands.pay_hand(game, seat, index, "void", 0)
        if seat.insurance:
            hands.pay_insurance(game, seat, 0, void=True)
    finish_round(game, void=True)
