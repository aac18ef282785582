"""`blackjack bots --tournament`: enters bots, plays with them to the end, and prints the result."""

import argparse
import secrets
import signal
import sys
import threading
from itertools import islice
from typing import NoReturn

from blackjack_api.bots import TournamentBot
from blackjack_api.cli.arguments import server_errors_as_one_line
from blackjack_api.cli.destination import NamedTournament, look_up
from blackjack_api.client import ApiError, Client, RemoteTournament, TournamentView, Unreachable
from blackjack_api.terminal import tournament_drawing as drawing
from blackjack_api.terminal.errors import explain
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import flag_for, printable
from tables.odds.strategy import Strategy


class _Team:
    def __init__(self, url: str, target: NamedTournament, pace: float) -> None:
        self._url, self._target, self._pace = url, target, pace
        self._stopping = threading.Event()
        self._strategy: Strategy | None = None
        self.bots: dict[str, TournamentBot] = {}
        self.has_failed = False

    def _give_up(self, name: str, error: Exception) -> None:
        print(f"{name} gives up: {printable(explain(error))}", file=sys.stderr)
        self.has_failed = True

    def _enter_one(self, name: str, view: TournamentView) -> None:
        client = Client(self._url, patience=300)
        client.register(name, bot=True)
        if self._strategy is None:  # before any clock runs, and before a game without a chart has been entered
            odds = client.odds(view.variant, view.rules)
            self._strategy = Strategy(odds["chart"], odds.get("charts") or {})
        tournament = client.tournament(self._target.id, self._target.invite)
        tournament.enter()
        self.bots[name] = TournamentBot(tournament, self._strategy, self._stopping, self._pace)

    def enter(self, count: int, view: TournamentView) -> None:
        for _ in range(count):
            try:
                self._enter_one(name := f"bot-{secrets.token_hex(3)}", view)
            except (ApiError, Unreachable) as error:
                if not self.bots:
                    raise
                self._give_up(name, error)  # those that got in must still play, or the others would wait for them
                return

    def _play_one(self, name: str) -> None:
        try:
            self.bots[name].play()
        except (ApiError, Unreachable, ValueError) as error:
            if not self._stopping.is_set():
                self._give_up(name, error)

    def play(self) -> None:
        threads = [threading.Thread(target=self._play_one, args=[name], daemon=True) for name in self.bots]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def leave(self) -> None:
        self._stopping.set()
        for bot in self.bots.values():
            bot.tournament.client.patience = 2
            bot.leave()


def _print_result(tournament: RemoteTournament, bots: dict[str, TournamentBot]) -> None:
    view = tournament.view()
    if view.status != "cancelled":
        print(drawing.standings(view, list(islice(tournament.standings(), drawing.STANDINGS_SHOWN))).plain)
    print(drawing.schedule(view))
    for name, bot in bots.items():
        if placing := drawing.placing(bot.tournament.view()):
            print(f"{name}: {placing}")


def run(url: str, target: NamedTournament, options: argparse.Namespace) -> NoReturn:
    if given := [name for name in ("table", "overflow", "rounds") if getattr(options, name) not in (None, False)]:
        raise StartupError(f"{flag_for(given[0])} is not for a tournament, which sets its own tables and hands.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    team = _Team(url, target, options.pace)
    with server_errors_as_one_line(), Client(url, patience=0) as visitor:
        # A wrong address, id or invite is found out before anyone registers.
        view = look_up(watched := visitor.tournament(target.id, target.invite))
        if view.ended_at:
            raise StartupError("This tournament is over.")
        visitor.patience = 300
        try:
            team.enter(options.count, view)
            print(drawing.terms(view := watched.view()), drawing.schedule(view))
            print(f"Entered: {', '.join(team.bots)}. Ctrl-C makes them withdraw or leave.", flush=True)
            team.play()
            if not drawing.ends_much_later(watched.view()):
                watched.wait_for_end()
        except KeyboardInterrupt:
            team.leave()
            print("The bots have left.")
        else:
            _print_result(watched, team.bots)
    sys.exit(1 if team.has_failed else 0)
