"""A whole floor as a release left it must answer as it did then, and play on. `record_floor.py` says what is on it."""

import gzip
import json
import time
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.callers import Caller
from tests.support.servers import eventually
from tests.upgrade.stored_floor import SECRET_KEY, STORE, edit_states, restore

FLOORS = sorted(Path(__file__).parent.glob(f"*/floor-{STORE}.json.gz"))
MOVING = ("server_time", "deadline")


def wind_back_clocks(state):
    """As if the upgrade came at once: otherwise every turn would have timed out since the recording."""
    now = int(time.time() * 1000)
    for name, instant in (("deadline", now + 600_000), ("bets_close_at", now + 600_000), ("betting_since", now)):
        state[name] = state[name] and instant
    for applicant in state["queue"]:
        applicant["seen_at"] = now


def known_part(answer, then):
    """An answer without the fields that have been added since."""
    if isinstance(answer, dict) and isinstance(then, dict):
        return {name: then[name] if name in MOVING else known_part(answer[name], then[name]) for name in then}
    if isinstance(answer, list) and isinstance(then, list) and len(answer) == len(then):
        return list(map(known_part, answer, then))
    return answer


def nets(view):
    return [hand["net"] for seat in view["seats"] for hand in seat["hands"]]


def require_whole_history(player):
    stats, me, visits = player.get("/me/stats"), player.get("/me"), player.all_of("/me/visits")
    for lines in (visits, days := player.all_of("/me/days")):
        for name in ("hands", "wagered", "net"):
            assert sum(Decimal(line[name]) for line in lines) == Decimal(stats[name])
    assert Decimal(days[0]["worth"]) == Decimal(me["bankroll"]) + Decimal(me["in_play"])
    seated = {seat["table"] for seat in me["seats"] if not seat["practice"]}
    assert {visit["table"] for visit in visits if not visit["ended_at"]} == seated
    assert player.get("/me/stats?since=2020-01-01") == stats


def require_round_to_go_on(player, turn):
    for route, then in turn["answers"].items():
        assert known_part(player.get(route), then) == then, route
    while (view := player.post(f"{turn['table']}/stand"))["turn"]:
        pass
    settled = player.get(f"{turn['table']}/rounds/{turn['answers'][turn['table']]['round']}")
    assert (settled["void"], view["phase"]) == (False, "betting")


@pytest.mark.parametrize("path", FLOORS, ids=lambda path: path.parent.name)
def test_it_answers_as_before_and_plays_on(empty_site, path):
    stored = json.loads(gzip.decompress(path.read_bytes()))
    restore(empty_site, stored["sql"])
    edit_states(empty_site, wind_back_clocks)
    empty_site.query("UPDATE django_session SET expire_date = '2999-01-01 00:00:00'")
    server = empty_site.serve("--no-clock", SECRET_KEY=SECRET_KEY)
    callers = {name: Caller(server.http, name, token) for name, token in stored["tokens"].items()}

    for each in stored["keyed"]:
        again = callers[each["by"]].send("POST", each["path"], each["body"], {"Idempotency-Key": each["key"]})
        assert (again.headers.get("Idempotent-Replayed"), again.json()) == ("true", each["answer"]), each["path"]
    for name, answers in stored["answers"].items():
        for route, then in answers.items():
            assert known_part(callers[name].get(route), then) == then, (name, route)
    guest = server.visitor.send("GET", "/me", headers={"Cookie": f"sessionid={stored['session']}"})
    assert guest.json()["username"] == "first"
    assert empty_site.query("SELECT object_repr FROM django_admin_log WHERE change_message LIKE 'Debited%'") == [
        ("third",)
    ]

    users = "SELECT app_id, count(external_id) FROM accounts_player WHERE app_id IS NOT NULL GROUP BY 1 ORDER BY 1"
    assert empty_site.query("SELECT id, player_count FROM accounts_app ORDER BY 1") == empty_site.query(users)

    for turn in stored.get("turns", []):
        require_round_to_go_on(Caller(server.http, token=turn["token"], user=turn["user"]), turn)

    first, second, third = (callers[name] for name in ("first", "second", "third"))
    for move in ("double", "hit", "stand"):
        first.post(f"/tables/split/{move}")
    view = second.post("/tables/split/stand")
    assert (nets(view), view["rules"]["min_bet"], view["queue"]) == (["20.00", "10.00", "10.00"], "2.00", ["third"])
    assert second.post("/tables/split/leave")["seats"][1]["stake"] == "30.00"

    view = second.post("/tables/insured/insurance", take=False)
    assert (nets(view), view["seats"][0]["insurance_net"]) == (["-10.00", "-10.00"], "10.00")

    third.post("/tables/dealt/hit")
    first.post("/tables/dealt/hit")
    first.post("/tables/dealt/stand")
    view = third.post("/tables/dealt/stand")
    assert (nets(view), view["dealer"]["stake"]) == (["-15.00"], "315.00")

    assert first.get("/tables/voided/rounds/1")["void"]
    assert first.post("/tables/voided/bet", amount=1)["round"] == 2
    third.post("/tables/shuffled/bet", amount=1)
    verdict = empty_site.run("verify", server.url, "shuffled")
    assert (verdict.returncode, verdict.stdout.count("verified") > 1) == (0, True)
    assert empty_site.run("audit").returncode == 0

    empty_site.start("clock")
    undone = "SELECT 1 FROM tables_backfill UNION SELECT 1 FROM tables_round WHERE stage < 2 AND settled_at IS NOT NULL"
    eventually(lambda: not empty_site.query(undone), 60)
    first.post("/tables/split/leave")
    for caller in (first, second, third):
        require_whole_history(caller)
    assert first.get("/tables/split/rounds/1/review")["decisions"][0]["played"] == "split"
    assert empty_site.run("audit").returncode == 0
