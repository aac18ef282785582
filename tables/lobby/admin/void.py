"""Tells an operator what a void would return to each player, and what it would take back."""

from typing import Any

from blackjack_api.values.money import format_money
from tables.engine.narration import side_bet_title
from tables.engine.state import Seat, State, Wager


def _title(seat: Seat, index: int, wager: Wager) -> str:
    if wager.name:
        return side_bet_title(wager.name) + (f" (box {wager.box + 1})" if seat.boxes > 1 else "")
    if wager.kind == "hand":
        return f"hand {index + 1}" if len(seat.hands) > 1 else "the hand"
    return "insurance"


def _undoing(wager: Wager, title: str) -> str | None:
    if wager.is_open:
        return f"{format_money(wager.bet)} bet on {title} goes back"
    if not wager.net:
        return None
    amount = format_money(abs(wager.net))
    return f"{amount} won on {title} is taken back" if wager.net > 0 else f"{amount} lost on {title} goes back"


def _total(state: State[Any], seat: Seat, change: int) -> str:
    chips, after = state.policies.chips, format_money(seat.stake + change)
    if not chips.from_bankroll:
        return f"Their stake goes from {format_money(seat.stake)} to {after}."
    # Winnings wait at the seat until the round ends, so they have not reached the bankroll or the app.
    return f"In all, {after} {'is paid out through the app' if chips.paid_by_app else 'goes back to their bankroll'}."


def void_effects(state: State[Any]) -> list[str]:
    """Return two sentences for each player in the running round. They follow `rounds.void_round`."""
    lines, all_nets = [], []
    for seat in filter(state.is_playing, state.seats):
        parts = [_undoing(wager, _title(seat, index, wager)) for index, wager in seat.wagers()]
        nets = [wager.net or 0 for _, wager in seat.wagers()]
        undone = "; ".join(filter(None, parts)) or "nothing was won or lost"
        lines.append(f"{seat.name} (seat {seat.number}): {undone}. {_total(state, seat, seat.bet - sum(nets))}")
        all_nets += nets
    if dealer := state.dealer_seat:
        won, lost = -sum(net for net in all_nets if net < 0), sum(net for net in all_nets if net > 0)
        parts = [f"{format_money(won)} won is taken back" if won else None]
        parts.append(f"{format_money(lost)} lost goes back" if lost else None)
        undone = "; ".join(filter(None, parts)) or "nothing was won or lost"
        lines.append(f"{dealer.name} (dealer): {undone}. {_total(state, dealer, lost - won)}")
    return lines
