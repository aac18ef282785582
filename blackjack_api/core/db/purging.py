"""Deleting many rows without holding up moves, which on SQLite wait for every deletion.

Rows are found in small batches without a lock, and each batch is deleted in a transaction of its own. No position
is stored, so a purge can stop anywhere, and several may run at once.
"""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.core.db.transactions import write_transaction

SMALL_ROWS = 300  # in one batch
LARGE_ROWS = 50  # a stored response may be 12 KB
BATCHES_PER_STEP = 50  # so that other jobs get their turn, and the scheduler can stop
PAUSE_SECONDS = 0 if ON_POSTGRES else 0.01  # other processes wait for SQLite by sleeping, and would miss a shorter gap

Batches = Iterator[QuerySet[Any]]


def in_batches(rows: QuerySet[Any], column: str, size: int = SMALL_ROWS) -> Batches:
    """Split rows by a column that is indexed and nearly unique. Each batch must be deleted before the next is taken."""
    while values := list(rows.order_by(column).values_list(column, flat=True)[:size]):
        yield rows.filter(**{f"{column}__range": (values[0], values[-1])})


def purge(batches: Batches) -> int:
    """Delete the first few batches, and return how many there were."""
    count = 0
    for batch in islice(batches, BATCHES_PER_STEP):
        time.sleep(PAUSE_SECONDS)
        with write_transaction():
            batch.delete()
        count += 1
    return count
