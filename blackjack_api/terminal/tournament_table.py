"""A session at one table of a tournament, where the seat is given and leaving it forfeits."""

from collections.abc import Callable
from contextlib import suppress

from blackjack_api.client import RemoteTable
from blackjack_api.terminal import table_commands, tournament_drawing
from blackjack_api.terminal.errors import TOURNAMENT_WORDINGS
from blackjack_api.terminal.notices import Notices
from blackjack_api.terminal.prompts import Question, you_in
from blackjack_api.terminal.screen import Screen
from blackjack_api.terminal.session import Quit, Session
from blackjack_api.values.views import TableView

_HELP = """\
  10, 2.50   bet that much; max bets the most, and Enter repeats your last bet
  h, hit     a move, by the letter in brackets or by its word
  l, look    the table, the stacks and the hands left
  standings  the ranks in the whole tournament
  rules      this table's rules and pay tables
  q, quit    quit, and choose whether to keep your place; Ctrl-C keeps it"""


class Forfeited(Exception):
    """The player has given up their place."""


class _PlayIsOver(Exception):
    pass


class TournamentSession(Session):
    _wordings = TOURNAMENT_WORDINGS

    def __init__(
        self, screen: Screen, table: RemoteTable, notices: Notices, show_standings: Callable[[], None]
    ) -> None:
        super().__init__(screen, table, notices=notices)
        self._show_standings = show_standings

    def play(self) -> None:
        """Play until the table is over. Raises Forfeited, or Quit if the player goes and keeps their place."""
        self._introduce()
        try:
            with suppress(_PlayIsOver):
                self._follow()
        finally:
            if self._reader:
                self._reader.is_stopped = True

    def _check_access(self) -> None:
        if you_in(self._view).seat is None or (self._view.tournament and self._view.tournament.over):
            raise _PlayIsOver

    def _run_command(self, question: Question, words: list[str]) -> TableView | None:
        match words:
            case ["q" | "quit" | "exit" | "leave"]:
                self._ask_before_quitting()
            case ["standings"]:
                self._show_standings()
            case ["l" | "look" | "bankroll"]:
                if self._view.round:
                    self._commentary.draw()
                self._screen.show(tournament_drawing.stacks(self._view))
            case ["u" | "undo" | "back"] | ["take", "back"]:
                raise ValueError("In a tournament, a bet cannot be taken back.")
            case ["?" | "hint"]:
                raise ValueError("A tournament has no hints.")
            case ["top" | "t" | "top-up" | "topup", *_]:
                raise ValueError("A tournament has no top-ups.")
            case _:
                return super()._run_command(question, words)
        return None

    def _ask_before_quitting(self) -> None:
        match self._ask("[k]eep your place and quit, [f]orfeit it for good, or [Enter] to play on").strip().lower():
            case "k" | "keep":
                raise Quit
            case "f" | "forfeit":
                self._check_access()  # play here may have ended while they were asked
                self._table.leave()
                raise Forfeited

    def _help(self) -> None:
        for line in f"{_HELP}\n{table_commands.HELP}".splitlines():
            self._screen.say(line)

    def _show_money(self) -> None:
        """Show nothing, since each hand begins with the stacks."""
