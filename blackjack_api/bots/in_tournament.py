"""A bot that plays a tournament which it has entered."""

import threading
from contextlib import suppress

from blackjack_api.bots.at_table import best_move
from blackjack_api.bots.tournament_bets import tournament_bet
from blackjack_api.client import ApiError, RemoteTable, RemoteTournament, TableView
from tables.odds.strategy import Strategy

# After an error with one of these codes, the clock or the tournament's end came first.
_TABLE_MOVED_ON = ("stale_turn", "not_your_turn", "betting_closed", "already_bet", "not_seated", "table_closed")


class TournamentBot:
    def __init__(
        self, tournament: RemoteTournament, strategy: Strategy, stopping: threading.Event, pace: float = 0
    ) -> None:
        self.tournament = tournament
        self._strategy = strategy
        self._stopping = stopping
        self._pace = pace

    def play(self) -> None:
        """Play until it has no further table, or is told to stop."""
        for table in self.tournament.tables():
            for view in table.turns():
                if self._stopping.wait(self._pace):
                    return
                try:
                    self._act(table, view)
                except ApiError as error:
                    if error.code not in _TABLE_MOVED_ON:
                        raise

    def _act(self, table: RemoteTable, view: TableView) -> None:
        assert view.you
        if "bet" in view.you.actions:
            table.bet(tournament_bet(view), view)
        elif "insurance" in view.you.actions:
            table.move("insurance", view, take=False)
        else:
            table.move(best_move(self._strategy, view), view)

    def leave(self) -> None:
        """Withdraw or leave its table, so that nobody has to wait for its time-outs."""
        with suppress(ApiError):
            view = self.tournament.view()
            if "withdraw" in view.may:
                self.tournament.withdraw()
            elif view.you and view.you.table and view.you.status == "playing":
                self.tournament.table(view.you.table).leave()
