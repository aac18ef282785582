"""Seeded random play at two drop-in tables and `@me`, with every mishap, after which the money must add up."""

import io
import itertools
import random
import zipfile
from collections import Counter
from decimal import Decimal

import pytest

from accounts.models import App
from tables.audit import run_audit
from tables.engine.management import void
from tables.models import Event, Hand, Round, Seat, Table
from tables.play.services.changes import change_table
from tables.players.services.erasure import erase_names
from tables.stats.services.grader import grade_rounds
from tests.support.stored import let_pass, stack_cards, stored_state, table_id

SEED, STEPS, GRANT = 1, 130, 80
RANKS = "AAA888556KK23"  # many pairs, doubles and offers of insurance
SIDE_BETS = ["perfect_pairs", "buster"]
RULES = {"insurance": True, "surrender": "late", "side_bets": SIDE_BETS}
RULES_OF = {"blackjack": RULES | {"for_less": True}, "spanish21": {"insurance": True}, "freebet": RULES, "exposure": {}}


class Floor:
    """An app's tables and users, with what the app would have in its own books."""

    def __init__(self, app, dice, variant, *, own, whole):
        self.app, self.dice, self.own, self.whole = app, dice, own, whole
        App.objects.update(currency="own" if own else "chips", whole_amounts=whole, starting_bankroll=100 * GRANT)
        rules = RULES_OF[variant] | {"boxes": 2}
        self.tables = [app.open_table(practice=False, variant=variant, drop_in=True, seats=n, **rules) for n in (2, 3)]
        App.objects.update(usual_table=table_id(self.tables[0]))
        self.numbers = itertools.count()
        self.paid, self.bets, self.deleted_names = Counter(), [], []
        self.users = [self.new_user() for _ in range(3)]
        self.users[0].ok("PUT", "/me/limits", {"max_bet": 40})

    def new_user(self):
        user = self.app.acting_for(f"user{next(self.numbers)}")
        user.name = self.app.ok("PUT", f"/app/players/{user.user}", {"display_name": f"Nick {user.user}."})["username"]
        user.own_table = f"/tables/{user.get('/tables/@me')['id']}"
        return user

    def amount(self, most):
        return Decimal(self.dice.randint(1, int(most)) if self.whole else self.dice.randint(100, int(100 * most)) / 100)

    def stake(self, user, table, action, body, cost):
        key, cost = f"key{next(self.numbers)}", round(cost, 2)
        body |= {"pay": str(cost)} if self.own else {}
        response = user.send("POST", f"{table}/{action}", body, {"Idempotency-Key": key})
        assert response.status_code < 500
        if response.status_code == 200:
            self.paid[user.user] += cost
            self.bets += [key] * (action == "bet")
        else:
            assert response.json().get("final", False) == self.own
        return response

    def bet(self, user, table):
        amount, boxes = round(self.amount(9), 2), self.dice.randint(1, 2)
        side = dict.fromkeys(self.dice.sample(SIDE_BETS, self.dice.randint(0, 2)), 1)
        side = side if stored_state(table).rules.side_bets else {}
        if not stored_state(table).in_round:
            stack_cards(table, " ".join(self.dice.choice(RANKS) + self.dice.choice("SH") for _ in range(90)))
        body = {"amount": str(amount), "boxes": boxes, "side": side}
        self.stake(user, table, "bet", body, boxes * (amount + len(side)))

    def move(self):
        """Make a move that is on offer, which must then succeed. Return whether anyone had a turn."""
        user = self.dice.choice(self.users)
        for view in user.get("/me/turns")["results"][:1]:
            option = self.dice.choice([each for each in view["you"]["options"] if each["legal"]])
            action, cost, most = option["action"], Decimal(option["cost"]), Decimal(view["you"]["max_bet"])
            can_pay = self.own or Decimal(view["you"]["bankroll"]) >= (1 if most else cost)
            body = {"take": can_pay and self.dice.random() < 0.7} if action == "insurance" else {}
            if not body.get("take", True):
                cost = Decimal(0)
            elif action in ("double", "insurance") and most:
                cost = min(cost, most, round(self.amount(12), 2))
                body["amount"] = str(cost)
            response = self.stake(user, f"/tables/{view['id']}", action, body | {"turn": view["turn"]["id"]}, cost)
            assert response.status_code == 200, response.content
            return True
        return False

    def run_clock(self, table):
        let_pass(table, 3601)
        change_table(table_id(table), lambda game: None)

    def mishap(self, user, table):
        match self.dice.choice(["take back", "kick", "pause", "void", "rules", "delete"]):
            case "take back":
                assert user.send("DELETE", f"{table}/bet").status_code in (200, 409)
            case "kick":
                assert self.app.send("POST", f"{table}/kick", {"player": user.name}).status_code in (200, 409)
            case "pause":
                self.app.patch(table, status="paused")
                self.bet(user, user.own_table)
                self.app.patch(table, status="open")
            case "void" if stored_state(table).in_round:
                change_table(table_id(table), void)
            case "rules":
                self.app.patch(table, rules={"min_bet": self.dice.randint(1, 3)})
            case "delete":
                self.check_equation(user)
                self.app.ok("DELETE", f"/app/players/{user.user}")
                self.deleted_names.append(f"Nick {user.user}.")  # the username is random, and stays
                self.users[self.users.index(user)] = self.new_user()

    def step(self):
        user, table, luck = self.dice.choice(self.users), self.dice.choice(self.tables), self.dice.random()
        if luck < 0.14:
            self.mishap(user, table)
        elif luck < 0.26:
            self.run_clock(self.dice.choice([table, table, user.own_table]))
        elif luck < 0.4 or not self.move():
            self.bet(user, self.dice.choice([table, table, table, user.own_table]))

    def payouts(self):
        events, after = [], 0
        while (page := self.app.get(f"/app/events?after={after}"))["results"]:
            events, after = events + page["results"], page["last"]
        return [each["data"] for each in events if each["type"] == "payout"]

    def check_equation(self, user):
        me, net = user.get("/me"), Decimal(user.get("/me/stats")["net"])
        if self.own:
            back = sum(Decimal(each["amount"]) for each in self.payouts() if each["external_id"] == user.user)
            assert self.paid[user.user] - back == Decimal(me["in_play"]) - net
        else:
            assert GRANT - Decimal(me["bankroll"]) == Decimal(me["in_play"]) - net
        assert not (self.whole and net % 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "own", "whole"),
    [("blackjack", True, True), ("spanish21", False, True), ("freebet", True, False), ("exposure", False, False)],
)
def test_the_money_adds_up(app, variant, own, whole):
    floor = Floor(app, random.Random(f"{SEED} {variant}"), variant, own=own, whole=whole)
    for _ in range(STEPS):
        floor.step()
    for user in floor.users:
        floor.check_equation(user)
    assert run_audit() == []
    while seat := Seat.objects.first():
        floor.run_clock(f"/tables/{seat.table_id}")
    while erase_names() or grade_rounds():
        pass

    assert run_audit() == []
    payouts = floor.payouts()
    assert sorted(each["key"] for each in payouts) == (sorted(floor.bets) if own else [])
    assert sum(Decimal(each["paid"]) for each in payouts) == (floor.paid.total() if own else 0)
    assert Round.objects.count() > 5
    assert set(Round.objects.values_list("stage", flat=True)) == {Round.GRADED}
    rows = [str(row) for model in (Table, Event, Round, Hand) for row in model.objects.values()]
    assert [row for row in rows for name in floor.deleted_names if name in row] == []
    for user in floor.users:
        floor.check_equation(user)
        check_records(user)


def check_records(user):
    stats, visits, hands = user.get("/me/stats"), user.all_of("/me/visits"), user.all_of("/me/hands")
    for rows in (visits, hands):
        assert sum(Decimal(each["net"]) for each in rows) == Decimal(stats["net"])
    assert all(each["ended_at"] for each in visits)
    for table, number in sorted({(each["table"], each["round"]) for each in hands})[:3]:
        user.get(f"/tables/{table}/rounds/{number}/review")
    with zipfile.ZipFile(io.BytesIO(user.send("GET", "/me/export").getvalue())) as export:
        assert len(export.read("hands.csv").splitlines()) == 1 + len(hands)
