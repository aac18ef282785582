"""Players who send each request again, with the same key, until it is answered for good."""

import http.client
import json
import random
import ssl
import threading
import time
from collections import Counter
from contextlib import closing
from datetime import datetime
from typing import Any, NamedTuple

from blackjack_api.values.money import cents_of
from tests.support.callers import BASE

MAX_REQUESTS = 500_000  # of one client, which sends about two a second
# Between a client's steps. Any quicker, the clients alone fill two cores, and no killed process could start in time.
PAUSE_SECONDS = 0.1, 0.7
MAX_COMPLAINTS = 20  # of one client
ANSWER_SECONDS = 1.5  # longer than a long poll, and short enough to try the other node within a turn
SHUN_SECONDS = 5
NO_RESPONSE = 0
PROXY_ERRORS = (502, 503, 504)


class Proxy(NamedTuple):
    """A proxy with TLS. It can be given wherever a node's port can."""

    port: int
    tls: ssl.SSLContext
    # A client has no other address to try, so it waits as long as the Python client does, and relies on the proxy.
    answer_seconds: float = 45


class Reply(NamedTuple):
    status: int
    body: Any = None
    retry_after: str | None = None
    replayed: bool = False

    @property
    def is_busy(self):
        return self.status == 503 and bool(self.retry_after) and self.body.get("code") == "busy"


class Acknowledged(NamedTuple):
    """A request that got a 200. Its event must come after the view that prompted it, and by that of its answer."""

    action: str
    amount: str | None
    after: int
    by: int


def _connect(port, seconds):
    if isinstance(port, Proxy):
        return http.client.HTTPSConnection("127.0.0.1", port.port, timeout=seconds, context=port.tls)
    return http.client.HTTPConnection("127.0.0.1", port, timeout=seconds)


def send(port, method, path, body=None, headers=None, *, seconds=30, base=BASE):
    try:
        with closing(_connect(port, seconds)) as connection:
            content = None if body is None else json.dumps(body)
            connection.request(method, base + path, content, {"Content-Type": "application/json", **(headers or {})})
            response = connection.getresponse()
            text = response.read().decode()
    except (OSError, http.client.HTTPException):
        return Reply(NO_RESPONSE)
    if not text and response.status != 204:  # cut off within its headers
        return Reply(NO_RESPONSE)
    if isinstance(port, Proxy) and response.status in PROXY_ERRORS and not text.startswith("{"):
        return Reply(NO_RESPONSE)  # the proxy's own page: it got no answer from a node
    answer = json.loads(text) if text.startswith("{") else {"text": text}
    replayed = response.getheader("Idempotent-Replayed") == "true"
    return Reply(response.status, answer, response.getheader("Retry-After"), replayed)


def register(port, name):
    """A new player's headers."""
    return {"Authorization": f"Bearer {send(port, 'POST', '/players', {'username': name}).body['token']}"}


class Prober:
    """A player who can move at any moment, by joining or leaving a table of their own through one node."""

    def __init__(self, port, name=None):
        self.port, self._headers = port, register(port, name or f"prober{port}")
        self._table = send(port, "POST", "/tables", {"name": "Probe", "practice": True}, self._headers).body["id"]

    def move(self, seconds):
        for action in ("join", "leave"):
            reply = send(self.port, "POST", f"/tables/{self._table}/{action}", {}, self._headers, seconds=seconds)
            if reply.status != 409:
                break
        return reply


class Client(threading.Thread):
    def __init__(self, name, table, ports, seed, headers=None, **wishes):
        """`wishes` go with each join."""
        super().__init__(name=name, daemon=True)
        self.table, self._asked, self._ports, self._wishes = table, table, ports, wishes
        self.visited = set()
        self._dice = random.Random(f"{seed} {name}")
        self._headers = headers or register(ports[0], name)
        self.finishing = threading.Event()  # no new requests
        self.aborting = threading.Event()  # no more retries either
        self.acknowledged, self.complaints, self.counts = [], [], Counter()
        self.idled = set()  # the turns that it let run out on purpose, as (table, id)
        self._leaving = self.cut_short = False
        self._shunned, self._shunned_until = None, 0

    def run(self):
        try:
            while not self.finishing.wait(self._dice.uniform(*PAUSE_SECONDS)):
                self._step()
        except Exception as error:
            self.cut_short = True
            if not self.aborting.is_set():
                self.complaints.append(f"{self.name} gave up: {error!r}")

    def _step(self):
        invite = f"&invite={self._wishes['invite']}" if "invite" in self._wishes else ""
        view = self._insist("GET", f"/tables/{self.table}?wait=1{invite}").body
        self.visited.add(view["id"])
        if self._dice.random() < 0.01:
            self._insist("PATCH", "/me", {"display_name": f"名 {self.counts['sent']}"})
        elif request := self._choose(view):
            self._post(*request, after=view["version"])

    def _pick_node(self):
        shunned = self._shunned if time.monotonic() < self._shunned_until else None
        return self._dice.choice([port for port in self._ports if port != shunned] or self._ports)

    def _insist(self, method, path, body=None, key=None, *, caller=None, final=(200, 409)):
        headers = (caller or self._headers) | ({"Idempotency-Key": key} if key else {})
        while self.counts["sent"] < MAX_REQUESTS and not self.aborting.is_set():
            self.counts["sent"] += 1
            port = self._pick_node()
            seconds = port.answer_seconds if isinstance(port, Proxy) else ANSWER_SECONDS
            reply = send(port, method, path, body, headers, seconds=seconds)
            if reply.status in final:
                return reply
            self._shunned, self._shunned_until = port, time.monotonic() + SHUN_SECONDS
            if reply.is_busy or reply.status == NO_RESPONSE:
                self.counts["busy" if reply.is_busy else "unanswered"] += 1
            elif len(self.complaints) < MAX_COMPLAINTS:
                self.complaints.append(f"{self.name}: {method} {path} {body} got {reply}")
            self.aborting.wait(self._dice.uniform(0.1, 0.3))
        raise RuntimeError("out of requests")

    def _key(self):
        return f"{self.name}-{self.counts['sent']}"

    def _post(self, action, body, *, after):
        if action == "join":
            after, self.table = after if self.table == self._asked else 0, self._asked
        request = "POST", f"/tables/{self.table}/{action}", body, self._key()
        reply = self._insist(*request)
        if reply.status != 200:
            self.counts["refused"] += 1
            return
        if action == "join" and reply.body["id"] != self.table:  # a copy
            after, self.table = 0, reply.body["id"]
        self.acknowledged.append(Acknowledged(action, body.get("amount"), after, reply.body["version"]))
        self._note_accepted(action, body, key=request[-1])
        self._leaving = action == "leave"
        self._sometimes_repeat(request, reply)

    def _sometimes_repeat(self, request, reply):
        self.counts["recovered"] += reply.replayed
        # A kill seldom falls between a commit and its answer, so some answers are treated as lost.
        if self._dice.random() < 0.1:
            self.counts["repeated"] += 1
            again = self._insist(*request)
            if not again.replayed or again.body != reply.body:
                self.complaints.append(f"{self.name}: a repeat of {request} did not get the first answer")

    def _note_accepted(self, action, body, key):
        pass

    def _choose(self, view):
        dice, you = self._dice, view["you"]
        if view["rules"]["drop_in"]:  # a bet takes a seat, and there is no stake to see to
            return self._move_or_idle(view, dice.uniform(0.08, 1))
        if you["seat"] is None and you["queue_position"] is None:
            return "join", {"buy_in": 300 if self._wishes.get("dealer") else dice.randint(20, 60), **self._wishes}
        if self._leaving:  # a second leave would be acknowledged, and rightly do nothing
            return None
        if view["solo"]:  # no stake to see to, and an hour for each turn
            return self._move(view)
        luck = dice.random()
        if luck < 0.02:
            return "leave", {}
        # Nobody may sit idle for want of chips, or the check of who was unseated would blame the service.
        if any(seat["seat"] == you["seat"] and float(seat["stake"]) < 5 for seat in view["seats"]):
            return "top-up", {"amount": "20.00"}
        if luck < 0.08 and you["seat"] is not None:
            return "top-up", {"amount": f"{dice.randint(1, 3)}.{dice.randrange(100):02d}"}
        return self._move_or_idle(view, luck)

    def _move_or_idle(self, view, luck):
        if not view["you"]["actions"]:
            return None
        if luck < 0.11 and view["turn"]:
            self.idled.add((view["id"], view["turn"]["id"]))
            left = datetime.fromisoformat(view["deadline"]) - datetime.fromisoformat(view["server_time"])
            self.finishing.wait(left.total_seconds() + self._dice.uniform(0, 0.6))  # and then races the clock
        return self._move(view)

    def _move(self, view):
        dice = self._dice
        action = dice.choice(view["you"]["actions"])
        if action == "bet":
            return action, {"amount": f"{dice.randint(2, 4)}.{dice.randrange(100):02d}", "round": view["round"]}
        details = {"insurance": {"take": dice.random() < 0.5}, "buy": {"amount": "1.00"}}
        return action, {"turn": view["turn"]["id"], **details.get(action, {})}


class PayingClient(Client):
    """A user of an app with its own currency. `paid` has the cents of each accepted bet and its moves, by its key."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.paid = {}

    def _move(self, view):
        action, body = super()._move(view)
        costs = {option["action"]: option["cost"] for option in view["you"]["options"]}
        return action, body | {"pay": (body.get("amount") or costs[action]) if body.get("take", True) else "0.00"}

    def _note_accepted(self, action, body, key):
        bet = key if action == "bet" else next(reversed(self.paid))
        self.paid[bet] = self.paid.get(bet, 0) + cents_of(body["pay"])


class Host(Client):
    """Opens a private table, lets a guest in, kicks them, renews the invite and deletes the table; again and again."""

    MAX_TABLES = 95  # within a day's limit

    def __init__(self, name, ports, seed):
        super().__init__(name, None, ports, seed)
        self._guest = register(ports[0], f"{name}s-guest")
        self._bankroll = send(ports[0], "GET", "/me", None, self._guest).body["bankroll"]

    def _call(self, method, path, body=None, *, caller=None, status=200):
        return self._insist(method, path, body, self._key(), caller=caller, final=(status,)).body

    def _step(self):
        if self.finishing.wait(0.4 * self.counts["hosted"]) or self.counts["hosted"] == self.MAX_TABLES:
            return
        view = self._call("POST", "/tables", {"name": "Party", "private": True}, status=201)
        table, invite = f"/tables/{view['id']}", {"invite": view["invite"]}
        self._call("POST", f"{table}/join", invite, caller=self._guest)
        self._call("POST", f"{table}/kick", {"player": f"{self.name}s-guest"})
        renewed = self._call("POST", f"{table}/invite")["invite"]
        self._call("POST", f"{table}/join", invite, caller=self._guest, status=404)
        found = {
            "the invite": self._call("GET", table)["invite"] == renewed,
            "the guest's money": self._call("GET", "/me", caller=self._guest)["bankroll"] == self._bankroll,
        }
        self._call("DELETE", table, status=204)
        found["the list of tables"] = self._call("GET", "/tables?mine=true")["results"] == []
        self.complaints += [f"{self.name}: {what} is wrong after {table}" for what, right in found.items() if not right]
        self.counts["hosted"] += 1
