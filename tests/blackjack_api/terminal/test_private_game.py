import fcntl
import re
import sqlite3
from contextlib import closing

from tests.support.servers import eventually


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
