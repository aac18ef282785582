"""Apps in the chaos: a feed must have each settled round and payout exactly once, and a receiver at least once."""

import json
from collections import Counter

from benchmarks.chaos.clients import Client, PayingClient, send
from benchmarks.chaos.cluster import wait_until
from blackjack_api.values.money import cents_of

SETTLED = """
    SELECT table_id, number FROM tables_round JOIN tables_table AS t ON t.id = table_id
    WHERE app_id = (SELECT id FROM accounts_app WHERE name = '{}') AND settled_at IS NOT NULL
"""


def _rounds_in(events):
    return Counter((each["data"]["table"], each["data"]["round"]) for each in events if each["type"] == "round.settled")


class App(Client):
    """It reads its feed, through whichever node answers."""

    user_type = Client

    def __init__(self, name, site, receiver, ports, seed):
        key = json.loads(site.run("app", "add", name, "--webhook", receiver.url).stdout)["key"]
        super().__init__(name, None, ports, seed, {"Authorization": f"Bearer {key}"})
        self._site, self._receiver, self._seed, self._events, self._last = site, receiver, seed, [], 0

    def open_table(self, rules):
        return send(self._ports[0], "POST", "/tables", {"name": "App", "rules": rules}, self._headers).body["id"]

    def user(self, external_id, table):
        name = send(self._ports[0], "PUT", f"/app/players/{external_id}", {}, self._headers).body["username"]
        return self.user_type(name, table, self._ports, self._seed, self._headers | {"Blackjack-Player": external_id})

    def _step(self):
        page = self._insist("GET", f"/app/events?after={self._last}&wait=1").body
        self._events += page["results"]
        self._last = page["last"]
        return page["results"]

    def compare_with_rounds(self):
        """Call this once its thread has ended. The clock may still settle rounds, so they are read before and after."""
        before = Counter(self._site.query(SETTLED.format(self.name)))
        while self._step():
            pass
        heard, after = _rounds_in(self._events), Counter(self._site.query(SETTLED.format(self.name)))
        if wrong := (before - heard) + (heard - after):
            self.complaints.append(f"The feed misses, repeats or invents these rounds: {list(wrong)[:10]}")

        def posted():
            return _rounds_in(json.loads(body) for _, body in self._receiver.accepted())

        wait_until("the receiver has every round", lambda: before.keys() <= posted().keys())
        times_posted = posted()
        self.counts.update(fed=heard.total(), posted_again=sum(times_posted[each] - 1 for each in before))


class PayingApp(App):
    """An app with its own currency."""

    user_type = PayingClient

    def __init__(self, name, site, *rest):
        super().__init__(name, site, *rest)
        site.query(f"UPDATE accounts_app SET currency = 'own' WHERE name = '{name}'")

    def compare_with_payments(self, users):
        """Call this once the feed has been read to its end."""
        for user in users:
            own = (each for each in self._events if each["type"] == "payout" and each["data"]["player"] == user.name)
            payouts = [(each["data"]["key"], cents_of(each["data"]["paid"])) for each in own]
            bets = list(user.paid.items())
            if not user.cut_short and payouts not in (bets, bets[:-1]):  # the last bet may still be live
                self.complaints.append(f"{user.name} paid for {bets}, and the payouts are for {payouts}")
            self.counts["paid out"] += len(payouts)
