"""What the engine hands to the store besides events: money that moved, and the rows that a round leaves."""

from typing import Any, Literal

from msgspec import Struct

from tables.engine.rules import TableRules
from tables.engine.shapes import Outcome
from tables.engine.state import DEALER, State

EntryKind = Literal["hand", "insurance", "dealing"]


class Exchange(Struct):
    """Money between a bankroll and a seat: positive for a buy-in or top-up, negative for a cash-out."""

    player: int
    amount: int
    kind: Literal["buy_in", "top_up", "cash_out"]


class Payment(Struct):
    """A bet's result between a seat and the dealer (None for the house): positive when the seat gains."""

    player: int
    dealer: int | None
    amount: int
    kind: Literal["hand", "insurance"]
    round: int
    seat: int
    index: int
    reversal: bool


class Wager(Struct):
    """Money from a stake to a bet, or (negative) back before the deal."""

    round: int
    seat: int
    player: int
    kind: str
    amount: int


class Entry(Struct):
    """One line of a player's history: a hand, an insurance bet, or a round as the dealer. It holds no hidden card."""

    round: int
    seat: int
    kind: EntryKind
    index: int
    player: int
    name: str
    dealt_at: int
    cards: list[str | None]
    bet: int
    status: str
    outcome: Outcome | None
    net: int | None


class RoundRecord(Struct):
    """A round as it begins, and once more with `last_event` as it ends."""

    number: int
    rules: TableRules
    dealt_at: int
    first_event: int
    last_event: int | None = None
    void: bool = False
    dealer_cards: list[str] = []
    entries: list[Entry] = []


def outcome_by_sign(net: int) -> Outcome:
    return "win" if net > 0 else "lose" if net < 0 else "push"


def round_entries(state: State[Any], *, void: bool = False) -> list[Entry]:
    """The history lines of the running round, as they stand."""
    entries: list[Entry] = []
    number, at = state.round, state.dealt_at
    for seat in state.seats:
        who = seat.player, seat.name, at
        for index, hand in enumerate(seat.hands):
            cards, result = hand.visible_cards(), (hand.outcome, hand.net)
            entries.append(Entry(number, seat.number, "hand", index, *who, cards, hand.bet, hand.status, *result))
        if seat.insurance:
            net = seat.insurance_net
            outcome = None if net is None else "void" if void else outcome_by_sign(net)
            entries.append(Entry(number, seat.number, "insurance", 0, *who, [], seat.insurance, "", outcome, net))
    paid = [entry for entry in entries if entry.net is not None]
    if (dealer := state.dealer_seat) and paid:
        net, bets = -sum(entry.net or 0 for entry in paid), sum(entry.bet for entry in paid)
        who, hand = (dealer.player, dealer.name, at), state.dealer_hand
        result = "void" if void else outcome_by_sign(net), net
        entries.append(Entry(number, DEALER, "dealing", 0, *who, hand.visible_cards(), bets, hand.status, *result))
    return entries
