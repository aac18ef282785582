"""Takes the player through a tournament: the entry, the waits, each of their tables, and the result."""

import time
from itertools import islice

from blackjack_api.client import ApiError, Client, RemoteTournament, TournamentView
from blackjack_api.client.calls.tournament import has_ended
from blackjack_api.terminal import tournament_drawing as drawing
from blackjack_api.terminal.errors import explain, ignoring
from blackjack_api.terminal.notices import Notices
from blackjack_api.terminal.prompts import read_yes_or_no
from blackjack_api.terminal.screen import Screen, text
from blackjack_api.terminal.session import Quit
from blackjack_api.terminal.tournament_table import Forfeited, TournamentSession
from blackjack_api.values.money import cents_of

_POLL_SECONDS = 1


def _waiting_for(view: TournamentView) -> str:
    assert view.you
    if view.status == "open":
        return f"Waiting for the start, with {drawing.counted(view.entrants, 'entrant')}"
    if view.you.status == "through":
        return "You go on. Waiting for the other tables"
    return "You have played your last hand. Waiting for the result" if view.you.status == "done" else "Taking your seat"


class TournamentVisit:
    def __init__(self, screen: Screen, client: Client, tournament: RemoteTournament, command: str) -> None:
        """Set up a visit. `command` is what the player can type to come back."""
        self._screen = screen
        self._client = client
        self._tournament = tournament
        self._command = command
        self._notices = Notices(screen, client.url)

    def run(self) -> None:
        """Enter if need be, and play to the end. Only the player's own answer gives up their place."""
        view = self._tournament.view()
        self._screen.say(drawing.terms(view), "bold")
        if view.you is None and "enter" not in view.may:
            if not view.ended_at:
                self._screen.say("You cannot enter it now.", "yellow")
            self._show_standings()
            return
        if not view.ended_at:
            self._screen.say(drawing.schedule(view))
        if view.you is None:
            if not self._accepts_fee(view):
                return
            self._tournament.enter()
            self._screen.say("You have entered.", "green")
        try:
            self._play()
        except Forfeited:
            self._screen.say("You have given up your place.", "bold")
        except (Quit, EOFError, KeyboardInterrupt):
            self._client.patience = 3
            self._say_goodbye()
        else:
            self._show_standings()

    def _confirm(self, question: str) -> bool:
        while True:
            try:
                return read_yes_or_no(self._screen.ask(f"{question} [y]es [n]o").strip().lower())
            except ValueError as error:
                self._screen.say(str(error), "red")

    def _accepts_fee(self, view: TournamentView) -> bool:
        return not cents_of(view.entry_fee) or self._confirm(f"Pay {view.entry_fee} from your bankroll to enter?")

    def _play(self) -> None:
        self._notices.watch()
        last_table, last_prompt = None, None
        while not has_ended(view := self._tournament.view()) and (you := view.you):
            if you.status == "done" and drawing.ends_much_later(view):
                return
            if drawing.starts_much_later(view) and not self._screen.is_live:  # no q could end that wait
                raise Quit
            if you.status == "playing" and you.table and you.table != last_table:
                table, last_table, last_prompt = self._tournament.table(you.table), you.table, None
                TournamentSession(self._screen, table, self._notices, self._show_standings).play()
                continue
            self._notices.show_if_new()
            prompt = _waiting_for(view)
            if self._screen.is_live:
                keys = ", ".join(["start"] * ("start" in view.may) + ["standings", "q"])
                if (answer := self._screen.poll(text(f"{prompt} (type {keys})", "italic"), _POLL_SECONDS)) is not None:
                    self._answer(view, answer.strip().lower())
            else:  # piped answers are kept for real questions
                if prompt != last_prompt:
                    self._screen.say(f"{(last_prompt := prompt)}.")
                time.sleep(_POLL_SECONDS)

    def _answer(self, view: TournamentView, answer: str) -> None:
        try:
            match answer:
                case "q" | "quit" | "exit" | "leave":
                    refund = f", and get your {view.entry_fee} back" if cents_of(view.entry_fee) else ""
                    if "withdraw" in view.may and self._confirm(f"Withdraw from the tournament{refund}?"):
                        self._tournament.withdraw()
                    raise Quit
                case "start":
                    self._tournament.start()
                case "standings" | "l" | "look":
                    self._show_standings()
                case _ if answer:
                    self._screen.say("There is nothing to play now. Type standings, or q to quit.", "red")
        except ApiError as error:
            if error.code == "not_authenticated":
                raise
            self._screen.say(explain(error), "red")

    def _say_goodbye(self) -> None:
        view = None
        with ignoring("not_found"):  # whoever has withdrawn from a private one needs its invite again
            view = self._tournament.view()
        if view is None or view.you is None:
            self._screen.say("You have withdrawn.", "bold")
        elif view.you.status == "done":
            self._show_standings()
        else:
            absence = "While you are away, your turns time out: you bet the minimum and stand."
            if view.ends_at:
                absence = f"Each hand that is not played by {drawing.local_time(view.ends_at)} costs {view.min_bet}."
            self._screen.say(f"You keep your place. {absence}", "bold")
            self._screen.say("To come back:")
            self._screen.show_link(self._command)

    def _show_standings(self) -> None:
        view = self._tournament.view()
        if view.status != "cancelled":
            username = self._client.me()["username"] if view.you else None
            rows = list(islice(self._tournament.standings(), drawing.STANDINGS_SHOWN))
            self._screen.show(drawing.standings(view, rows, username))
        if view.status != "finished":
            self._screen.say(drawing.schedule(view))
        if placing := drawing.placing(view):
            self._screen.say(f"You {'finish at' if view.status == 'finished' else 'are at'} {placing}.", "bold")
