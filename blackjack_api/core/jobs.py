"""The scheduled job that deletes old rate counts, outages, cache entries and idempotency records."""

from django.conf import settings
from django.utils import timezone

from blackjack_api.core import idempotency
from blackjack_api.core.db.purging import LARGE_ROWS, Batches, in_batches, purge
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import CacheEntry, IdempotencyRecord, Outage, RateCounter
from blackjack_api.core.rate_limits import current_minute
from blackjack_api.core.scheduler import Job
from blackjack_api.values.times import to_milliseconds


def _expired_records() -> Batches:
    now = timezone.now()
    yield from in_batches(RateCounter.objects.filter(minute__lt=current_minute() - 1), "key")
    outages = Outage.objects.filter(noted_at__lt=to_milliseconds(now - settings.EVENTS_KEPT_FOR))
    yield from in_batches(outages, "noted_at")
    yield from in_batches(CacheEntry.objects.filter(expires__lt=now), "expires")
    records = IdempotencyRecord.objects.filter(created_at__lt=now - idempotency.KEPT_FOR)
    for batch in in_batches(records, "created_at", LARGE_ROWS):
        with write_transaction():  # a permanent key loses its time, which takes it out of the batch
            batch.filter(permanent=True).update(created_at=None, **idempotency.NO_RESPONSE)
        yield batch


JOBS = [Job("expired_records", lambda: purge(_expired_records()))]
