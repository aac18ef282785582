"""A new table or JSON column needs the settings of the three migrations that are named `*_autovacuum` too."""

import pytest
from django.apps import apps

from blackjack_api.core.database import fetch_all

pytestmark = [pytest.mark.postgres, pytest.mark.django_db]

OURS = [
    model._meta.db_table for app in ("accounts", "core", "tables") for model in apps.get_app_config(app).get_models()
]
LOGS = ["tables_event", "core_idempotencyrecord"]


def tables_without(option):
    """A table's long values lie in one of their own, which has its own options."""
    options = (
        "SELECT own.relname FROM pg_class AS own JOIN pg_class AS part ON part.oid IN (own.oid, own.reltoastrelid)"
        " WHERE own.relname = ANY(%s) AND NOT coalesce(part.reloptions, '{}') @> ARRAY[%s]"
    )
    return {table for (table,) in fetch_all(options, [OURS, option])}


@pytest.mark.parametrize(
    "option", ["vacuum_truncate=off", "autovacuum_vacuum_threshold=5000", "autovacuum_vacuum_cost_delay=20"]
)
def test_no_vacuum_locks_a_whole_table_or_comes_for_a_few_rows_or_hurries(option):
    assert tables_without(option) == set()


def test_new_rows_bring_a_vacuum_only_to_tables_that_keep_them():
    assert tables_without("autovacuum_vacuum_insert_threshold=100000") == set(LOGS)
    assert tables_without("autovacuum_vacuum_insert_threshold=-1") == set(OURS) - set(LOGS)


def test_no_statistics_are_gathered_on_json():
    columns = (
        "SELECT attrelid::regclass::text, attname, attstattarget FROM pg_attribute WHERE atttypid = 'jsonb'::regtype"
    )
    targets = {(table, column): target for table, column, target in fetch_all(columns) if table in OURS}
    assert ("tables_event", "data") in targets
    assert [column for column, target in targets.items() if target != 0] == []


@pytest.mark.parametrize("table", [*LOGS, "accounts_transfer", "tables_hand"])
def test_the_tables_that_grow_with_play_are_sampled_lightly(table):
    """The column with the highest target decides how many rows are read."""
    columns = "SELECT attstattarget FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped"
    assert {target for (target,) in fetch_all(columns, [table])} <= {0, 10, 20}


def test_a_table_has_room_for_its_next_state_in_the_same_page():
    assert "fillfactor=65" in fetch_all("SELECT reloptions FROM pg_class WHERE relname = 'tables_table'")[0][0]
