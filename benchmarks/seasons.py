"""A bonus and then a season for 100,000 players on Postgres, each beside a playing client and across a SIGKILL.

Exits with 1 unless each reached every player exactly once.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.support.load import require_sound_books
from scripts.postgres import Postgres
from tests.support.servers import Site

WORKERS = "2"
GIVE_BONUS = (
    "import django; django.setup(); from accounts.ledger.services.bonuses import give_bonus;"
    "from accounts.models import Player; give_bonus(None, 5_00, 'A gift', Player.objects.get(username='admin'))"
)


def add_players(site, count):
    """Their bankrolls are empty, so the books balance without a grant."""
    site.query(f"""
        WITH new AS (
            INSERT INTO accounts_player (username, password, is_superuser, is_active, is_staff, is_bot, joined_at)
            SELECT 'crowd' || n, '!', FALSE, TRUE, FALSE, FALSE, now() FROM generate_series(1, {count}) AS n
            RETURNING id
        )
        INSERT INTO accounts_account (key, player_id, balance) SELECT 'bankroll:' || id, id, 0 FROM new
    """)
    site.query("ANALYZE")


class Run:
    def __init__(self, site, count):
        self.site, self.count = site, count
        self.serve()
        add_players(site, count)
        self.bystander = self.server.register()  # the last whom a batch would reach
        self.play_round([])

    def serve(self):
        self.server = self.site.serve("--workers", WORKERS, BLACKJACK_LOG_REQUESTS="off")

    def play_round(self, seconds):
        self.bystander.transport, path, body = self.server.http, "bet", {"amount": 1}
        while path:
            began = time.monotonic()
            view = self.bystander.post(f"/tables/@me/{path}", **body)
            seconds.append(time.monotonic() - began)
            path, body = view["turn"] and "stand", {}

    def watch(self, kind, due):
        """Play until the job is done, and restart the server halfway. Return whether each player was reached once."""
        began, seconds, restart = time.monotonic(), [], None
        while not (row := self.site.query(f"SELECT applied_at, passed FROM accounts_{kind}")[0])[0]:
            if restart is None and row[1] >= self.count / 2:
                killed_at = time.monotonic()
                self.server.kill()
                self.serve()
                restart = time.monotonic() - killed_at
            for _ in range(5):
                self.play_round(seconds)
                time.sleep(0.05)
        took = time.monotonic() - began
        lines = f"SELECT player_id FROM accounts_transfer WHERE reference LIKE '{kind}/%'"
        [(right,)] = self.site.query(f"""
            SELECT count(*) FROM accounts_player AS player JOIN accounts_account ON player_id = player.id
            WHERE username LIKE 'crowd%' AND balance = {due} AND id IN ({lines} GROUP BY 1 HAVING count(*) = 1)
        """)
        seconds.sort()
        print(
            f"{kind}: {took:.0f} s with a restart of {restart or 0:.0f} s; {right:,} of {self.count:,} exactly once;"
            f" the bystander's {len(seconds)} moves took {1000 * seconds[len(seconds) // 2]:.0f} ms in the median"
            f" and {1000 * seconds[-1]:.0f} ms at most"
        )
        return right == self.count


def measure(site, count):
    run = Run(site, count)
    subprocess.run([sys.executable, "-c", GIVE_BONUS], env=site.environment, check=True)
    bonus_is_right = run.watch("bonus", 5_00)
    run.server.admin().post("/seasons", name="Spring", bankroll=500)
    season_is_right = run.watch("season", 500_00)
    require_sound_books(site)
    return bonus_is_right and season_is_right


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    players = parser.parse_args().players
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder, Site(Path(folder), postgres.url()) as site:
        sys.exit(not measure(site, players))
