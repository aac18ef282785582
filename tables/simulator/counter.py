"""Keeps the card count at a table that the engine plays, from the cards that each seat can see."""

from math import floor
from typing import Any

from tables.engine.state import Hand, Seat, State
from tables.simulator.counts import is_balanced, running_count, true_count
from tables.simulator.plan import Plan


class CardCounter:
    def __init__(self, state: State[Any], plan: Plan) -> None:
        self._state, self._tags, self._start = state, plan.tags, plan.start_count
        self._is_balanced = is_balanced(plan.tags, state.rules.deck())
        self._shoe_number = state.shoe.number
        self._running: float = self._start
        self._dealt = 0  # cards dealt from this shoe, not counting those burnt or skipped
        self._dealt_face_down: list[tuple[Seat | None, Hand, float]] = []  # each hidden card's seat, hand and tag

    def note_card(self, seat: Seat | None, index: int) -> None:
        self._reset_if_new_shoe()
        hand = self._state.hand_at(seat, index)
        tag = running_count(self._tags, hand.cards[-1:])
        self._running += tag
        self._dealt += 1
        if len(hand.cards) - 1 in hand.hidden:
            self._dealt_face_down.append((seat, hand, tag))

    def before_the_bet(self) -> int:
        self._dealt_face_down.clear()  # a round ends with every card face up
        return self.seen_from(None)

    def seen_from(self, seat: Seat | None) -> int:
        self._reset_if_new_shoe()
        hidden = [tag for owner, hand, tag in self._dealt_face_down if hand.hidden and owner is not seat]
        running, unseen = self._running - sum(hidden), self._state.shoe.size - self._dealt + len(hidden)
        return true_count(running, unseen) if self._is_balanced else floor(running)

    def _reset_if_new_shoe(self) -> None:
        if self._shoe_number != self._state.shoe.number:
            self._shoe_number, self._running, self._dealt = self._state.shoe.number, self._start, 0
            self._dealt_face_down.clear()
