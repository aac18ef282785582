"""A view of the database that stands still while play goes on, and holds nobody up."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from blackjack_api.core.database import ON_POSTGRES


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Inside a transaction, that one decides what is seen: its isolation can no longer be changed."""
    if connection.in_atomic_block:
        yield
    elif ON_POSTGRES:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # The limits that suit a move would cut short a pass over the whole ledger.
            cursor.execute("SET LOCAL statement_timeout = 0")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
            try:
                yield
            finally:
                connection.connection.rollback()
