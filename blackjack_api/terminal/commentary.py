"""Tells what happens at a table, and draws it when there is something new to see."""

from typing import Any

from blackjack_api.terminal import drawing
from blackjack_api.terminal.names import names_by_seat, shown
from blackjack_api.terminal.prompts import move_word
from blackjack_api.terminal.screen import Screen
from blackjack_api.values.views import TableView
from tables.engine.narration import describe


class Commentary:
    def __init__(self, screen: Screen, view: TableView) -> None:
        self._screen = screen
        self._view = view
        self._names = names_by_seat(view)
        self._is_dealing = False
        self._picture_is_due = bool(view.dealer.cards) and view.phase != "betting"
        self._drawn_turn: int | None = None
        self.last_event = view.version

    def tell(self, event: dict[str, Any]) -> None:
        self.last_event, kind = event["id"], event["type"]
        if "player" in event:
            name = shown(event["player"], event.get("display_name"))
            event = event | {"player": shown(event["player"], None), "display_name": name}
            if kind in ("joined", "renamed") and event["seat"] is not None:
                self._names[event["seat"]] = name
        self._is_dealing = kind == "deal" or (self._is_dealing and kind in ("card", "shuffled", "new_shoe"))
        self._picture_is_due |= kind in ("deal", "settled")
        if kind in ("deal", "settled") and not event.get("void") and self._screen.draws_cards:
            return  # the picture says so
        if (kind == "card" and self._is_dealing) or self._is_no_news(event):
            return
        if sentence := describe(self._reworded(event), self._names):
            self._screen.say(sentence, "yellow" if kind == "timeout" else "" if kind == "paid" else "dim")

    def _is_no_news(self, event: dict[str, Any]) -> bool:
        view = self._view
        if event["type"] == "changed":  # a new invite is announced so too
            return all(event[part] == getattr(view, part) for part in ("name", "status", "rules", "pending_rules"))
        # At one's own table these come with every round, and the bankroll is told before each bet.
        return view.solo and event["type"] in ("shuffled", "top_up", "cash_out")

    def _reworded(self, event: dict[str, Any]) -> dict[str, Any]:
        if event["type"] == "move":
            return event | {"action": move_word(self._view, event["action"])}
        if self._screen.draws_cards and event.get("card"):
            return event | {"card": drawing.card_name(event["card"])}
        if self._screen.draws_cards and event["type"] == "reveal":
            return event | {"cards": [drawing.card_name(card) for card in event["cards"]]}
        return event

    def see(self, view: TableView) -> None:
        self._view, self.last_event = view, view.version
        self._names = names_by_seat(view)
        is_new_decision = view.you and view.you.actions and view.turn and view.turn.id != self._drawn_turn
        if self._picture_is_due or is_new_decision:
            self.draw()

    def draw(self) -> None:
        view = self._view
        self._picture_is_due, self._drawn_turn = False, view.turn.id if view.turn else None
        if self._screen.draws_cards:
            self._screen.show_fitting(drawing.pictures(view))
        else:
            self._screen.show(drawing.plain_lines(view))
