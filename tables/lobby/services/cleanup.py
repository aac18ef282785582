"""Clearing away what is stale. The ledger, rounds and hands of play for bankrolls never are.

On SQLite a deletion holds up every move. So a chore yields small batches, found without the lock, and each is deleted
in a transaction of its own. A chore keeps no place: it can stop anywhere, and any number may run at once.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from accounts.integrations.services import feed
from accounts.models import Token
from blackjack_api.core import idempotency
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord, Outage, RateCounter
from blackjack_api.core.rate_limits import current_minute
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_milliseconds
from tables.engine.betting import has_bets
from tables.lobby.services.opening import clear_idle_tables
from tables.lobby.services.private import close_unused_tables
from tables.models import Bet, Event, Hand, Round, Shoe, Table
from tables.play.store.states import read_table
from tables.players.services.log_erasure import note_owner
from tables.players.services.removal import unseat_the_disabled

SMALL_ROWS = 300  # in one batch
LARGE_ROWS = 50  # a stored answer may be 12 KB
ROUNDS = 20  # a log may be 60 KB
BATCHES_PER_STEP = 50  # of one chore, so that the others get their turn and the clock can stop
TABLES_PER_STEP = 200
LOOK_AGAIN_MS = 60_000  # at a table whose old events are still needed
PAUSE_SECONDS = 0 if ON_POSTGRES else 0.01  # other processes wait for SQLite by sleeping, and would miss a shorter gap

Batches = Iterator[QuerySet[Any]]


def tidy_up() -> bool:
    """Do one step of each chore. Returns whether there may be more to do."""
    unseat_the_disabled()
    done = clear_idle_tables() + close_unused_tables()
    done += feed.number_all_events() >= feed.PAGE
    for chore in (_expired_rows, _old_events, _old_feeds, _cleared_tables):
        for batch in islice(chore(), BATCHES_PER_STEP):
            time.sleep(PAUSE_SECONDS)
            with write_transaction():
                batch.delete()
            done += 1
    return bool(done)


def _batches(rows: QuerySet[Any], column: str, size: int) -> Batches:
    """From the lowest up, by a column that is indexed and nearly unique. Each must be deleted before the next."""
    while values := list(rows.order_by(column).values_list(column, flat=True)[:size]):
        yield rows.filter(**{f"{column}__range": (values[0], values[-1])})


def _expired_rows() -> Batches:
    now = timezone.now()
    yield from _batches(RateCounter.objects.filter(minute__lt=current_minute() - 1), "key", SMALL_ROWS)
    yield from _batches(Session.objects.filter(expire_date__lt=now), "expire_date", LARGE_ROWS)
    yield from _batches(Token.objects.filter(expires_at__lt=to_milliseconds(now)), "expires_at", SMALL_ROWS)
    outages = Outage.objects.filter(noted_at__lt=to_milliseconds(now - settings.EVENTS_KEPT_FOR))
    yield from _batches(outages, "noted_at", SMALL_ROWS)
    answers = IdempotencyRecord.objects.filter(created_at__lt=now - idempotency.KEPT_FOR)
    for batch in _batches(answers, "created_at", LARGE_ROWS):
        with write_transaction():  # without a time, the permanent keys are no longer in the batch
            batch.filter(permanent=True).update(created_at=None, **idempotency.NO_RESPONSE)
        yield batch


def _old_feeds() -> Batches:
    return feed.old_events(to_milliseconds(timezone.now() - settings.EVENTS_KEPT_FOR), SMALL_ROWS)


def _old_events() -> Batches:
    before = to_milliseconds(timezone.now() - settings.EVENTS_KEPT_FOR)
    tables = Table.objects.filter(events_since__lt=before).order_by("events_since")
    for table_id in tables.values_list("pk", flat=True)[:TABLES_PER_STEP]:
        with suppress(ServiceError):  # the table has just gone
            yield from _old_events_of(table_id, before)


def _old_events_of(table_id: str, before: int) -> Batches:
    """Only from the start, so no gap opens; and not those of an open round, whose log is still to be made of them."""
    state = read_table(table_id).state
    last_spare = state.first_event - 1 if state.in_round or has_bets(state) else state.version
    spare = Event.objects.filter(table=table_id, number__lte=last_spare)
    rows = spare.order_by("number").values_list("number", "at")
    while old := list(takewhile(lambda row: row[1] < before, rows[:SMALL_ROWS])):
        yield Event.objects.filter(table=table_id, number__lte=old[-1][0])
    table = Table.objects.filter(pk=table_id)
    oldest = Event.objects.filter(table=table_id).order_by("number").values_list("at", flat=True).first()
    with write_transaction():
        if oldest is None:
            table.filter(version=state.version).update(events_since=None)
        else:
            table.update(events_since=max(oldest, before + LOOK_AGAIN_MS))


def _cleared_tables() -> Batches:
    for table_id, owner in Table.with_clearing.filter(clearing=True).values_list("pk", "owner")[:BATCHES_PER_STEP]:
        yield from rows_of_cleared_table(table_id, owner)


def rows_of_cleared_table(table_id: str, owner: int | None) -> Batches:
    yield from _batches(IdempotencyRecord.objects.filter(subject=table_id), "version", LARGE_ROWS)
    yield from _batches(Round.objects.filter(table=table_id), "number", ROUNDS)
    yield from _batches(Hand.objects.filter(table=table_id), "round", SMALL_ROWS)
    yield from _batches(Bet.objects.filter(table=table_id), "round", SMALL_ROWS)
    yield from _batches(Event.objects.filter(table=table_id), "number", SMALL_ROWS)
    yield from _batches(Shoe.objects.filter(table=table_id), "number", LARGE_ROWS)
    if owner:
        note_owner(table_id, owner)
    yield Table.with_clearing.filter(clearing=True, pk=table_id)
