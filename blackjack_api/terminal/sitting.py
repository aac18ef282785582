"""One sitting at a table: follow it, ask the player, and send the answers."""

import math
import queue
import re
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from blackjack_api.client import ApiError, Client, Frame, RemoteTable
from blackjack_api.client.api import as_view
from blackjack_api.terminal import questions
from blackjack_api.terminal.commentary import Commentary
from blackjack_api.terminal.drawing import signed
from blackjack_api.terminal.questions import Question, read_amount, read_yes_or_no, you_in
from blackjack_api.terminal.screen import Screen, text
from blackjack_api.values.money import cents_of
from blackjack_api.values.scalars import parse_whole
from tables.engine.state import DEALER
from tables.presenters.types import TableView


class Feed:
    def __init__(self, table: RemoteTable, after: int) -> None:
        self._arrivals: queue.SimpleQueue[tuple[Frame, float] | Exception] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[table, after], daemon=True).start()

    def _read(self, table: RemoteTable, after: int) -> None:
        try:
            with Client(table.client.url, table.client.token, patience=table.client.patience) as client:
                for frame in client.table(table.id).stream(after, views=True):
                    self._arrivals.put((frame, time.monotonic()))
        except Exception as error:  # raised again where the game can deal with it
            self._arrivals.put(error)

    def arrivals(self, patience: float) -> Iterator[tuple[Frame, float]]:
        """The frames so far, each with the monotonic time at which it came."""
        with suppress(queue.Empty):
            while True:
                arrival = self._arrivals.get(timeout=patience)
                if isinstance(arrival, Exception):
                    raise arrival
                yield arrival
                patience = 0


_TICK_SECONDS = 0.05
_HELP = """\
  10, 2.50   bet that much; Enter repeats your last bet
  h, hit     a move, by the letter in brackets or by its word
  ?, hint    the best move, and what each is worth
  t 50       top up your stake by 50; at a hot-seat table, t 50 2 tops up seat 2
  l, look    the table and your bankroll
  q, quit    leave the table, as Ctrl-C does"""
_TOO_LATE = ("stale_turn", "not_your_turn", "betting_closed")


class Quit(Exception):
    """The player has had enough."""


class Sitting:
    def __init__(self, screen: Screen, table: RemoteTable, *, as_dealer: bool, buy_in: str | None) -> None:
        self._screen = screen
        self._table = table
        self._as_dealer = as_dealer
        self._buy_in = buy_in
        self._view, self._seen_at = table.view(), time.monotonic()
        self._commentary = Commentary(screen, self._view)
        self._feed = Feed(table, self._view.version)
        self._own_version = 0  # of the player's latest change, which the stream must show before the next question
        self._last_bets: dict[int | None, str] = {}
        self._bankroll_round: int | None = None

    def play(self) -> None:
        """Ends only by an exception: Quit, the end of input, Ctrl-C, or trouble with the server."""
        view, you = self._view, you_in(self._view)
        limits = f"bets from {view.rules['min_bet']} to {view.rules['max_bet']}"
        self._screen.say(f"{view.name}: {view.variant}, {limits}.", "bold")
        self._screen.say("End each answer with Enter. Type help for the keys, or q to leave.")
        self._commentary.see(view)
        if you.seat is None and you.queue_position is None:
            self._own_version = self._join().version
        patience = 0.0
        while True:
            self._follow(patience)
            is_current = self._view.version >= max(self._own_version, self._commentary.last_event)
            patience = 0 if is_current and self._listen() else _TICK_SECONDS

    def leave(self) -> None:
        """Give up the seat, and tell how that ends a hand in play."""
        client = self._table.client
        client.patience = 3
        try:
            view = self._table.leave()
        except ApiError as error:
            if error.code != "not_seated":
                raise
            view = self._table.view()
        for event in client.request("GET", f"{self._table.path}/events", after=self._commentary.last_event)["results"]:
            self._commentary.tell(event)
        if you_in(view).seat is not None:
            self._screen.say("Your hand stands, and your stake comes back when the round is over.")
        self._screen.say(f"You have left the table. {self._bankroll()}", "bold")

    def _follow(self, patience: float) -> None:
        for frame, arrived_at in self._feed.arrivals(patience):
            if frame.name == "snapshot":
                self._view, self._seen_at = as_view(frame.data), arrived_at
                self._commentary.see(self._view)
            else:
                self._commentary.tell(frame.data)

    def _countdown(self) -> str:
        view = self._view
        if view.deadline is None:
            return ""
        left = datetime.fromisoformat(view.deadline) - datetime.fromisoformat(view.server_time)
        return f"{max(0, math.ceil(left.total_seconds() - (time.monotonic() - self._seen_at)))}s"

    def _listen(self) -> bool:
        """Give the keyboard a moment. Returns False if it was not read: piped answers are kept for questions."""
        view = self._view
        question = questions.question_in(view, self._last_bets.get(you_in(view).seat))
        if question.kind == "wait" and not self._screen.is_live:
            return False
        if question.kind in ("bet", "top-up") and self._bankroll_round != view.round and not view.hot_seat:
            self._bankroll_round = view.round
            self._tell_money()
        answer = self._screen.poll(question.prompt, _TICK_SECONDS, clock=self._countdown())
        if answer is not None:
            self._answer(question, answer.lower().split())
        return True

    def _ask(self, question: str) -> str:
        """A further question, during which the table and its clock go on."""
        while (answer := self._screen.poll(text(question), _TICK_SECONDS, clock=self._countdown())) is None:
            self._follow(0)
        return answer

    def _answer(self, question: Question, words: list[str]) -> None:
        try:
            if changed := self._obey(question, words):
                self._own_version = changed.version
        except ValueError as error:
            self._screen.say(str(error), "red")
        except ApiError as error:
            if error.code == "not_authenticated":
                raise
            reason = "Too late: the table has moved on." if error.code in _TOO_LATE else str(error)
            reason = re.sub(r"with POST \S+/top-up", "with t and an amount", reason.removeprefix("amount: "))
            self._screen.say(reason, "red")

    def _obey(self, question: Question, words: list[str]) -> TableView | None:
        match words:
            case ["q" | "quit" | "exit" | "leave"]:
                raise Quit
            case ["help"]:
                for line in _HELP.splitlines():
                    self._screen.say(line)
            case ["?" | "hint"]:
                self._hint(question)
            case ["l" | "look" | "bankroll"]:
                self._commentary.draw()
                self._tell_money()
            case ["top", "up", *rest] | ["t" | "top-up" | "topup", *rest]:
                return self._top_up(rest or self._ask("Top up by how much?").split())
            case _:
                return self._reply(question, words)
        return None

    def _reply(self, question: Question, words: list[str]) -> TableView | None:
        match question.kind:
            case "bet":
                return self._bet(words[1:] if words[1:] and words[0] in ("b", "bet") else words)
            case "insurance":
                return self._table.move("insurance", self._view, take=read_yes_or_no(" ".join(words)))
            case "move":
                return self._move(words)
            case "top-up":
                return self._top_up(words)
            case "cover":
                return self._table.top_up(read_amount(words), DEALER)
            case "rejoin":
                if not read_yes_or_no(" ".join(words)):
                    raise Quit
                return self._join()
        if words:
            raise ValueError("It is not your turn. You can look, top up or quit meanwhile.")
        return None

    def _bet(self, words: list[str]) -> TableView:
        view, seat = self._view, you_in(self._view).seat
        amount = read_amount(words) if words else questions.usual_bet(view, self._last_bets.get(seat))
        changed = self._table.bet(amount, view, seat)
        self._last_bets[seat] = amount
        return changed

    def _move(self, words: list[str]) -> TableView:
        view = self._view
        is_buy = words[:1] in (["b"], ["buy"])
        action = questions.read_move(view, words[0] if is_buy else " ".join(words))
        if action != "buy":
            return self._table.move(action, view)
        if action not in you_in(view).actions:
            raise ValueError("You cannot buy this card.")
        most = you_in(view).max_bet
        typed = words[1:] or self._ask(f"Buy for up to {most}, [Enter] for {most}").split()
        return self._table.move(action, view, amount=read_amount(typed or [most]))

    def _top_up(self, words: list[str]) -> TableView:
        seat = parse_whole(words.pop(), 0, 50) if self._view.hot_seat and len(words) == 2 else None
        amount = read_amount(words)
        self._refill_if_broke()
        return self._table.top_up(amount, seat)

    def _join(self) -> TableView:
        self._refill_if_broke()
        return self._table.join(self._buy_in, client_seed=secrets.token_hex(8), dealer=self._as_dealer or None)

    def _refill_if_broke(self) -> None:
        client, view = self._table.client, self._view
        if not view.practice and cents_of(client.me()["bankroll"]) < cents_of(view.rules["min_bet"]):
            with suppress(ApiError):  # the server decides who is due one
                self._screen.say(f"The daily refill adds {client.request('POST', '/me/refill')['amount']}.", "green")

    def _hint(self, question: Question) -> None:
        if question.kind not in ("move", "insurance"):
            raise ValueError("Hints are for a hand in play. Type help for the keys.")
        if not questions.gives_hints(self._view):
            raise ValueError("This table gives no hints.")
        advice = self._table.read("advice")
        if "take" in advice:
            verdict, gain = "take" if advice["take"] else "decline", advice["ev"]["insurance"]
            self._screen.say(f"Hint: {verdict} insurance. Its expected gain in bets: {gain:+.3f}.", "green")
            return
        worth = ", ".join(f"{move} {ev:+.3f}" for move, ev in sorted(advice["ev"].items(), key=lambda each: -each[1]))
        self._screen.say(f"Hint: {advice['action']}. Expected gain in bets: {worth}.", "green")

    def _bankroll(self) -> str:
        me = self._table.client.me()
        in_play = "" if me["in_play"] == "0.00" else f", and {me['in_play']} in play"
        return f"Bankroll {me['bankroll']}{in_play}."

    def _tell_money(self) -> None:
        view, seat, result = self._view, questions.own_seat(self._view), you_in(self._view).last_result
        last = f"Last round {signed(result.net)}. " if result and result.round == view.round else ""
        practice = f"Stake {seat.stake}, in practice chips." if seat else "The chips here are for practice."
        self._screen.say(last + (practice if view.practice else self._bankroll()), "cyan")
