"""The storage options that the migrations set on Postgres."""

import pytest
from django.apps import apps

from blackjack_api.core.db.sql import fetch_all

pytestmark = [pytest.mark.postgres, pytest.mark.django_db]

OURS = [
    model._meta.db_table for app in ("accounts", "core", "tables") for model in apps.get_app_config(app).get_models()
]
LOGS = ["tables_event", "core_idempotencyrecord"]


def test_autovacuum_keeps_the_servers_own_pace_and_thresholds():
    growing = [name for name in OURS if name != "core_jobrun"]
    options = fetch_all("SELECT unnest(reloptions) FROM pg_class WHERE relname = ANY(%s) OR relkind = 't'", [growing])
    assert {option for (option,) in options} == {"vacuum_truncate=off", "fillfactor=65"}


def test_the_jobs_records_do_not_keep_autovacuum_busy():
    ((options,),) = fetch_all("SELECT reloptions FROM pg_class WHERE relname = 'core_jobrun'")
    assert {"autovacuum_vacuum_threshold=10000", "autovacuum_analyze_threshold=10000"} <= set(options)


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
