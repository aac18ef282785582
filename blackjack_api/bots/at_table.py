"""A bot that bets the minimum at one table, and follows its basic-strategy chart."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from blackjack_api.client import ApiError, RemoteTable
from blackjack_api.client.drop_in import bets_from_bankroll, is_drop_in, seed_for_bet, withdraw
from blackjack_api.values.views import SeatView, TableView, You
from tables.odds.strategy import Strategy

STAKE_IN_BETS = 20  # enough for any splits and doubles of a round
# After an error with one of these codes, a bot reads the table again.
_TABLE_MOVED_ON = (
    "stale_turn",
    "not_your_turn",
    "betting_closed",
    "already_bet",
    "not_seated",
    "already_seated",
    "seat_taken",
)


class Bot:
    def __init__(
        self,
        table: RemoteTable,
        stopping: threading.Event,
        pace: float = 0,
        on_status: Callable[[str], object] | None = None,
        *,
        overflow: bool = False,
    ) -> None:
        """Set the bot up. `on_status` is called with the table's status each time that the bot reads it."""
        self._on_status = on_status
        self._overflow = overflow
        self.table = table
        self.rounds = 0
        self._stopping = stopping
        self._pace = pace
        self._game: tuple[str, Any] | None = None
        self._strategy = Strategy({})
        # Another thread may call `leave`, which must not miss a bet that is on its way.
        self._betting = threading.Lock()

    def play(self, rounds: int | None = None) -> None:
        """Play so many rounds, or until told to stop. A bot that loses its seat takes another."""
        view = self.table.view()
        if view.solo:
            view = self.table.change(client_seed=secrets.token_hex(8))
        while not self._stopping.is_set():
            if self._on_status:
                self._on_status("under maintenance" if view.maintenance is True else view.status)
            you = _you(view)
            is_playing = view.phase != "betting" and you.seat is not None and bool(_seat(view).hands)
            if rounds is not None and self.rounds >= rounds and not is_playing and not _has_bet(view):
                return
            try:
                view = self._step(view)
            except ApiError as error:
                if error.code == "table_closed":
                    self._stopping.wait(2)
                elif error.code not in _TABLE_MOVED_ON:
                    raise
                view = self.table.view()

    def leave(self) -> None:
        with self._betting, suppress(ApiError):
            view = self.table.view()
            if bets_from_bankroll(view):  # nobody leaves such a table, where a hand would wait for its time-out
                withdraw(self.table)
            else:
                self.table.leave()

    def _drop_in(self, view: TableView) -> TableView:
        """Bet without a seat, or wait until there is room."""
        self._strategy_at(view)  # before any clock runs: the first request may have to compute it
        if view.phase != "betting" or view.status != "open" or len(view.seats) >= view.rules["seats"]:
            return self.table.view(wait=5)
        if not _you(view).actions:
            self._refill_if_short(Decimal(view.rules["min_bet"]))  # if it is still broke, the bet's error says so
        self._stopping.wait(self._pace)
        return self._bet(view)

    def _step(self, view: TableView) -> TableView:
        you, bet = _you(view), Decimal(view.rules["min_bet"])
        if view.maintenance is True and not you.actions:
            return self.table.view(wait=5)
        if you.seat is None and is_drop_in(view):
            return self._drop_in(view)
        if you.seat is None and you.queue_position is None:
            self._strategy_at(view)  # before any clock runs: the first request may have to compute it
            self._refill_if_short(bet)
            return self.table.join(client_seed=secrets.token_hex(8), overflow=self._overflow)
        if view.solo and view.phase == "betting" and view.status == "open" and not you.actions:
            self._refill_if_short(bet)
            return self._bet(view)  # if it is still broke, the error says so
        may_top_up = you.seat and not view.solo and view.phase == "betting" and not _has_bet(view)
        if may_top_up and Decimal(_seat(view).stake) < STAKE_IN_BETS * bet:
            self._refill_if_short(bet - Decimal(_seat(view).stake))
            if amount := min(Decimal(self.table.client.me()["bankroll"]), 2 * STAKE_IN_BETS * bet):
                return self.table.top_up(amount)
            if not you.actions and view.status == "open":
                return self.table.leave()  # broke; the next join says so
        if not you.actions:
            return self.table.view(wait=5)  # short, since pausing the table does not end the wait
        self._stopping.wait(self._pace)
        if "bet" in you.actions:
            return self._bet(view)
        if "insurance" in you.actions:
            return self.table.move("insurance", view, take=False)
        return self.table.move(best_move(self._strategy_at(view), view), view)

    def _bet(self, view: TableView) -> TableView:
        with self._betting:
            if not self._stopping.is_set():
                view = self.table.bet(view.rules["min_bet"], view, client_seed=seed_for_bet(view))
                self.rounds += 1
        return view

    def _refill_if_short(self, needed: Decimal) -> None:
        if Decimal(self.table.client.me()["bankroll"]) < needed:
            with suppress(ApiError):
                self.table.client.request("POST", "/me/refill")

    def _strategy_at(self, view: TableView) -> Strategy:
        if self._game != (game := (view.variant, view.rules)):
            odds = self.table.read("odds")
            self._game, self._strategy = game, Strategy(odds["chart"], odds.get("charts") or {})
        return self._strategy


def best_move(strategy: Strategy, view: TableView) -> str:
    """Return the chart's move for the caller's hand whose turn it is. It never needs an amount."""
    assert view.turn is not None
    you, hand = _you(view), _seat(view).hands[view.turn.hand or 0]
    funds = Decimal(you.bankroll or _seat(view).stake)
    # A double for less may be legal, but a chart's double is a full one.
    legal = {option.action for option in you.options if option.legal and Decimal(option.cost) <= funds}
    is_doubled = any(option.reason == "hand_doubled" for option in you.options)
    cards, dealer_cards = list(filter(None, hand.cards)), list(filter(None, view.dealer.cards))
    return strategy.choose(cards, dealer_cards, legal, doubled=is_doubled, free=hand.bet == "0.00")


def _you(view: TableView) -> You:
    assert view.you is not None, "a bot is signed in"
    return view.you


def _seat(view: TableView) -> SeatView:
    return next(seat for seat in view.seats if seat.seat == _you(view).seat)


def _has_bet(view: TableView) -> bool:
    return _you(view).seat is not None and _seat(view).bet != "0.00"
