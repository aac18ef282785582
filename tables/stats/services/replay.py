"""Reconstructs the decisions of a round from its events."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from blackjack_api.values.money import cents_of
from tables.engine.records import NOBODY
from tables.engine.state import DEALER
from tables.play.store.states import LoggedEvent

TAKE, DECLINE = "insurance", "no_insurance"


class Decision(NamedTuple):
    seat: int
    hand: int
    cards: tuple[str, ...]
    played: str
    hands_held: int  # the number of hands in its box
    funds: int  # what the seat could have put at risk
    paid: int = 0  # what the move cost
    doubled: bool = False  # the hand was already doubled, so this decides on a rescue
    free: bool = False  # the hand held only the house's money
    insured: tuple[tuple[str, ...], ...] = ()  # with insurance: the cards of every box


class Replay:
    """Replays a round's events. A move that the table made for a player counts as theirs."""

    def __init__(self, log: Iterable[LoggedEvent]) -> None:
        self.bets: dict[int, int] = {}  # seat -> opening bet
        self.side_bets: dict[int, list[tuple[str, int]]] = {}  # seat -> (name, amount) of each side bet
        self.boxes: dict[int, list[int]] = {}  # [seat][hand] -> its box
        self.decisions: list[Decision] = []
        self.cards: defaultdict[int, list[list[str]]] = defaultdict(lambda: [[]])  # [seat][hand] -> cards
        self.moves: defaultdict[int, list[list[str]]] = defaultdict(lambda: [[]])
        self._stakes: dict[int, int] = {}
        self._free: dict[int, list[bool]] = {}  # [seat][hand] -> whether it holds only the house's money
        self._backing = 0
        self._awaited: tuple[int, int] | None = None
        for event in log:
            self._apply(event.data, event.secrets or {})

    @property
    def dealt_to_dealer(self) -> list[str]:
        """The first two cards, whether or not the second lay face up."""
        return self.cards[DEALER][0][:2]

    def _apply(self, event: dict[str, Any], secrets: dict[int, dict[str, Any]]) -> None:
        self._backing = secrets.get(NOBODY, {}).get("backing", self._backing)
        seat, hand = event.get("seat") or DEALER, event.get("hand") or 0
        if "stake" in event:
            self._stakes[seat] = cents_of(event["stake"])
        match event["type"]:
            case "bet":
                self.bets[seat] = cents_of(event.get("opening", event["amount"]))
                self.side_bets[seat] = [(each["name"], cents_of(each["bet"])) for each in event.get("side_bets", ())]
                self.boxes[seat] = boxes = list(range(event.get("boxes", 1)))
                self._free[seat] = [False for _ in boxes]
                self.cards[seat], self.moves[seat] = [[] for _ in boxes], [[] for _ in boxes]
            case "bet_returned":
                self.bets.pop(seat, None)
            case "card":
                self.cards[seat][hand].append(event["card"] or next(iter(secrets.values()))["card"])
            case "split":
                self.cards[seat][hand : hand + 1] = [list(each["cards"]) for each in event["hands"]]
                self.moves[seat].insert(hand, list(self.moves[seat][hand]))
                self.boxes[seat].insert(hand, self.boxes[seat][hand])
                self._free[seat][hand : hand + 1] = [not cents_of(each["bet"]) for each in event["hands"]]
            case "turn":
                self._awaited = event["turn"] and (event["turn"]["seat"], event["turn"]["hand"] or 0)
            case "insurance":
                paid = cents_of(event["amount"])
                self._decide(seat, 0, TAKE if paid else DECLINE, paid)
            case "move" if event["action"] != TAKE:
                self._decide(seat, hand, event["action"], paid=cents_of(event["amount"]))
            case "hand" if self._awaited == (seat, hand) and event["status"] == "stood":
                self._decide(seat, hand, "stand")

    def _decide(self, seat: int, hand: int, played: str, paid: int = 0) -> None:
        funds, held = self._stakes.get(seat, 0) + self._backing + paid, self.cards[seat]
        boxes, doubled = self.boxes.get(seat, [0]), "double" in self.moves[seat][hand]
        in_box = boxes.count(boxes[hand])
        free = self._free.get(seat, [False])[hand]
        insured = tuple(map(tuple, held)) if played in (TAKE, DECLINE) else ()
        cards = tuple(held[hand])
        self.decisions.append(Decision(seat, hand, cards, played, in_box, funds, paid, doubled, free, insured))
        if not insured:
            self.moves[seat][hand].append(played)
        self._awaited = None
