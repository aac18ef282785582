"""A player's own settled hands."""

from typing import Any

from msgspec import Struct

from accounts.api.statements import Statement, StatementQuery, download_operation, read_filters
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.money import Money, format_money
from blackjack_api.core.paging import page_of
from blackjack_api.core.times import Timestamp, format_datetime
from tables.engine.shapes import Card, Outcome
from tables.models import Hand
from tables.shapes import HandKind
from tables.store.recorder import HIDDEN_CARD


class MyHand(Struct):
    """`at` is the time of the deal. `dealing` is a round as the dealer, and its `bet` is what the others bet."""

    at: Timestamp
    table: str
    round: int
    kind: HandKind
    cards: list[Card]
    bet: Money
    outcome: Outcome
    net: Money


def my_hand(hand: Any) -> MyHand:
    # A dealer's line is there as soon as one hand is paid, when some of the dealer's cards may still lie face down.
    cards = [card for card in hand.cards.split() if card != HIDDEN_CARD]
    where = format_datetime(hand.dealt_at), hand.table_id, hand.round
    return MyHand(*where, hand.kind, cards, format_money(hand.bet), hand.outcome, format_money(hand.net))


def _hands_of(call: Call) -> Statement:
    paid = Hand.objects.filter(player=call.user, practice=False, net__isnull=False)
    return Statement(paid.filter(**read_filters(call.data, "dealt_at")), my_hand, MyHand, "hands.csv", "dealt_at")


class MyHands(Endpoint):
    @operation("list_my_hands", "List your settled hands", query=StatementQuery, answer=page_of(MyHand))
    def get(self, call: Call) -> object:
        """A hand is listed once it is paid, so a bust is there before its round ends. Practice hands are left out."""
        return _hands_of(call).page(call)


class MyHandsDownload(Endpoint):
    @download_operation("download_my_hands", "Download your settled hands as CSV")
    def get(self, call: Call) -> object:
        return _hands_of(call).download(call)
