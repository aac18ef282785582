"""A large knockout at tables of seven, entered and played over HTTP, and moved on by the server's own scheduler."""

import asyncio
import time

import uvloop

from benchmarks.support.load import Line, TournamentLoad
from tests.support.callers import BASE

TABLES_AT_ONCE = 8
PATIENCE_SECONDS = 900
TERMS = {"name": "Open", "seats": 7, "advance": 2, "turn_seconds": 3600, "chips": 100_000, "min_bet": 1}


async def play_out(loads):
    """Play these tables to their ends, a few at a time."""
    waiting = iter(loads)

    async def client():
        for load in waiting:
            while load.view["status"] == "open":
                await load.move()
            load.line.close()

    await asyncio.gather(*(client() for _ in range(TABLES_AT_ONCE)))


class Knockout:
    def __init__(self, server, admin, **terms):
        self._server, self._admin, self._players = server, admin, {}
        self.id = admin.post("/tournaments", **TERMS | terms)["id"]
        self.path = f"/tournaments/{self.id}"

    def enter(self, players):
        async def one_by_one():
            line = Line(self._server.url)
            for player in players:
                await line.post(f"{BASE}{self.path}/enter", player.token, {})
            line.close()

        uvloop.run(one_by_one())
        self._players |= {player.name: player for player in players}

    def start(self):
        self._admin.post(f"{self.path}/start")
        self.wait_until_seated(1)

    def _wait_until(self, condition):
        """Ask the database, since that costs less of what is being measured than asking the server would."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        with self._server.site.connect() as connection:
            sql = f"SELECT 1 FROM tables_tournament AS t WHERE id = '{self.id}' AND {condition}"
            while not connection.execute(sql).fetchall():
                assert time.monotonic() < give_up, f"it never came to {condition}"
                time.sleep(0.05)

    def wait_until_seated(self, stage):
        waiting = "SELECT 1 FROM tables_entrant WHERE tournament_id = t.id AND status = 'waiting'"
        self._wait_until(f"stage = {stage} AND NOT EXISTS ({waiting})")

    def wait_until_paid(self):
        self._wait_until("status = 'finished'")

    def tables(self):
        """A load for each table that is in play."""
        sql = f"SELECT id FROM tables_table WHERE tournament_id = '{self.id}' AND status = 'open'"
        return [TournamentLoad(self._server, table, self._players) for (table,) in self._server.site.query(sql)]

    def play_stage(self):
        """Play every table to its end. Return whether that was the final."""
        uvloop.run(play_out(tables := self.tables()))
        return len(tables) == 1
