"""The examples that a reader pastes into a shell."""

import csv
import json
import os
import subprocess
from decimal import Decimal

from tests.support.docs import code_blocks
from tests.support.programs import require
from tests.support.servers import BLACKJACK


def shell(script, **environment):
    require("bash")
    require("curl")
    environment = os.environ | {"no_proxy": "127.0.0.1"} | environment
    return subprocess.check_output(["bash", "-eu", "-c", script], text=True, env=environment, timeout=60)


def walk_through(server, page=None):
    """The README's answers, and the lines of a page that goes on from there."""
    blocks = code_blocks("README.md", "bash", server) + (code_blocks(page, "bash") if page else [])
    lines = shell("".join(blocks).replace("player$RANDOM", f"reader{os.urandom(6).hex()}")).splitlines()
    return [json.loads(line) for line in lines[:3]], lines[3:]


def test_the_readme_plays_a_hand(server):
    (dealt, stood, me), _ = walk_through(server)
    settled = dealt if stood.get("code") == "not_your_turn" else stood
    assert me["in_play"] == "0.00"
    assert Decimal(me["bankroll"]) == 1000 + Decimal(settled["you"]["last_result"]["net"])


def test_the_lesson_at_a_practice_table(server):
    lesson = [json.loads(line) for line in walk_through(server, "docs/rules.md")[1]]
    assert [view.get("code") for view in lesson] == [None] * 6
    assert lesson[-1]["seats"][0]["stake"] == "1030.00"


def test_a_private_table(server):
    joined, left = map(json.loads, walk_through(server, "docs/tables.md")[1])
    assert (joined["like"], joined["rules"]["seats"], joined["seats"][0]["stake"]) == ("vegas", 4, "100.00")
    assert joined["invite"]
    assert left["seats"] == []


def test_a_players_results(server):
    (*_, me), lines = walk_through(server, "docs/bankrolls.md")
    stats, board, limits = map(json.loads, lines[:3])
    (hand,) = csv.DictReader(lines[3:])
    assert Decimal(stats["net"]) == Decimal(hand["net"]) == Decimal(me["bankroll"]) - 1000
    assert me["username"] in [row["username"] for row in board["results"]]
    assert limits["max_bet"] == "20.00"


def test_an_apps_first_hand(server):
    add, bet = code_blocks("docs/apps.md", "sh", server)
    path = f"{os.path.dirname(BLACKJACK)}{os.pathsep}{os.environ['PATH']}"
    app = json.loads(shell(add, **server.site.environment | {"PATH": path}))
    assert (app["key"][:4], app["webhook_secret"][:6]) == ("bjk_", "whsec_")
    assert json.loads(shell(bet, KEY=app["key"]))["seats"][0]["hands"][0]["bet"] == "10.00"
