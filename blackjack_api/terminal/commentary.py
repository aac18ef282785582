"""Narrates a table's events, and draws the table when there is something new to see."""

from typing import Any

import msgspec
from msgspec.structs import replace

from blackjack_api.client.drop_in import bets_from_bankroll, is_drop_in
from blackjack_api.client.results import as_view
from blackjack_api.terminal import drawing, tournament_drawing
from blackjack_api.terminal.catalog import Catalog
from blackjack_api.terminal.names import names_by_seat, player_name
from blackjack_api.terminal.screen import Screen
from blackjack_api.values.events import TournamentProgress
from blackjack_api.values.views import SeatView, TableView
from tables.engine.narration import describe


class Commentary:
    def __init__(self, screen: Screen, view: TableView, catalog: Catalog, username: str) -> None:
        self.username = username
        self._own_result: dict[str, Any] | None = None  # from the latest `settled` event
        self._screen = screen
        self._catalog = catalog
        self._view = view
        self._names = names_by_seat(view)
        self._is_dealing = False
        self._picture_is_due = bool(view.dealer.cards) and view.phase != "betting"
        self._drawn_turn: int | None = None
        self._shown_progress: TournamentProgress | None = None
        self.last_event = view.version

    def narrate(self, event: dict[str, Any]) -> None:
        self.last_event, kind = event["id"], event["type"]
        if kind == "settled":
            self._own_result = next((each for each in event["results"] if each["player"] == self.username), None)
        if "player" in event:
            name = player_name(event["player"], event.get("display_name"))
            event = event | {"player": player_name(event["player"], None), "display_name": name}
            if kind in ("joined", "renamed") and event["seat"] is not None:
                self._names[event["seat"]] = name
        self._is_dealing = kind == "deal" or (self._is_dealing and kind in ("card", "shuffled", "new_shoe"))
        self._picture_is_due |= kind in ("deal", "settled")
        if kind in ("deal", "settled") and not event.get("void") and self._screen.draws_cards:
            return  # the picture shows it
        if (kind == "card" and self._is_dealing) or self._is_routine(event):
            return
        if sentence := describe(self._catalog.with_titles(self._reworded(event), self._view.variant), self._names):
            self._screen.say(sentence, "yellow" if kind == "timeout" else "" if kind == "paid" else "dim")

    def _is_routine(self, event: dict[str, Any]) -> bool:
        view = self._view
        if view.tournament and (event["type"] == "tournament" or event.get("status") == "closed"):
            return True  # the stacks are shown instead
        if view.tournament and view.tournament.format == "race" and event["type"] == "shuffled":
            return True
        if event["type"] == "changed":  # it also comes for a new invite, where nothing visible changes
            parts = "name", "status", "rules", "pending_rules"
            is_news = event.keys() & {"maintenance", "pause_message"}
            return not is_news and all(event[part] == getattr(view, part) for part in parts)
        if is_drop_in(view) and event["type"] in ("joined", "left"):
            return bool(event.get("reason", "left") == "left")
        # These come with every round, and the bankroll is shown before each bet.
        return bets_from_bankroll(view) and event["type"] in ("shuffled", "top_up", "cash_out")

    def _reworded(self, event: dict[str, Any]) -> dict[str, Any]:
        if event["type"] == "move":
            titles = {move.name: move.title.lower() for move in self._catalog.games[self._view.variant].moves}
            return event | {"action": titles.get(event["action"], event["action"])}
        if self._screen.draws_cards and event.get("card"):
            return event | {"card": drawing.card_name(event["card"])}
        if self._screen.draws_cards and event["type"] == "reveal":
            return event | {"cards": [drawing.card_name(card) for card in event["cards"]]}
        return event

    def update(self, view: TableView) -> None:
        self._view, self.last_event = view, view.version
        self._names = names_by_seat(view)
        is_new_decision = view.you and view.you.actions and view.turn and view.turn.id != self._drawn_turn
        if view.phase != "betting":
            self._show_stacks_if_new()
        if self._picture_is_due or (is_new_decision and view.phase != "betting"):
            self.draw()
        self._show_stacks_if_new()  # between hands they come last, next to the prompt for a bet

    def _show_stacks_if_new(self) -> None:
        if (progress := self._view.tournament) and progress != self._shown_progress:
            self._shown_progress = progress
            self._screen.show(tournament_drawing.stacks(self._view))

    def _with_freed_seat(self) -> TableView:
        """Return the view with the player's hands of the round just settled, which a drop-in table has cleared away."""
        view, you, own = self._view, self._view.you, self._own_result
        if not (own and you and you.seat is None and (result := you.last_result) and result.round == view.round):
            return view
        seat = SeatView(
            seat=own["seat"],
            player=own["player"],
            display_name=own.get("display_name", own["player"]),
            hands=result.hands,
            boxes=result.hands[-1].box + 1,
            side_bets=result.side_bets,
            insurance=None,
            insurance_net=result.insurance_net,
            stake="0.00",
            bet="0.00",
            last_action=None,
            leaving=False,
            bot=False,
        )
        return replace(view, seats=[seat], you=replace(you, seat=seat.seat))

    def draw(self) -> None:
        view = as_view(self._catalog.with_titles(msgspec.to_builtins(self._with_freed_seat()), self._view.variant))
        self._picture_is_due, self._drawn_turn = False, view.turn.id if view.turn else None
        if self._screen.draws_cards:
            self._screen.show_fitting(drawing.pictures(view))
        else:
            self._screen.show(drawing.plain_lines(view))
