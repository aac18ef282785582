"""Creates visits for the buy-ins that an earlier release stored, in idempotent batches while play goes on."""

from collections import Counter
from functools import partial
from typing import Any

from django.db.models import QuerySet

from accounts.models import Transfer
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_milliseconds
from tables.engine.variant import GameStep
from tables.models import Backfill, Hand, Seat, Visit
from tables.play.services.changes import change_table
from tables.play.store.tallies import VISIT_SUMS, counts

TRANSFERS_AT_A_TIME = 500


def backfill_visits() -> bool:
    """Process one batch of transfers. Returns whether there may be more to do."""
    if (backfill := Backfill.objects.first()) is None:
        return False
    through = min(backfill.after + TRANSFERS_AT_A_TIME, backfill.through)
    ended = []
    for buy_in in Transfer.objects.filter(pk__gt=backfill.after, pk__lte=through, kind=Transfer.Kind.BUY_IN):
        if Seat.objects.filter(table=str(buy_in.table), player=buy_in.player_id).exists() and not _next_buy_in(buy_in):
            change_table(str(buy_in.table), partial(_start_open_visit, buy_in=buy_in))
        else:
            ended.append(_visit_from(buy_in))
    with write_transaction():
        Visit.objects.bulk_create(ended, ignore_conflicts=True)
        Backfill.objects.filter(after__lt=through).update(after=through)
        Backfill.objects.filter(through=through).delete()
    return True


def _transfers_since(buy_in: Transfer) -> QuerySet[Transfer]:
    return Transfer.objects.filter(player=buy_in.player_id, table=buy_in.table, at__gte=buy_in.at).order_by("at", "pk")


def _next_buy_in(buy_in: Transfer) -> Transfer | None:
    return _transfers_since(buy_in).filter(pk__gt=buy_in.pk, kind=Transfer.Kind.BUY_IN).first()


def _visit_from(buy_in: Transfer) -> Visit:
    """Build the visit that a buy-in began. If the whole stake was lost there is no cash-out: its last deal ends it."""
    transfers = _transfers_since(buy_in).filter(pk__gte=buy_in.pk)
    hands = Hand.objects.filter(player=buy_in.player_id, table=str(buy_in.table), dealt_at__gte=buy_in.at)
    if next_buy_in := _next_buy_in(buy_in):
        transfers = transfers.filter(at__lte=next_buy_in.at, pk__lt=next_buy_in.pk)
        hands = hands.filter(dealt_at__lt=next_buy_in.at)
    sums: Counter[str] = Counter()
    last = buy_in.at
    for kind, amount, at in transfers.values_list("kind", "amount", "at"):
        sums["cashed_out" if kind == Transfer.Kind.CASH_OUT else "bought_in"] += amount
        last = max(last, at)
    for kind, status, outcome, bet, net, at in hands.values_list("kind", "status", "outcome", "bet", "net", "dealt_at"):
        sums.update(counts(kind, status, outcome, bet, net))
        last = max(last, at)
    where = {"player_id": buy_in.player_id, "table_id": buy_in.table}
    return Visit(**where, started_at=buy_in.at, ended_at=last, **{name: sums[name] for name in VISIT_SUMS})


def _start_open_visit(game: GameStep[Any], buy_in: Transfer) -> None:
    """Create the visit of a player who may still be seated. From this change on, the table keeps it up to date."""
    visit, start = _visit_from(buy_in), to_milliseconds(buy_in.at)
    seats = [seat for seat in game.state.seats_of(buy_in.player_id or 0) if seat.visit in (0, start)]
    if not seats and game.events:  # they may have been unseated just now, which is not yet written
        raise ServiceError("database_busy")
    for seat in seats:
        seat.visit, visit.ended_at = start, None
    Visit.objects.bulk_create([visit], ignore_conflicts=True)
