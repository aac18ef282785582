"""The examples of the pages on odds and on the simulator."""

import json

import pytest

from tests.support.docs import code_blocks, commands
from tests.support.servers import ROOT

FEW_ROUNDS = ("--rounds", "2000", "--cores", "1", "--seed", "1")


@pytest.mark.parametrize("arguments", commands("docs/odds.md"), ids=" ".join)
def test_the_odds_command(blackjack, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ("wins on average" if "--hand" in arguments else "House edge") in blackjack(*arguments)


def test_the_odds_over_http(server):
    shown, question, hand = map(json.loads, code_blocks("docs/odds.md", "json"))
    odds = server.visitor.get("/tables/floor/odds")
    one_cell = {"soft": {"18": {"6": odds["chart"]["soft"]["18"]["6"]}}}
    one_bet = {"perfect_pairs": odds["side_bets"]["perfect_pairs"]}
    one_chance = {"6": {"bust": odds["dealer"]["6"]["bust"]}}
    assert shown == odds | {"chart": one_cell, "side_bets": one_bet, "dealer": one_chance}
    assert server.register().post("/advice", **hand)["action"] == "hit"
    assert "doubled" in server.register().post("/odds", **question)["charts"]


def test_the_odds_in_python(capsys):
    (program,) = code_blocks("docs/odds.md", "python")
    exec(program, {})
    assert capsys.readouterr().out.splitlines()[-1] == "split"


@pytest.mark.parametrize("arguments", commands("docs/simulator.md"), ids=" ".join)
def test_the_simulate_command(blackjack, arguments, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert "2,000 rounds" in blackjack(*arguments, *FEW_ROUNDS)
    assert (tmp_path / "hi-lo.svg").exists() == ("--plot" in arguments)


def test_the_index_file_changes_the_play(blackjack, tmp_path):
    (plays,) = code_blocks("docs/simulator.md", "text")
    (file := tmp_path / "plays.csv").write_text(plays)
    counted = ("simulate", "--count", "hi-lo", "--insurance", "--json", *FEW_ROUNDS)
    plain, indexed = (json.loads(blackjack(*counted, *more)) for more in ((), ("--indices", str(file))))
    assert plain["house_edge"] != indexed["house_edge"]


def test_the_simulator_in_python(capsys):
    exec(code_blocks("docs/simulator.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("insurance,A,take,>=")


def test_the_gymnasium_episode():
    _, program = code_blocks("docs/simulator.md", "python")
    exec(program, names := {})
    assert names["is_over"]
    assert {"total", "count"} <= names["seen"].keys()
