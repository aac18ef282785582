"""Replacing every table's shoe seeds after a restore, since the cards of the restored shoes may be known."""

from typing import NamedTuple

from accounts.integrations.services.feed import announce_restore, skip_lost_numbers
from blackjack_api.core.db.identity import record_identity
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.models import Table
from tables.play.services.changes import Change
from tables.play.store.shoes import StoredShoes
from tables.play.store.states import read_table


class Reseeded(NamedTuple):
    tables: int
    voided: int


def notice_replaced_database() -> bool:
    """Return whether the database was replaced since the last start. If so, each table reseeds when next used."""
    with write_transaction():
        if is_replaced := record_identity():
            skip_lost_numbers()
    return is_replaced


def reseed_tables(backup_at: str | None = None) -> Reseeded:
    """Reseed every table now, including closed ones, since they can be reopened.

    Apps hear of a restore only if its time is known. With a guess, they would give back stakes that are still in play.
    """
    skip_lost_numbers()
    if backup_at:
        announce_restore(backup_at)  # after the jump, so that a reader who was ahead of the backup gets it
    voided = []
    for table_id in Table.objects.order_by("pk").values_list("pk", flat=True):
        try:
            voided.append(_reseed(table_id))
        except ServiceError as error:
            if error.code != "not_found":  # a running service may have cleared it away meanwhile
                raise
    return Reseeded(len(voided), sum(voided))


def _reseed(table_id: str) -> bool:
    """Reseed one table, and return whether that voided a round."""
    with write_transaction():
        # No catching up: a time-out would play the round out with cards that are known.
        change = Change(read_table(table_id, lock=True))
        was_running = change.game.state.in_round
        management.reseed(change.game, StoredShoes(table_id))
        change.save()
    return was_running
