import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest

from blackjack_api.server.sqlite_snapshot import SNAPSHOT
from tests.support.servers import ROOT

pytestmark = pytest.mark.sqlite

WRITER = "scripts/write_sqlite_snapshot.py"


def contents(sql):
    """Dumped anew, since versions of Python word a dump differently."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(sql)
        return list(database.iterdump())


def set_up_from(site, sql):
    (snapshot := site.folder / "snapshot.sql").write_text(sql)
    program = (
        "from pathlib import Path; from blackjack_api.server import database_setup, sqlite_snapshot;"
        f" sqlite_snapshot.SNAPSHOT = Path({str(snapshot)!r}); database_setup.prepare_database()"
    )
    return site.run("manage", "shell", "-c", program)


@pytest.mark.slow
def test_it_is_what_the_migrations_make():
    migrated = subprocess.check_output([sys.executable, ROOT / WRITER], text=True)
    assert contents(SNAPSHOT.read_text()) == contents(migrated), f"Run: {sys.executable} {WRITER} > {SNAPSHOT}"


def test_a_load_that_fails_leaves_nothing_and_the_next_has_its_own_time(empty_site):
    failed = set_up_from(empty_site, SNAPSHOT.read_text() + "SELECT * FROM missing;\n")
    assert "Cannot set up the database: no such table: missing" in failed.stderr
    assert empty_site.query("SELECT name FROM sqlite_master") == []

    before = datetime.now(UTC)
    assert set_up_from(empty_site, SNAPSHOT.read_text()).returncode == 0
    ((applied,),) = empty_site.query("SELECT min(applied) FROM django_migrations")  # the installation's id in backups
    assert before < datetime.fromisoformat(applied).replace(tzinfo=UTC) < datetime.now(UTC)


def test_a_migration_that_it_lacks_is_applied(empty_site):
    without_mfa = "DROP TABLE mfa_authenticator;\nDELETE FROM django_migrations WHERE app = 'mfa';\n"
    assert set_up_from(empty_site, SNAPSHOT.read_text() + without_mfa).returncode == 0
    assert empty_site.query("SELECT count(*) FROM mfa_authenticator") == [(0,)]
