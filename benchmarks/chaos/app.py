"""An app in the chaos: its feed must have every settled round exactly once, and its receiver at least once."""

import json
from collections import Counter

from benchmarks.chaos.clients import Client, send
from benchmarks.chaos.cluster import wait_until

SETTLED = """
    SELECT table_id, number FROM tables_round JOIN tables_table AS t ON t.id = table_id
    WHERE app_id IS NOT NULL AND settled_at IS NOT NULL
"""


def _rounds_in(events):
    return Counter((each["data"]["table"], each["data"]["round"]) for each in events if each["type"] == "round.settled")


class App(Client):
    """It reads its feed, through whichever node answers."""

    def __init__(self, site, receiver, ports, seed):
        key = json.loads(site.run("app", "add", "Chaos", "--webhook", receiver.url).stdout)["key"]
        super().__init__("app", None, ports, seed, {"Authorization": f"Bearer {key}"})
        self._site, self._receiver, self._seed, self._events, self._last = site, receiver, seed, [], 0

    def open_table(self, rules):
        return send(self._ports[0], "POST", "/tables", {"name": "App", "rules": rules}, self._headers).body["id"]

    def user(self, external_id, table):
        name = send(self._ports[0], "PUT", f"/app/players/{external_id}", {}, self._headers).body["username"]
        return Client(name, table, self._ports, self._seed, self._headers | {"Blackjack-Player": external_id})

    def _step(self):
        page = self._insist("GET", f"/app/events?after={self._last}&wait=1").body
        self._events += page["results"]
        self._last = page["last"]
        return page["results"]

    def compare_with_rounds(self):
        """Call this once its thread has ended. The clock may still settle rounds, so they are read before and after."""
        before = Counter(self._site.query(SETTLED))
        while self._step():
            pass
        heard, after = _rounds_in(self._events), Counter(self._site.query(SETTLED))
        if wrong := (before - heard) + (heard - after):
            self.complaints.append(f"The feed misses, repeats or invents these rounds: {list(wrong)[:10]}")

        def posted():
            return _rounds_in(json.loads(body) for _, body in self._receiver.accepted())

        wait_until("the receiver has every round", lambda: before.keys() <= posted().keys())
        self.counts.update(fed=heard.total(), posted_again=posted().total() - len(posted()))
