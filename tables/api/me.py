"""How players stand: their own money, hands and statistics, and the leaderboard. Figures come from running sums."""

from typing import Any

from django.db.models import Sum
from msgspec import Struct, structs

from accounts.api.statements import Statement, StatementQuery, download_operation, read_filters
from accounts.models import Player
from accounts.services import bankrolls
from blackjack_api.api import idempotency
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.paging import PageQuery, WholeKey, page_of, paginate
from blackjack_api.values.money import Money, cents_of, format_money
from blackjack_api.values.times import Timestamp, format_datetime
from tables.engine.events import Card, Outcome
from tables.engine.variants import VARIANTS
from tables.models import Hand, PlayerTally
from tables.presenters.types import HandKind
from tables.store.recorder import HIDDEN_CARD, PLAYER_SUMS


class MySeat(Struct):
    table: str
    seat: int
    stake: Money
    bet: Money
    practice: bool


class Me(Struct):
    """`in_play` is all stakes and live bets, practice chips aside. `tables` has the ids of those that you sit at."""

    username: str
    bankroll: Money
    in_play: Money
    tables: list[str]
    seats: list[MySeat]


class Refill(Me):
    """Your standing after the refill, and the `amount` that it added."""

    amount: Money


def standing(player: Player) -> Me:
    # One query, so that money on its way between the bankroll and a seat is seen exactly once.
    columns = ("seats__table", "seats__number", "seats__stake", "seats__bet", "seats__table__practice")
    rows = list(Player.objects.filter(pk=player.pk).order_by(*columns[:2]).values_list("bankroll__balance", *columns))
    seats = [row[1:] for row in rows if row[1] is not None]
    return Me(
        username=player.username,
        bankroll=format_money(rows[0][0]),
        in_play=format_money(sum(stake + bet for _, _, stake, bet, practice in seats if not practice)),
        tables=list(dict.fromkeys(table for table, *_ in seats)),
        seats=[
            MySeat(table, number, format_money(stake), format_money(bet), practice)
            for table, number, stake, bet, practice in seats
        ],
    )


class Standing(Endpoint):
    @operation("get_me", "See your bankroll and where you sit", answer=Me)
    def get(self, call: Call) -> Me:
        return standing(call.user)


class DailyRefill(Endpoint):
    @operation("refill", "Get the daily refill", answer=Refill)
    def post(self, call: Call) -> object:
        """Once a day (UTC), when your bankroll and chips in play come to less than the operator's threshold."""

        def refill() -> Refill:
            amount = bankrolls.refill(call.user, lambda player: cents_of(standing(player).in_play))
            return Refill(**structs.asdict(standing(call.user)), amount=format_money(amount))

        return idempotency.once(call.keyed, 200, refill)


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


class Stats(Struct):
    """Insurance counts in `wagered` and `net`, dealing only in `net`. Void and practice hands count nowhere."""

    hands: int
    won: int
    lost: int
    pushed: int
    blackjacks: int
    wagered: Money
    net: Money


class Leader(Struct):
    username: str
    net: Money
    hands: int


class MyStats(Endpoint):
    @operation("get_my_stats", "See your totals", answer=Stats)
    def get(self, call: Call) -> Stats:
        tallies = PlayerTally.objects.filter(player=call.user)
        sums = tallies.aggregate(**{name: Sum(name, default=0) for name in PLAYER_SUMS})
        wagered, net = format_money(sums.pop("wagered")), format_money(sums.pop("net"))
        return Stats(**sums, wagered=wagered, net=net)


def _leader(player: Any) -> Leader:
    return Leader(player.username, format_money(player.net), player.played)


class Leaderboard(Endpoint):
    @operation("list_leaders", "List the players, best first", query=PageQuery, answer=page_of(Leader), public=True)
    def get(self, call: Call) -> object:
        """Only hands against the house count: where a player deals, friends could hand each other their chips.

        Bots and disabled players are left out.
        """
        against_house = [name for name, variant in VARIANTS.items() if not variant.player_deals]
        players = Player.objects.filter(is_bot=False, is_active=True, tallies__table__variant__in=against_house)
        ranked = players.only("username").annotate(net=Sum("tallies__net"), played=Sum("tallies__hands"))
        return paginate(call, ranked.filter(played__gt=0), _leader, {"net": WholeKey, "id": WholeKey})
