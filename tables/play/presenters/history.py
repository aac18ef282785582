"""Settled rounds, as a viewer was allowed to see them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Coalesce
from msgspec import UNSET, Struct, UnsetType

from blackjack_api.values.events import Card, Outcome, Rules, VariantName
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.times import Timestamp, format_datetime
from blackjack_api.values.views import AnyEvent, HandKind
from tables.models import Hand, Round
from tables.play.presenters.table_view import display_name_in, event_view
from tables.play.store.states import LoggedEvent, decode_log


class DealtCard(Struct):
    """A card and where it came from. Seat 0 is the dealer; `shoe` and `position` are null for a scripted card."""

    card: Card
    seat: int
    shoe: int | None
    position: int | None


class WagerDetails(Struct, kw_only=True):
    box: int = 0
    free: Money = "0.00"
    bonus: str | UnsetType = UNSET
    name: str | UnsetType = UNSET
    line: str | UnsetType = UNSET


def details_of(hand: Hand) -> dict[str, Any]:
    line = {"line" if hand.side_bet else "bonus": hand.line or UNSET}
    return {"box": hand.box, "free": format_money(hand.free), "name": hand.side_bet or UNSET, **line}


class SettledHand(WagerDetails):
    """The result of one bet in a round. A side bet has its `name`, and the `line` of its pay table that it won."""

    seat: int
    player: str
    kind: HandKind
    cards: list[Card]
    bet: Money
    outcome: Outcome
    net: Money
    display_name: DisplayName = UNSET


class RoundView(Struct):
    """A settled round. `events` are as you could see them then. `cards` has every card face up, in dealt order."""

    number: int
    dealt_at: Timestamp
    settled_at: Timestamp
    void: bool
    rules: Rules
    dealer_cards: list[Card]
    hands: list[SettledHand]
    cards: list[DealtCard]
    events: list[AnyEvent]
    variant: VariantName | UnsetType = UNSET


def settled_rounds(table_id: str) -> QuerySet[Any]:
    return with_logs(Round.objects.filter(table=table_id, settled_at__isnull=False))


def with_logs(rounds: QuerySet[Round]) -> QuerySet[Any]:
    """Annotate rounds with `log_text`, the log not yet decoded, and with `game`, the round's own variant."""
    return rounds.defer("log").annotate(log_text=Cast("log", TextField()), game=Coalesce("variant", "table__variant"))


def _dealt_card(event: LoggedEvent) -> DealtCard:
    seen = event.data | next(iter((event.secrets or {}).values()), {})
    return DealtCard(seen["card"], seen["seat"], seen["shoe"], seen["position"])


def _settled_hand(hand: Hand, names: dict[int, str]) -> SettledHand:
    outcome: Any = hand.outcome
    money = format_money(hand.bet), outcome, format_money(hand.net or 0)
    name = names.get(hand.seat, hand.name)
    return SettledHand(hand.seat, hand.name, hand.kind, hand.cards.split(), *money, name, **details_of(hand))


def round_views(rounds: list[Any], viewer: int | None) -> Iterator[RoundView]:
    """Yield the views of some of one table's `settled_rounds`, building each only when it is needed."""
    hands = Hand.objects.filter(table__in={row.table_id for row in rounds}, round__in=[row.number for row in rounds])
    hands_of = defaultdict(list)
    for hand in hands.order_by("round", "seat", "kind", "index"):
        hands_of[hand.round].append(hand)
    for row in rounds:
        assert row.settled_at is not None, "a running round has hidden cards"
        log = decode_log(row.log_text)
        names = {each["seat"]: display_name_in(each) for event in log[-1:] for each in event.data.get("results", ())}
        yield RoundView(
            number=row.number,
            dealt_at=format_datetime(row.dealt_at),
            settled_at=format_datetime(row.settled_at),
            void=row.void,
            rules=row.rules,
            dealer_cards=row.dealer_cards.split(),
            hands=[_settled_hand(hand, names) for hand in hands_of[row.number]],
            cards=[_dealt_card(event) for event in log if event.data["type"] == "card"],
            events=[event_view(event, viewer) for event in log],
            variant=row.game,
        )
