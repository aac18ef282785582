"""The endpoints that list and download a player's own hands and visits."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db.models import Q
from msgspec import UNSET, Struct, UnsetType

from accounts.ledger.api.statements import (
    Statement,
    StatementQuerySerializer,
    TableName,
    download_operation,
    read_filters,
)
from accounts.models import Player
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.paging import page_of
from blackjack_api.values.events import Action, Card, Outcome
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.times import Timestamp, format_datetime
from blackjack_api.values.views import HandKind, TournamentId
from tables.models import Hand, Round, Visit
from tables.play.presenters.history import WagerDetails, details_of, with_logs
from tables.play.store.recorder import HIDDEN_CARD
from tables.play.store.states import decode_log, read_events, read_table
from tables.stats.services.played_tables import played_tables
from tables.stats.services.replay import Replay


class MyHand(WagerDetails):
    """`at` is the time of the deal. `dealing` is a round as the dealer, and its `bet` is what the others bet.

    `dealer_cards` is empty until the round is over. Both hands of a split have the moves that led to it.
    A `side_bet` has its `name`, the first two `cards` of its box, and the `line` that it won.
    For a `tournament`, the `bet` is the fee and `net` is the prize less the fee.
    """

    at: Timestamp
    table: str
    round: int
    kind: HandKind
    cards: list[Card]
    bet: Money
    outcome: Outcome
    net: Money
    dealer_cards: list[Card] | UnsetType = UNSET
    moves: list[Action] | UnsetType = UNSET
    table_name: TableName = UNSET
    tournament: TournamentId = UNSET


def my_hand(hand: Any) -> MyHand:
    # A dealer's line is there as soon as one hand is paid, when some of the dealer's cards may still lie face down.
    cards = [card for card in hand.cards.split() if card != HIDDEN_CARD]
    where = format_datetime(hand.dealt_at), hand.table_id, hand.round
    money = format_money(hand.bet), hand.outcome, format_money(hand.net)
    return MyHand(*where, hand.kind, cards, *money, **details_of(hand))


def _replay_of(row: Any) -> Replay:
    if row.log_text:
        return Replay(decode_log(row.log_text))
    state = read_table(row.table_id).state
    return Replay(read_events(state.id, state.first_event - 1, state.version) if state.round == row.number else ())


def _in_full(player: Player, hands: list[Hand]) -> Iterator[MyHand]:
    tables = played_tables(player, (hand.table_id for hand in hands))
    which = Q(Q(pk__in=[]), *(Q(table=hand.table_id, number=hand.round) for hand in hands), _connector=Q.OR)
    rounds = {(row.table_id, row.number): row for row in with_logs(Round.objects.filter(which).defer("rules"))}
    for hand in hands:
        line, row = my_hand(hand), rounds.get((hand.table_id, hand.round))
        moves = _replay_of(row).moves[hand.seat] if row and hand.kind in ("hand", "dealing") else []
        line.dealer_cards = row.dealer_cards.split() if row else []
        line.moves = moves[hand.index] if hand.index < len(moves) else []
        line.table_name, line.tournament = tables[line.table].name, tables[line.table].tournament or UNSET
        yield line


def hands_of(context: RequestContext) -> Statement:
    filters = read_filters(context, "dealt_at")
    # SQLite can use an index for `practice__in`, and not for `practice=False`. A table has a better index of its own.
    filters |= {"practice": False} if "table" in filters else {"practice__in": [False]}
    paid = Hand.objects.filter(player=context.user, net__isnull=False, **filters)
    return Statement(paid, my_hand, MyHand, "hands.csv", "dealt_at")


class MyHandsEndpoint(Endpoint):
    @operation("list_my_hands", "List your settled hands", query=StatementQuerySerializer, response=page_of(MyHand))
    def get(self, context: RequestContext) -> object:
        """A hand is listed once it is paid, so a bust is there before its round ends. Practice hands are left out."""
        return hands_of(context).page(context, partial(_in_full, context.user))


class MyHandsDownloadEndpoint(Endpoint):
    @download_operation("download_my_hands", "Download your settled hands as CSV")
    def get(self, context: RequestContext) -> object:
        return hands_of(context).download(context)


class MyVisit(Struct):
    """`ended_at` is null while you sit there. Rounds at `@me` less than 30 minutes apart are one visit."""

    table: str
    started_at: Timestamp
    ended_at: Timestamp | None
    bought_in: Money
    cashed_out: Money
    hands: int
    wagered: Money
    net: Money
    table_name: TableName = UNSET


def my_visit(visit: Visit) -> MyVisit:
    times = format_datetime(visit.started_at), format_datetime(visit.ended_at) if visit.ended_at else None
    money = format_money(visit.bought_in), format_money(visit.cashed_out)
    return MyVisit(visit.table_id, *times, *money, visit.hands, format_money(visit.wagered), format_money(visit.net))


def _with_table_names(player: Player, visits: list[Visit]) -> Iterator[MyVisit]:
    tables = played_tables(player, (visit.table_id for visit in visits))
    for line in map(my_visit, visits):
        line.table_name = tables[line.table].name
        yield line


def visits_of(context: RequestContext) -> Statement:
    visits = Visit.objects.filter(player=context.user, **read_filters(context, "started_at"))
    return Statement(visits, my_visit, MyVisit, "visits.csv", "started_at")


class MyVisitsEndpoint(Endpoint):
    @operation("list_my_visits", "List your table visits", query=StatementQuerySerializer, response=page_of(MyVisit))
    def get(self, context: RequestContext) -> object:
        """A period includes the visits that began in it."""
        return visits_of(context).page(context, partial(_with_table_names, context.user))


class MyVisitsDownloadEndpoint(Endpoint):
    @download_operation("download_my_visits", "Download your visits as CSV")
    def get(self, context: RequestContext) -> object:
        return visits_of(context).download(context)
