"""A player who moves at a steady pace at a table of their own, and times each move."""

import http.client
import json
import secrets
import time
from urllib.parse import urlsplit

from tests.support.callers import BASE

TURN_SECONDS = 10
MOVES_PER_SECOND = 20


class Bystander:
    def __init__(self, server):
        player = server.register("bystander")
        self.table = server.admin().open_table(practice=False, min_bet="0.10", turn_seconds=TURN_SECONDS)
        self._view = player.post(f"{self.table}/join", buy_in=1000)
        self._headers = {"Authorization": f"Bearer {player.token}", "Content-Type": "application/json"}
        self._connection, self.refusals = None, 0

    def _send(self, method, path, body=None, headers=None):
        self._connection.request(method, BASE + self.table + path, body, self._headers | (headers or {}))
        response = self._connection.getresponse()
        return response.status, json.loads(response.read())

    def _move(self):
        """Returns the time until it was answered for good."""
        if turn := self._view["turn"]:
            action, body = "hit" if self._view["seats"][0]["hands"][0]["total"] < 17 else "stand", {"turn": turn["id"]}
        else:
            action, body = "bet", {"amount": "0.10"}
        request = "POST", f"/{action}", json.dumps(body).encode(), {"Idempotency-Key": secrets.token_hex(16)}
        started = time.perf_counter()
        while (answer := self._send(*request))[0] == 503 and time.perf_counter() < started + 60:
            self.refusals += 1
            time.sleep(0.1)
        took, (status, self._view) = time.perf_counter() - started, answer
        if status != 200:
            assert status == 409, answer  # too late, which the table's events will show
            self._view = self._send("GET", "")[1]
        return took

    def arrive(self, server):
        """A new server's first moves open connections and prepare statements, so they are not timed."""
        self._connection = http.client.HTTPConnection("127.0.0.1", urlsplit(server.url).port, timeout=120)
        for _ in range(40):
            self._move()
        self.refusals = 0

    def moves(self, go_on):
        """Each move's time. The last round is played out, so that no turn runs between two measurements."""
        while go_on() or self._view["turn"]:
            due = time.perf_counter() + 1 / MOVES_PER_SECOND
            yield self._move()
            time.sleep(max(0, due - time.perf_counter()))
        self._connection.close()
