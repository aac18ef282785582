"""Tournaments in the chaos: one after another, each pool paid whole and once or every fee given back."""

import threading
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from benchmarks.chaos.clients import Client
from benchmarks.chaos.cluster import wait_until
from benchmarks.chaos.results import Outcome, money_faults, race_faults
from blackjack_api.cli.shoe_verifier import shoe_faults
from blackjack_api.values.money import cents_of

ENDED = ("finished", "cancelled")
MAX_TOURNAMENTS = 450  # of each organiser, so that two are within a day's limit
CANCEL_EVERY = 3
RACE_SECONDS = 12
# Odd cents in the pool, and so few chips that players go out.
TERMS = {"entry_fee": "3.33", "added": "1.01", "prizes": [50, 30, 20], "chips": 8, "min_bet": 2, "max_bet": 5}

BETWEEN_STAGES = """
    SELECT FROM tables_tournament AS t WHERE format = 'knockout' AND status = 'running'
    AND NOT EXISTS (SELECT FROM tables_entrant WHERE tournament_id = t.id AND status = 'playing')
"""
TABLES = "SELECT id FROM tables_table WHERE tournament_id IS NOT NULL AND id NOT LIKE 'tournament--%'"
_POOL_TRANSFERS = """
    SELECT username, kind, amount FROM accounts_transfer JOIN accounts_player AS p ON p.id = player_id
    WHERE "table" = 'tournament--{}'
"""


class Entrant(Client):
    """Enters each of an organiser's tournaments, sometimes withdraws and enters again, and plays where it is sent."""

    def __init__(self, name, organiser, ports, seed):
        super().__init__(name, None, ports, seed)
        self._organiser = organiser
        self.entries = defaultdict(list)  # by tournament: each acknowledged "enter" and "withdraw"

    def _step(self):
        """It goes to its next table without a pause, since its first turn there is already running."""
        if self.table:
            self._play()
        if not self.table and self._organiser.opened:
            self._take_part(self._insist("GET", f"/tournaments/{self._organiser.opened[-1]['id']}").body)
            if self.table:
                self._play()

    def _play(self):
        view = self._insist("GET", f"/tables/{self.table}?wait=1").body
        self.visited.add(view["id"])
        if view["status"] == "closed":
            self.table = None
        elif request := self._move_or_idle(view, self._luck(view)):
            self._post(*request, after=view["version"])

    def _luck(self, view):
        """It idles seldom, since a whole stage waits for that, and never where no clock runs."""
        return self._dice.uniform(0.1, 1) if view["deadline"] and not self._organiser.closing.is_set() else 1

    def _take_part(self, tournament):
        if tournament["you"] and tournament["you"]["status"] == "playing":
            self.table = tournament["you"]["table"]
        elif "enter" in tournament["may"]:
            self._change_entry(tournament["id"], "enter")
        elif "withdraw" in tournament["may"] and self._dice.random() < 0.1:
            self._change_entry(tournament["id"], "withdraw")

    def _change_entry(self, tournament, action):
        request = "POST", f"/tournaments/{tournament}/{action}", {}, self._key()
        if (reply := self._insist(*request)).status == 200:
            self.entries[tournament].append(action)
            self._sometimes_repeat(request, reply)

    def _move(self, view):
        action, body = super()._move(view)
        if action == "bet":  # often the minimum, which makes for ties and play-offs
            wanted = self._dice.choice([body["amount"], view["rules"]["min_bet"]])
            body["amount"] = min(wanted, view["you"]["max_bet"], key=cents_of)
        return action, body


class Organiser(Client):
    """A member of staff who opens a tournament whenever the last has ended, and cancels some in mid-play."""

    def __init__(self, name, staff, ports, seed, entrants):
        super().__init__(name, None, ports, seed, staff)
        self.closing = threading.Event()  # no new tournament
        self.opened, self._cancelled = [], set()
        self.entrants = [Entrant(f"{name}{number}", self, ports, seed) for number in range(entrants)]

    def _terms(self):
        raise NotImplementedError

    def _step(self):
        last = self.opened and self._insist("GET", f"/tournaments/{self.opened[-1]['id']}").body
        if last and last["status"] not in ENDED:
            if len(self.opened) % CANCEL_EVERY == 0 and last["status"] == "running" and self._dice.random() < 0.1:
                self._cancel(last["id"])
        elif self.closing.is_set() or len(self.opened) == MAX_TOURNAMENTS:
            self.finishing.set()
        else:
            self._open()

    def _open(self):
        terms = TERMS | {"name": self.name} | self._terms()
        reply = self._insist("POST", "/tournaments", terms, self._key(), final=(201, 400))
        if reply.status == 201:
            self.opened.append(reply.body)
        elif reply.body["reason"] != "time_has_passed":  # as it may have, during an outage
            raise RuntimeError(f"{terms} got {reply}")

    def _cancel(self, tournament):
        if self._insist("DELETE", f"/tournaments/{tournament}", None, self._key(), final=(204, 409)).status == 204:
            self._cancelled.add(tournament)

    def _moves(self):
        return sum(len(each.acknowledged) for each in self.entrants)

    def wait_for_last_tournament(self):
        """Call this once it is closing. A knockout may have stages to go, so it gets as long as it keeps moving."""
        while self.is_alive():
            what, before = f"the last {self.name} goes on or ends", self._moves()
            wait_until(what, lambda before=before: self._moves() > before or not self.is_alive())

    def _all_of(self, path):
        """No list here is longer than one page."""
        return self._insist("GET", f"{path}?limit=200").body["results"]

    def compare_with_results(self, site, outages):
        """Call this once its thread and those of its entrants have ended."""
        stored = site.query(f"SELECT id FROM tables_tournament WHERE name = '{self.name}'")
        if len(stored) != len(self.opened):
            self.complaints.append(f"{self.name} opened {len(self.opened)} tournaments, and {len(stored)} are stored")
        for opened in self.opened:
            path = f"/tournaments/{opened['id']}"
            view = self._insist("GET", path).body
            outcome = Outcome(
                view,
                standings=self._all_of(f"{path}/standings"),
                entries={each.name: each.entries[view["id"]] for each in self.entrants},
                transfers=site.query(_POOL_TRANSFERS.format(view["id"])),
                was_cancelled=view["id"] in self._cancelled,
            )
            faults = [*money_faults(outcome), *race_faults(opened["ends_at"], view["ended_at"], outages)]
            gone = f"""SELECT player_id FROM tables_entrant WHERE tournament_id = '{view["id"]}' AND "left" """
            faults += [f"player {player} never left, and has forfeited" for (player,) in site.query(gone)]
            for (table,) in site.query(f"{TABLES} AND tournament_id = '{view['id']}'"):
                faults += self._shoe_faults(table)
            self.complaints += [f"Tournament {view['id']}: {fault}" for fault in faults]
            self.counts[f"{view['status']} {view['format']}"] += 1

    def _shoe_faults(self, table):
        """Each shoe that a card came from must be revealed by now, and pass the checks of `blackjack verify`."""
        rounds = defaultdict(list)
        for record in reversed(self._all_of(f"/tables/{table}/rounds")):
            for number in {card["shoe"] for card in record["cards"]}:
                rounds[number].append(record)
        revealed = {shoe["number"]: shoe for shoe in self._all_of(f"/tables/{table}/shoes") if shoe["server_seed"]}
        for number, records in rounds.items():
            faults = shoe_faults(revealed[number], records) if number in revealed else ["it is not revealed"]
            self.counts["shoes verified"] += not faults
            yield from (f"shoe {number} of {table}: {fault}" for fault in faults)


class KnockoutOrganiser(Organiser):
    """Five entrants make two stages at tables of three. At tables of two they make three, with byes."""

    def __init__(self, staff, ports, seed, turn_seconds):
        super().__init__("knockout", staff, ports, seed, entrants=5)
        self._turn_seconds = turn_seconds

    def _terms(self):
        size = {"seats": self._dice.choice([2, 3]), "hands": self._dice.choice([1, 2]), "players": len(self.entrants)}
        return size | {"advance": 1, "turn_seconds": self._turn_seconds}


class RaceOrganiser(Organiser):
    """The clock starts each race and ends it, for some racers in mid-hand."""

    def __init__(self, staff, ports, seed):
        super().__init__("race", staff, ports, seed, entrants=3)

    def _terms(self):
        now = datetime.now(UTC)
        times = {"starts_at": now.isoformat(), "ends_at": (now + timedelta(seconds=RACE_SECONDS)).isoformat()}
        return times | {"format": "race", "hands": self._dice.choice([3, 30]), "chips": 100}
