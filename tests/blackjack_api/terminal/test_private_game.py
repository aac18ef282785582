import fcntl
import gzip
import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.servers import ROOT, eventually


def is_unlocked(path):
    """The game and its server share this lock, so it is free only when both have ended."""
    with path.open() as log:
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_one_command_deals_a_hand_and_the_bankroll_lasts(home, piped, terminal, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "not a database")
    monkeypatch.setenv("BLACKJACK_HTTPS", "on")
    output = piped("7\n")
    assert "Round 1 is settled" in output
    bankroll = float(re.search(r"You have left the table. Bankroll (\d+\.\d\d)\.", output)[1])
    with closing(sqlite3.connect(home / "private-game" / "blackjack.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM accounts_token").fetchone() == (1,)

        game = terminal()
        game.expect(f"Bankroll {bankroll - 100:.2f}, and 100.00 in play")
        assert database.execute("SELECT count(*) FROM accounts_token").fetchone() == (1,)
    assert "already running" in piped("", status=1)
    game.process.kill()
    eventually(lambda: is_unlocked(home / "private-game" / "server.log"))


@pytest.fixture
def folder(home):
    (home / "private-game").mkdir()
    return home / "private-game"


def test_a_bankroll_from_the_first_release_is_migrated(folder, piped):
    stored = json.loads(gzip.decompress((ROOT / "tests/upgrade/0.1.0/floor-sqlite.json.gz").read_bytes()))
    with closing(sqlite3.connect(folder / "blackjack.sqlite3")) as database:
        database.executescript(stored["sql"])
        database.executescript("DELETE FROM django_session")  # a private game has no browsers
    (folder / "token").write_text(stored["tokens"]["first"])
    bankroll = stored["answers"]["first"]["/me"]["bankroll"]
    assert bankroll != "1000.00"
    assert f"Bankroll {bankroll}" in piped("", "--table", "@me")


def test_a_damaged_database_is_named_and_left_as_it_is(folder, piped):
    (database := folder / "blackjack.sqlite3").write_text("This is no database. " * 100)
    assert f"Cannot open the database {database}: file is not a database" in piped("", status=1)
    assert database.read_text() == "This is no database. " * 100


def test_it_has_tournaments_but_no_operator_and_logs_no_error(folder, piped):
    assert "To play one" in piped("", "--tournaments")
    with closing(sqlite3.connect(folder / "blackjack.sqlite3")) as database:
        assert database.execute("SELECT username, is_staff FROM accounts_player").fetchall() == [("Player", 0)]
    assert (folder / "server.log").read_text() == ""
