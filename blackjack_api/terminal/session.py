"""One session at a table: it follows the events, prompts the player, and sends their answers."""

import math
import secrets
import time
from contextlib import suppress
from datetime import datetime

from blackjack_api.client import ApiError, RemoteTable
from blackjack_api.client.drop_in import bets_from_bankroll, is_drop_in, seed_for_bet, withdraw
from blackjack_api.client.results import as_view
from blackjack_api.terminal import prompts, rule_sheet, table_commands
from blackjack_api.terminal.bets import TypedBet, read_bet
from blackjack_api.terminal.catalog import Catalog
from blackjack_api.terminal.commentary import Commentary
from blackjack_api.terminal.drawing import signed
from blackjack_api.terminal.errors import WORDINGS, explain, ignoring, wording
from blackjack_api.terminal.event_reader import EventReader
from blackjack_api.terminal.names import DEALER, isolated
from blackjack_api.terminal.notices import Notices
from blackjack_api.terminal.prompts import Question, read_amount, read_yes_or_no, you_in
from blackjack_api.terminal.screen import Screen, text
from blackjack_api.terminal.seating import take_seat
from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.scalars import parse_integer
from blackjack_api.values.variants import VariantInfo
from blackjack_api.values.views import TableView

_TICK_SECONDS = 0.05
_PAUSE_POLL_SECONDS = 3
_SOLO_COUNTDOWN_SECONDS = 60  # nobody waits at one's own table, so only the end of its hour is counted down
_HELP = """\
  10, 2.50   bet that much; max bets the most, and Enter repeats your last bet
  h, hit     a move, by the letter in brackets or by its word
  ?, hint    the best move, and what each is worth
  u, undo    take your bet back before the deal
  l, look    the table and your bankroll
  rules      this table's rules and pay tables
  q, quit    leave the table, as Ctrl-C does"""
_STAKE_HELP = "  t 50       top up your stake by 50; at a hot-seat table, t 50 2 tops up seat 2"


def why_closed(view: TableView) -> str:
    return f"This table has been {'deleted' if view.deleted else 'closed'}."


class Quit(Exception):
    """The player asks to leave."""


class AccessLost(Exception):
    """The player was removed from a private table, or it was closed. The message says which."""


class Session:
    _wordings = WORDINGS

    def __init__(
        self,
        screen: Screen,
        table: RemoteTable,
        *,
        as_dealer: bool = False,
        buy_in: str | None = None,
        queues: bool = False,
        notices: Notices | None = None,
    ) -> None:
        self._screen = screen
        self._as_dealer = as_dealer
        self._buy_in = buy_in
        self._queues = queues
        self._username = table.client.me()["username"]
        self._catalog = Catalog(table.client.variants())
        self._notices = notices or Notices(screen, table.client.url)
        self._is_removed = False
        self._last_bets: dict[int | None, TypedBet] = {}
        self._switch_to(table, table.view())

    def _switch_to(self, table: RemoteTable, view: TableView) -> None:
        self._table = table
        self._view, self._seen_at = view, time.monotonic()
        self._commentary = Commentary(self._screen, view, self._catalog, self._username)
        self._reader: EventReader | None = None  # started after the join, when it needs no invite
        self._own_version = 0  # of the player's latest change, which the stream must show before the next question
        self._bankroll_round: int | None = None

    @property
    def _game(self) -> VariantInfo:
        return self._catalog.games[self._view.variant]

    def play(self) -> None:
        """Play until an exception: Quit, AccessLost, the end of input, Ctrl-C, or trouble with the server."""
        self._introduce()
        view, you = self._view, you_in(self._view)
        if view.solo:
            self._table.change(client_seed=secrets.token_hex(8))
        elif is_drop_in(view):
            self._screen.say("This is a drop-in table: a bet takes a seat for one round, straight from your bankroll.")
        elif you.seat is None and you.queue_position is None:
            self._own_version = self._join().version
        self._follow()

    def _introduce(self) -> None:
        view = self._view
        limits = f"bets from {view.rules['min_bet']} to {view.rules['max_bet']}"
        like = f" as at {view.like}" if view.like and (view.solo or view.private) else ""
        self._screen.say(f"{isolated(view.name)}: {self._game.title}{like}, {limits}.", "bold")
        self._screen.say("End each answer with Enter. Type help for the keys, rules for the rules, or q to leave.")
        if self._game.notes:
            self._screen.say(" ".join(self._game.notes))
        for typed, meaning in rule_sheet.examples(view, self._catalog):
            self._screen.say(f"Typing {typed} {meaning}.")
        if table_commands.owns_private_table(view):
            table_commands.show_invite(self._screen, self._table.link())
        self._notices.watch()
        if view.maintenance is True:
            self._screen.say("The service is under maintenance. Play goes on when that is over.", "bold yellow")
        self._commentary.update(view)

    def _follow(self) -> None:
        timeout = 0.0
        while True:
            self._read_events(timeout)
            self._notices.show_if_new()
            is_current = self._view.version >= max(self._own_version, self._commentary.last_event)
            if is_current:
                self._check_access()
                self._read_what_no_stream_tells()
            timeout = 0 if is_current and self._poll_keyboard() else _TICK_SECONDS

    def leave(self) -> None:
        """Give up the seat, and tell how that ends a hand in play."""
        self._table.client.patience = 3
        if self._view.solo:
            if self._table.view().turn:
                self._screen.say("Your hand waits for you. It stands an hour after your last move.")
        elif is_drop_in(self._view):
            view = withdraw(self._table)
            self._narrate_the_rest()
            if you_in(view).seat is not None:
                self._screen.say("Your hand stands, and is paid when the round is over.")
        else:
            with ignoring("not_found"):  # a private table may be closed to them by now
                self._give_up_seat()
        self._screen.say(f"You have left the table. {self.bankroll()}", "bold")

    def _give_up_seat(self) -> None:
        view = None
        with ignoring("not_seated"):
            view = self._table.leave()
        self._narrate_the_rest()
        if view and you_in(view).seat is not None:
            self._screen.say("Your hand stands, and your stake comes back when the round is over.")

    def _narrate_the_rest(self) -> None:
        for event in self._table.read("events", after=self._commentary.last_event)["results"]:
            self._commentary.narrate(event)

    def _read_what_no_stream_tells(self) -> None:
        """Read the view for the bankroll of a player without a seat, or to see whether a paused parent has resumed."""
        view, you = self._view, you_in(self._view)
        lacks_bankroll = is_drop_in(view) and "bet" in you.actions and you.bankroll is None
        may_resume = view.status == "paused" and view.like and time.monotonic() - self._seen_at > _PAUSE_POLL_SECONDS
        if lacks_bankroll or may_resume:
            self._view, self._seen_at = self._table.view(), time.monotonic()
            self._own_version = self._view.version

    def _check_access(self) -> None:
        view, you = self._view, you_in(self._view)
        if view.private and you.seat is None and you.queue_position is None:
            if self._is_removed and not you.owner:
                raise AccessLost("You were removed from this table. Only a new invite lets you return.")
            if view.status == "closed":
                raise Quit if you.owner else AccessLost(why_closed(view))

    def _read_events(self, timeout: float) -> None:
        self._reader = self._reader or EventReader(self._table, self._view.version)
        try:
            for frame, arrived_at in self._reader.arrivals(timeout):
                if frame.name == "snapshot":
                    self._view, self._seen_at = as_view(frame.data), arrived_at
                    self._commentary.update(self._view)
                else:
                    self._commentary.narrate(frame.data)
                    if (
                        frame.name == "renamed"
                        and (you := self._view.you)
                        and you.seat is not None
                        and frame.data["seat"] == you.seat
                    ):
                        self._username = self._commentary.username = frame.data["player"]  # staff may have changed it
                    if frame.name == "left" and frame.data["player"] == self._username:
                        self._is_removed = frame.data["reason"] == "removed" and "new_season" not in frame.data
        except ApiError as error:
            if error.code != "not_found" or not self._view.private:
                raise
            self._check_access()
            raise AccessLost(
                "You were removed from this table, or its invite was replaced. Ask for a new link."
            ) from None

    def _countdown(self) -> str:
        view = self._view
        if view.deadline is None:
            return ""
        left = datetime.fromisoformat(view.deadline) - datetime.fromisoformat(view.server_time)
        seconds = max(0, math.ceil(left.total_seconds() - (time.monotonic() - self._seen_at)))
        return "" if view.solo and seconds > _SOLO_COUNTDOWN_SECONDS else f"{seconds}s"

    def _poll_keyboard(self) -> bool:
        """Poll the keyboard once. Returns False if it was not read: piped answers are kept for real questions."""
        view = self._view
        question = prompts.question_in(view, self._game, self._last_bets.get(you_in(view).seat))
        if question.kind == "wait" and not self._screen.is_live:
            return False
        if question.kind in ("bet", "top-up", "broke") and self._bankroll_round != view.round and not view.hot_seat:
            self._bankroll_round = view.round
            self._show_money()
        answer = self._screen.poll(question.prompt, _TICK_SECONDS, clock=self._countdown())
        if answer is not None:
            self._handle_input(question, answer)
        return True

    def _ask(self, question: str) -> str:
        """Ask a follow-up question, while events and the countdown go on."""
        while (answer := self._screen.poll(text(question), _TICK_SECONDS, clock=self._countdown())) is None:
            self._read_events(0)
        return answer

    def _handle_input(self, question: Question, answer: str) -> None:
        try:
            if table_commands.run(self._screen, self._table, self._view, answer, self._ask):
                self._own_version = self._table.view().version
            elif changed := self._run_command(question, answer.lower().split()):
                self._own_version = changed.version
        except (ValueError, ApiError) as error:
            if isinstance(error, ApiError) and error.code == "not_authenticated":
                raise
            self._screen.say(explain(error, self._wordings), "red")

    def _run_command(self, question: Question, words: list[str]) -> TableView | None:
        match words:
            case ["q" | "quit" | "exit" | "leave"]:
                raise Quit
            case ["help"]:
                self._help()
            case ["rules"]:
                rule_sheet.show(self._screen, self._view, self._catalog)
            case ["u" | "undo" | "back"] | ["take", "back"]:
                return self._take_back()
            case ["?" | "hint"]:
                self._hint(question)
            case ["l" | "look" | "bankroll"]:
                self._commentary.draw()
                self._show_money()
            case ["top" | "t" | "top-up" | "topup", *_] if bets_from_bankroll(self._view):
                raise ValueError("There is no stake to top up here: bets come straight from your bankroll.")
            case ["top", "up", *rest] | ["t" | "top-up" | "topup", *rest]:
                return self._top_up(rest or self._ask("Top up by how much?").split())
            case _:
                return self._answer_question(question, words)
        return None

    def _help(self) -> None:
        stakes = "" if bets_from_bankroll(self._view) else _STAKE_HELP
        owners = table_commands.OWNERS_HELP if table_commands.owns_private_table(self._view) else ""
        examples = (f"  {typed:<9}  {meaning}" for typed, meaning in rule_sheet.examples(self._view, self._catalog))
        for part in (_HELP, *examples, stakes, table_commands.HELP, owners):
            for line in part.splitlines():
                self._screen.say(line)

    def _answer_question(self, question: Question, words: list[str]) -> TableView | None:
        match question.kind:
            case "bet":
                return self._bet(words[1:] if words[1:] and words[0] in ("b", "bet") else words)
            case "offer" if offer := prompts.open_offer(self._view, self._game):
                take, amount = prompts.read_offer_answer(self._view, words)
                return self._table.move(offer.name, self._view, take=take, amount=amount)
            case "move":
                return self._move(words)
            case "top-up":
                return self._top_up(words)
            case "broke":
                return self._ask_for_refill()
            case "cover":
                return self._table.top_up(read_amount(words), DEALER)
            case "rejoin":
                if not read_yes_or_no(" ".join(words)):
                    raise Quit
                return self._join()
        if words and self._view.maintenance is True and self._view.phase == "betting":
            raise ValueError(wording("maintenance", {}))
        if words:
            has_top_ups = not (bets_from_bankroll(self._view) or self._view.tournament)
            meanwhile = "look, top up or quit" if has_top_ups else "look or quit"
            raise ValueError(f"It is not your turn. You can {meanwhile} meanwhile.")
        return None

    def _bet(self, words: list[str]) -> TableView:
        view, seat = self._view, you_in(self._view).seat
        if words:
            # Where the player's own limits leave no room, `max` tries the minimum, and the error says why.
            most = prompts.max_amount(view) or view.rules["min_bet"]
            bet = read_bet(" ".join(words), view.rules, self._catalog.offered_side_bets(view), most)
        else:
            bet = prompts.usual_bet(view, self._last_bets.get(seat))
        changed = self._table.bet(
            bet.amount, view, seat, boxes=bet.boxes, side=bet.side, client_seed=seed_for_bet(view)
        )
        self._last_bets[seat] = bet._replace(amount=prompts.amount_placed(changed, bet)) if bet.amount == "max" else bet
        return changed

    def _take_back(self) -> TableView:
        if not (seat := prompts.seat_with_a_bet(self._view)):
            is_dealt = self._view.phase != "betting"
            raise ValueError("A bet can be taken back only before the deal." if is_dealt else "You have no bet.")
        return self._table.take_back(self._view, seat.seat)

    def _move(self, words: list[str]) -> TableView:
        view, most = self._view, you_in(self._view).max_bet
        move, typed = prompts.read_move(view, self._game, words)
        option = prompts.option_for(view, move.name)
        if not option.legal:
            params = view.rules | {"cost": option.cost, "available": format_money(prompts.funds(view))}
            if (why := wording(option.reason, params, self._wordings)) or move.needs:
                raise ValueError(why or f"You cannot {move.title.lower()} now.")
            # The reason is unknown here, so the move is sent, and the server's message says why not.
        elif move.needs == "amount":
            typed = typed or self._ask(f"{move.title} for up to {most}, [Enter] for {most}").split() or [most]
        amount = read_amount(typed) if typed else prompts.reduced_amount(view, option)
        return self._table.move(move.name, view, amount=amount)

    def _top_up(self, words: list[str]) -> TableView:
        seat = parse_integer(words.pop(), 0, 50) if self._view.hot_seat and len(words) == 2 else None
        amount = read_amount(words)
        self._refill_if_broke()
        return self._table.top_up(amount, seat)

    def _join(self) -> TableView:
        self._refill_if_broke()
        table, view = take_seat(
            self._table, self._view, buy_in=self._buy_in, as_dealer=self._as_dealer, queues=self._queues
        )
        if view.id != self._view.id:
            self._screen.say(f"Your seat is at {isolated(view.name)} ({view.id}), which has the same game.", "bold")
            if self._reader:
                self._reader.is_stopped = True
            self._switch_to(table, view)
            self._commentary.update(view)
        return view

    def _refill(self) -> None:
        amount = self._table.client.request("POST", "/me/refill")["amount"]
        self._screen.say(f"The daily refill adds {amount}.", "green")

    def _refill_if_broke(self) -> None:
        client, view = self._table.client, self._view
        if not view.practice and cents_of(client.me()["bankroll"]) < cents_of(view.rules["min_bet"]):
            with suppress(ApiError):  # the server decides who is due one
                self._refill()

    def _ask_for_refill(self) -> TableView:
        """Ask for the refill if it is still needed. No event reports a bankroll, so the view is read again."""
        if not you_in(self._table.view()).actions:
            self._refill()
        self._view = self._table.view()
        return self._view

    def _hint(self, question: Question) -> None:
        if question.kind not in ("move", "offer"):
            raise ValueError("Hints are for a hand in play. Type help for the keys.")
        if not self._view.rules.get("advice"):
            raise ValueError("This table gives no hints.")
        advice = self._table.read("advice")
        if "take" in advice:
            verdict, gain = "take" if advice["take"] else "decline", advice["ev"]["insurance"]
            self._screen.say(f"Hint: {verdict} insurance. Its expected gain in bets: {gain:+.3f}.", "green")
            return
        words = {move.name: prompts.move_word(self._view, move) for move in self._game.moves}
        ranked = sorted(advice["ev"].items(), key=lambda each: -each[1])
        worth = ", ".join(f"{words[move]} {ev:+.3f}" for move, ev in ranked)
        self._screen.say(f"Hint: {words[advice['action']]}. Expected gain in bets: {worth}.", "green")

    def bankroll(self) -> str:
        me = self._table.client.me()
        in_play = "" if me["in_play"] == "0.00" else f", and {me['in_play']} in play"
        return f"Bankroll {me['bankroll']}{in_play}."

    def _show_money(self) -> None:
        view, seat, result = self._view, prompts.own_seat(self._view), you_in(self._view).last_result
        last = f"Last round {signed(result.net)}. " if result and result.round == view.round else ""
        practice = f"Stake {seat.stake}, in practice chips." if seat else "The chips here are for practice."
        self._screen.say(last + (practice if view.practice else self.bankroll()), "cyan")
