"""Leaves a whole floor in mid-play, and keeps its database and its answers for `test_stored_floor.py`.

At a release, once on each database: `python -m tests.upgrade.record_floor tests/upgrade/VERSION`.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.support.callers import sit_and_bet
from tests.support.forms import form_values
from tests.support.servers import ADMIN_PASSWORD, ON_POSTGRES, Site
from tests.upgrade.stored_floor import SECRET_KEY, STORE, edit_states

SLOW = {"turn_seconds": 3600, "bet_seconds": 3600, "idle_seconds": 86400}


class Floor:
    def __init__(self, site):
        self.site, self.server = site, site.serve("--no-clock", SECRET_KEY=SECRET_KEY)
        self.admin = self.server.admin()
        self.players = {name: self.server.register(name) for name in ("first", "second", "third")}
        self.keyed, self.turns = [], []
        self.browser = httpx.Client(base_url=self.server.url, trust_env=False)
        self.submit("/admin/login/", username="admin", password=ADMIN_PASSWORD)

    def submit(self, url, **values):
        assert self.browser.post(url, data=form_values(self.browser.get(url)) | values).status_code == 302

    def table(self, name, cards="", variant="blackjack", **rules):
        self.admin.post("/tables", name=name, variant=variant, rules=SLOW | rules)
        edit_states(self.site, lambda state: state["id"] == name and state.update(script=cards.replace(" ", "")))
        return f"/tables/{name}"

    def with_key(self, caller, path, **body):
        key = f"stored-{len(self.keyed)}"
        answer = caller.send("POST", path, body, {"Idempotency-Key": key})
        assert answer.is_success, answer.text
        self.keyed.append({"by": caller.name, "path": path, "body": body, "key": key, "answer": answer.json()})

    def play(self):
        first, second, third = self.players.values()
        split = self.table("split", "8S TS 6C 8H 9S TD 3D 9H 2C 7H KD", seats=2)
        sit_and_bet(split, first, second)
        third.post(f"{split}/join", buy_in=30)
        self.with_key(first, f"{split}/split")
        self.admin.patch(split, rules={"min_bet": 2})

        insured = self.table("insured", "TS 9C AS TH 9D KD", insurance=True, face_down=True)
        sit_and_bet(insured, first, second)
        self.with_key(first, f"{insured}/insurance", take=True)

        pontoon = self.table("dealt", "5S TC 4H 9D TH", "pontoon")
        third.post(f"{pontoon}/join", dealer=True, buy_in=300)
        sit_and_bet(pontoon, first)
        self.with_key(first, f"{pontoon}/buy", amount="5")

        voided = self.table("voided", "TS 9S 7C 6H 9H TD KS")
        sit_and_bet(voided, first, second)
        first.post(f"{voided}/hit")
        self.submit("/admin/tables/table/voided/void/", reason="A misdeal")
        self.with_key(second, f"{voided}/bet", amount=7.5)

        shuffled = self.table("shuffled", decks=1, penetration=0.2)
        self.with_key(third, f"{shuffled}/join", buy_in="50.00", client_seed="mine")
        for _ in range(8):
            if third.post(f"{shuffled}/bet", amount=1)["turn"]:
                third.post(f"{shuffled}/stand")

        hot_seat = {"practice": True, "players": ["North", "South"], "rules": {"decks": "2", "charlie": None}}
        self.with_key(second, "/tables", name="Hot", **hot_seat)
        self.with_key(self.admin, "/players/third/adjustments", amount="-12.34", reason="A correction")

    def leave_on_turn(self, caller, table, **bet):
        while not (view := caller.post(f"{table}/bet", amount=1, **bet))["turn"]:
            assert view["phase"] == "betting", view  # a natural ended the round
        self.turns.append((caller, table))

    def play_at_other_kinds_of_table(self):
        alone, host = self.server.register("alone"), self.server.register("host")
        self.leave_on_turn(alone, "/tables/@me")

        self.table("spanish", "", "spanish21", boxes=2, side_bets={"perfect_pairs": {}})
        private = host.post("/tables", name="Friends", private=True, like="spanish")
        host.post(f"/tables/{private['id']}/join", buy_in=100)
        self.leave_on_turn(host, f"/tables/{private['id']}", boxes=2, side={"perfect_pairs": 1})

        app = self.server.add_app()[0]
        user, of_app = app.acting_for("user-1"), app.open_table(practice=False, **SLOW)
        user.post(f"{of_app}/join", buy_in=100)
        self.leave_on_turn(user, of_app)
        self.leave_on_turn(app.acting_for("user-2"), app.open_table(practice=False, drop_in=True, seats=1, **SLOW))

    def enter_a_tournament(self):
        entrant = self.players["entrant"] = self.server.register("entrant")
        opened = entrant.post("/tournaments", name="Friday", private=True, entry_fee=5, players=2)
        self.with_key(entrant, f"/tournaments/{opened['id']}/enter")

    def memory(self):
        tables = [f"/tables/{name}" for name in ("split", "insured", "dealt", "voided", "shuffled")]
        paths = [table + part for table in tables for part in ("", "/rounds", "/shoes", "/events")]
        paths += ["/me", "/me/ledger", "/me/hands", "/me/stats", "/tokens", "/leaderboard", "/tables?practice=true"]
        paths += ["/tournaments?mine=true", "/me/visits"]
        return {
            "tokens": {caller.name: caller.token for caller in (self.admin, *self.players.values())},
            "session": self.players["first"].send("POST", "/sessions").cookies["sessionid"],
            "keyed": self.keyed,
            "turns": [
                {"token": caller.token, "user": caller.user, "table": table}
                | {"answers": {path: caller.get(path) for path in (table, f"{table}/events", "/me", "/me/ledger")}}
                for caller, table in self.turns
            ],
            "answers": {name: {path: player.get(path) for path in paths} for name, player in self.players.items()},
        }


def dump(site):
    if not ON_POSTGRES:
        with site.connect() as connection:
            return "\n".join(connection.iterdump())
    lines = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", site.database_url], text=True).splitlines()
    return "\n".join(line for line in lines if not line.startswith(("\\", "--")))  # psql's own commands


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        floor = Floor(site)
        floor.play()
        floor.play_at_other_kinds_of_table()
        floor.enter_a_tournament()
        site.query("UPDATE core_installation SET identity = ''")  # or it would count as a copy, and get new seeds
        content = json.dumps(floor.memory() | {"sql": dump(site)})
    Path(sys.argv[1], f"floor-{STORE}.json.gz").write_bytes(gzip.compress(content.encode()))
