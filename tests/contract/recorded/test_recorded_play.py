"""Seeded play, with slips, time-outs and voids, must give the answers, events and rows that it gave before.

`digests.json` has a digest of each for every seed. CI plays three seeds, and RECORDED_PLAY=all some 3,000 rounds.
After a change that is meant to alter them, RECORDED_PLAY=write (without -n) stores new ones.
"""

import hashlib
import json
import os
import random
from pathlib import Path
from unittest import mock

import pytest
from django.db import connection

from blackjack_api.core.history_compression import unpack
from tables.engine import management
from tables.engine.shuffle import shuffle
from tables.play.services.changes import change_table
from tables.play.store.shoes import StoredShoes

MODE = os.environ.get("RECORDED_PLAY", "")
DIGESTS = Path(__file__).with_name("digests.json")
ROUNDS = 50
HOUSE_RULES = {
    "decks": [1, 2, 6],
    "penetration": [0, 0.5, 0.9],
    "dealer_hits_soft_17": [False, True],
    "hole_card": [True, True, False],
    "face_down": [False, True],
    "blackjack_pays": ["3:2", "6:5"],
    "insurance": [True, True, False],
    "charlie": [None, 5],
    "double_on": ["any", "any", "9-11"],
    "double_after_split": [True, False],
    "max_hands": [2, 4],
    "split_by": ["value", "rank"],
    "resplit_aces": [False, True],
    "hit_split_aces": [False, True],
}
ROWS = [
    "number, server_seed, commitment, decks, client_seed, cards, dealt FROM tables_shoe",
    "number, name, stake, bet FROM tables_seat",
    "number, rules, dealt_at, settled_at, void, dealer_cards, log FROM tables_round",
    'round, seat, kind, "index", name, practice, dealt_at, cards, bet, status, outcome, net FROM tables_hand',
    "round, seat, kind, amount, at FROM tables_bet",
    "hands, won, lost, pushed, blackjacks, wagered, net FROM tables_playertally",
    "day, sum(hands), sum(wagered), sum(house_net) FROM tables_daytally GROUP BY table_id, day",
    'kind, amount, balance, reference, at FROM accounts_transfer WHERE "table" IS NOT NULL',
]
_COMMIT = StoredShoes.commit_to_seed


def without_prose(answer):
    """An error's words may change."""
    return {name: sorted(value) if name == "errors" else value for name, value in answer.items() if name != "detail"}


def in_full(query, row):
    """A row with what is left out to save room: a retired shoe's undealt cards, and a round's plain JSON."""
    if query.endswith("tables_shoe") and row[-1] is not None:
        _, seed, _, decks, client_seed, kept, dealt = row
        undealt = shuffle(bytes.fromhex(seed), client_seed, decks)[dealt:]
        return (*row[:5], kept + "".join(undealt), dealt)
    if query.endswith("tables_round"):
        return (row[0], unpack(row[1]), *row[2:-1], row[-1] and unpack(row[-1]))
    return row


class Evening:
    def __init__(self, seed, staff, visitor):
        self.chance, self.staff, self.visitor = random.Random(seed), staff, visitor
        self.now, self.answers = 1_800_000_000_000, []
        self.players = [visitor.register(name) for name in ("north", "south", "east", "west")]
        self.is_pontoon, self.is_hot_seat = seed % 3 == 1, seed % 10 >= 8

    def send(self, caller, method, path, body=None):
        key = {"Idempotency-Key": str(len(self.answers))}
        for _ in range(1 + (self.chance.random() < 0.03)):
            response = caller.send(method, path, body, key)
            self.answers.append([response.status_code, without_prose(response.json())])
        return response.json()

    def open(self):
        rules = {} if self.is_pontoon else {name: self.chance.choice(each) for name, each in HOUSE_RULES.items()}
        rules |= {"surrender": "late"} if rules.get("hole_card") else {}
        body = {"name": "T", "variant": "pontoon" if self.is_pontoon else "blackjack", "rules": rules | {"seats": 3}}
        if self.is_hot_seat:
            self.players = [self.staff]
            body |= {"practice": True, "players": ["North", "South"]}
        self.id = self.send(self.staff, "POST", "/tables", body)["id"]
        self.table = f"/tables/{self.id}"

    def mishap(self, player):
        match self.chance.randrange(8):
            case 0 | 1:
                self.now += 11_000
                self.send(player, "POST", f"{self.table}/stand")
            case 2 if not self.is_hot_seat:
                self.send(player, "POST", f"{self.table}/leave")
            case 3:
                self.send(self.staff, "PATCH", self.table, {"rules": {"max_bet": self.chance.choice([50, 500])}})
            case 4 if self.visitor.get(self.table)["turn"]:
                change_table(self.id, management.void)
            case _:
                move = self.chance.choice(["hit", "double", "split", "surrender", "again", "bet"])
                self.send(player, "POST", f"{self.table}/{move}")

    def step(self):
        self.now += self.chance.randrange(200)
        player = self.chance.choice(self.players)

        def post(action, **body):
            self.send(player, "POST", f"{self.table}/{action}", body)

        view = self.send(player, "GET", self.table)
        you = view["you"]
        if self.chance.random() < 0.04:
            self.mishap(player)
        elif you["seat"] is None and not you["queue_position"]:
            post("join", buy_in=200, dealer=self.is_pontoon and not view["dealer"]["player"], client_seed=player.name)
        elif you["actions"]:
            action = self.chance.choice(
                [each for each in you["actions"] if each in ("split", "double")] * 3 + you["actions"]
            )
            amount = min(float(you["max_bet"]), self.chance.choice([1, 2.55, 10]))
            post(
                action,
                **{"bet": {"amount": amount}, "buy": {"amount": amount}, "insurance": {"take": amount > 1}}.get(
                    action, {}
                ),
            )
        elif view["phase"] == "betting" and self.chance.random() < 0.1:
            post("top-up", amount=5)
        return view["round"]

    def events(self, viewer):
        after, events = 0, []
        while (page := viewer.get(f"{self.table}/events?after={after}"))["results"]:
            after, events = page["last"], events + page["results"]
        return events

    def play(self):
        self.open()
        while self.step() < ROUNDS:
            assert len(self.answers) < 400 * ROUNDS, "the table is stuck"
        self.answers.append(self.players[0].all_of(f"{self.table}/rounds"))
        with connection.cursor() as cursor:
            stored = {query: cursor.execute(f"SELECT {query}").fetchall() for query in ROWS}
        rows = [sorted(str(in_full(query, row)) for row in found) for query, found in stored.items()]
        return {"answers": self.answers, "events": [*map(self.events, (self.visitor, self.players[0]))], "rows": rows}


@pytest.mark.sqlite  # it sets the clock, which Postgres keeps itself
@pytest.mark.parametrize("seed", range(60) if MODE else [0, 1, 8])
def test_it_is_as_recorded(seed, staff, visitor):
    def commit_to_a_known_seed(shoes, number):
        with mock.patch("secrets.token_bytes", return_value=hashlib.sha256(f"{seed}/{number}".encode()).digest()):
            return _COMMIT(shoes, number)

    evening = Evening(seed, staff, visitor)
    with (
        mock.patch("time.time_ns", side_effect=lambda: evening.now * 1_000_000),
        mock.patch("secrets.token_hex", return_value="0" * 16),
        mock.patch.object(StoredShoes, "commit_to_seed", commit_to_a_known_seed),
    ):
        parts = evening.play()
    digests = {name: hashlib.sha256(json.dumps(part).encode()).hexdigest()[:16] for name, part in parts.items()}
    recorded = json.loads(DIGESTS.read_text())
    if MODE == "write":
        DIGESTS.write_text(json.dumps(recorded | {str(seed): digests}, indent=1) + "\n")
    else:
        assert digests == recorded[str(seed)]
