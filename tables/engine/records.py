"""What a change to a table produces for storage: events, movements of money, and the history rows of a round."""

from typing import Any, Generic, Literal

from msgspec import UNSET, Struct

from blackjack_api.values import events
from blackjack_api.values.events import Outcome
from blackjack_api.values.money import format_money
from blackjack_api.values.times import format_instant
from tables.engine.cards import count
from tables.engine.rules import R, TableRules
from tables.engine.state import DEALER, Hand, Result, Seat, State, Wager, WagerKind

EntryKind = Literal[WagerKind, "dealing", "tournament"]
BankrollTransferKind = Literal["buy_in", "top_up", "cash_out"]
# By player id: the fields of an event that only this player may see, such as their face-down card.
Secrets = dict[int, dict[str, Any]]
NOBODY = 0  # the holder of a secret that no player may see


class BankrollTransfer(Struct):
    """Money between a bankroll and a seat: positive for a buy-in or top-up, negative for a cash-out."""

    player: int
    amount: int
    kind: BankrollTransferKind
    visit: int = 0


class Payment(Struct):
    """A bet's result between a seat and the dealer (None for the house): positive when the seat gains."""

    player: int
    dealer: int | None
    amount: int
    kind: EntryKind
    round: int
    seat: int
    index: int
    reversal: bool


class Payout(Struct):
    """The end of a bet that an app paid for: `amount` is all that goes back to its user."""

    seat: int
    name: str
    paid: int
    amount: int
    key: str


class Staking(Struct):
    """Money from a stake to a bet, or (negative) back before the deal."""

    round: int
    seat: int
    player: int
    kind: str
    amount: int


class Entry(Struct):
    """One line of a player's history: a wager, or a round as the dealer. It holds no hidden card."""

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
    box: int = 0
    free: int = 0
    side_bet: str = ""
    line: str = ""


class RoundRecord(Struct):
    """The history of a round. It is recorded as the round begins, and again with `last_event` as it ends."""

    number: int
    rules: TableRules
    dealt_at: int
    first_event: int
    last_event: int | None = None
    void: bool = False
    dealer_cards: list[str] = []
    entries: list[Entry] = []
    results: dict[int, Result] = {}  # by seat


def outcome_by_sign(net: int) -> Outcome:
    return "win" if net > 0 else "lose" if net < 0 else "push"


def round_entries(state: State[Any], *, void: bool = False) -> list[Entry]:
    """Return the history lines of the running round, as they stand now."""
    entries: list[Entry] = []
    number, at = state.round, state.dealt_at
    for seat in state.seats:
        for index, wager in seat.wagers():
            shown = (wager.visible_cards(), wager.status, wager.free) if isinstance(wager, Hand) else None
            cards, status, free = shown or ([*wager.cards], "", 0)
            which = number, seat.number, wager.kind, index, seat.player, seat.name, at
            details = wager.box, free, wager.name, wager.line or ""
            entries.append(Entry(*which, cards, wager.bet, status, wager.outcome, wager.net, *details))
    paid = [entry for entry in entries if entry.net is not None]
    if (dealer := state.dealer_seat) and paid:
        net, bets = -sum(entry.net or 0 for entry in paid), sum(entry.bet for entry in paid)
        who, hand = (dealer.player, dealer.name, at), state.dealer_hand
        result = "void" if void else outcome_by_sign(net), net
        entries.append(Entry(number, DEALER, "dealing", 0, *who, hand.visible_cards(), bets, hand.status, *result))
    return entries


class Journal(Generic[R]):
    """Collects all that one change did to a table. The rules call its `note_*` methods, which build the records."""

    def __init__(self, state: State[R]) -> None:
        self.state = state
        self.events: list[tuple[events.Event, Secrets | None]] = []
        self.bankroll_transfers: list[BankrollTransfer] = []
        self.payments: list[Payment] = []
        self.payouts: list[Payout] = []
        self.stakings: list[Staking] = []
        self.rounds: dict[int, RoundRecord] = {}

    def emit(self, event: events.Event, secrets: Secrets | None = None) -> None:
        self.state.version += 1
        self.events.append((event, secrets))

    def note_staking(self, seat: Seat, kind: str, amount: int) -> None:
        number = self.state.round if self.state.in_round else self.state.round + 1
        self.stakings.append(Staking(number, seat.number, seat.player, kind, amount))

    def note_bet(self, seat: Seat) -> None:
        event = events.BetPlaced(seat.number, format_money(seat.bet), format_money(seat.stake))
        if seat.bet != seat.opening_bet:
            event.opening, event.boxes = format_money(seat.opening_bet), seat.boxes
            event.side_bets = [wager.side_view() for wager in seat.named_side_bets()]
        self.emit(event)

    def note_move(self, seat: Seat, action: str, cost: int) -> None:
        amounts = format_money(cost), format_money(seat.stake), format_money(seat.bet)
        self.emit(events.Moved(seat.number, self.state.hand_index, action, *amounts), self.backing_for_review(seat))

    def backing_for_review(self, seat: Seat) -> Secrets | None:
        """Return the bankroll as a hidden field if bets come from it, so a review knows what was affordable."""
        state = self.state
        return {NOBODY: {"backing": state.backing(seat.player)}} if state.policies.chips.from_bankroll else None

    def note_turn(self) -> None:
        state = self.state
        deadline = None if state.shown_deadline is None else format_instant(state.shown_deadline)
        self.emit(events.TurnChanged(state.phase, state.turn, deadline))

    def note_deal(self) -> None:
        state = self.state
        self.rounds[state.round] = RoundRecord(state.round, state.rules, state.dealt_at, state.first_event)
        self.emit(events.Dealt(state.round, [seat.number for seat in state.seats if seat.hands]))

    def note_card(self, seat: Seat | None, index: int, shoe_number: int | None, position: int | None) -> None:
        hand = self.state.hand_at(seat, index)
        card, (total, soft) = hand.cards[-1], count(hand.cards)
        number, shoe = seat.number if seat else DEALER, self.state.shoe
        event = events.CardDealt(number, index, card, total, soft, shoe_number, position, shoe.size - shoe.position)
        if not hand.hidden:
            self.emit(event)
            return
        if len(hand.cards) - 1 in hand.hidden:
            event.card = None
        # The dealer's total counts the cards on show; a player's is left out while any card is hidden.
        event.total, event.soft = (None, None) if seat else count(filter(None, hand.visible_cards()))
        self.emit(event, {seat.player if seat else NOBODY: {"card": card, "total": total, "soft": soft}})

    def note_reveal(self, seat: Seat | None, index: int) -> None:
        cards = self.state.hand_at(seat, index).cards
        self.emit(events.Revealed(seat.number if seat else DEALER, index, list(cards), *count(cards)))

    def note_hand(self, seat: Seat, index: int) -> None:
        if seat.number != DEALER:
            hand = seat.hands[index]
            free = format_money(hand.free) if hand.free else UNSET
            self.emit(events.HandChanged(seat.number, index, hand.status, format_money(hand.bet), free))

    def note_split(self, seat: Seat, index: int) -> None:
        self.emit(events.Split(seat.number, index, [hand.view() for hand in seat.hands[index : index + 2]]))

    def note_payment(self, seat: Seat, index: int, wager: Wager, gain: int, *, is_reversal: bool) -> None:
        state, dealer = self.state, self.state.dealer_seat
        assert wager.outcome is not None, "it has been paid"
        if gain and state.policies.chips.in_ledger:
            which = wager.kind, state.round, seat.number, index
            self.payments.append(Payment(seat.player, dealer.player if dealer else None, gain, *which, is_reversal))
        amounts = format_money(wager.net or 0), format_money(seat.stake), format_money(seat.bet)
        if wager.name:
            self.emit(events.SideBetPaid(seat.number, index, wager.side_view(), wager.outcome, *amounts[1:]))
            return
        hand, dealer_stake = index if wager.kind == "hand" else None, format_money(dealer.stake) if dealer else None
        self.emit(events.Paid(seat.number, hand, wager.outcome, *amounts, dealer_stake, wager.line or UNSET))

    def note_results(self, *, void: bool) -> None:
        state, results, by_seat = self.state, [], {}
        entries, dealer_cards = round_entries(state, void=void), state.dealer_hand.cards
        for seat in filter(state.is_playing, state.everyone):
            net = sum(entry.net or 0 for entry in entries if entry.seat == seat.number)
            seat.last_result = by_seat[seat.number] = Result(state.round, net, seat.hands, dealer_cards, seat.side_bets)
            results.append(events.SeatResult(seat.number, seat.name, format_money(net), seat.display_name or UNSET))
        self.emit(events.Settled(state.round, void, results, state.void_message))
        start = state.round, state.rules, state.dealt_at, state.first_event
        self.rounds[state.round] = RoundRecord(*start, state.version, void, dealer_cards, entries, by_seat)
