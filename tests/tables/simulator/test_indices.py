import argparse

import pytest

from blackjack_api.cli import indices
from blackjack_api.values.errors import StartupError
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator import find_indices, simulate
from tables.simulator.count_odds import count_odds
from tables.simulator.counts import COUNTS
from tables.simulator.plan import INSURANCE_ROW, IndexPlay
from tables.simulator.reading.betting import parse_tags
from tables.simulator.reading.indices import parse_indices, read_indices
from tables.simulator.reading.notation import CARDS, ROWS

RAMP = "1:2,2:4,3:8,4:12"


@pytest.fixture(scope="module")
def hi_lo():
    return find_indices(count="hi-lo")


def run(*arguments):
    parser = argparse.ArgumentParser()
    indices.add_arguments(parser)
    indices.run(parser.parse_args(arguments))


def test_each_of_the_illustrious_18_comes_out_within_one(hi_lo):
    found = {(play.row, play.up_card, play.move): play for play in parse_indices("\n".join(e["play"] for e in hi_lo))}
    for published in read_indices("illustrious-18"):
        ours = found[published.row, published.up_card, published.move]
        assert (ours.below, ours.threshold) == (published.below, pytest.approx(published.threshold, abs=1))


def test_the_most_valuable_come_first(hi_lo):
    gains = [each["gain_per_100"] for each in hi_lo]
    assert gains == sorted(gains, reverse=True)
    assert [each["play"] for each in hi_lo[:2]] == ["insurance,A,take,>=3", "16,T,stand,>=0"]


def test_the_plays_win_about_what_they_were_valued_at(hi_lo):
    def win(**options):
        result = simulate(
            rounds=2e7, seed=1, count="hi-lo", ramp="1:2,2:4,3:6,4:8,5:11,6:12", insurance=True, **options
        )
        return result["win_per_100"]

    assert win(indices=hi_lo) - win() == pytest.approx(sum(each["gain_per_100"] for each in hi_lo), abs=0.25)


@pytest.mark.parametrize(("name", "start"), [("hi-lo", 0), ("halves", 0), ("ko", -20)])
def test_counts_come_as_often_as_in_play(name, start):
    counts, _, chances = count_odds(BlackjackRules(), COUNTS[name], start)
    result = simulate(seed=1, count=name, start_count=start)
    kind = f"{result['count']['kind']}_count"
    for least in (-2, 2, 5):
        played = sum(each["share"] for each in result[f"by_{kind}"] if each[kind] >= least)
        assert chances[counts >= least].sum() == pytest.approx(played, abs=0.025)


def test_the_command_prints_lines_that_simulate_reads(capsys):
    run("--count", "ko", "--start-count", "-4", "--decks", "2", "--surrender", "late", "--top", "30")
    printed = capsys.readouterr().out
    plays = parse_indices(printed)
    assert [play.line for play in plays] == printed.splitlines()
    assert (len(plays), plays[0].line) == (30, "insurance,A,take,>=3")  # Vancura and Fuchs's number
    assert "surrender" in {play.move for play in plays}


def test_without_a_count_there_are_no_indices():
    with pytest.raises(StartupError, match=r"^Indices go by a count\. Add one, such as --count hi-lo"):
        run()


def test_every_play_is_read_back_from_its_line():
    plays = [IndexPlay(INSURANCE_ROW, "A", "take", 3)] + [
        IndexPlay((kind, label), up_card, "stand", -2, below=True, hole_card=hole_card)
        for kind, labels in ROWS.items()
        for label in labels
        for up_card in CARDS
        for hole_card in ("", "T")
    ]
    assert list(parse_indices("\n".join(play.line for play in plays))) == plays


@pytest.mark.parametrize("engine", [False, True])
def test_a_play_against_two_cards_holds_in_either_order_and_for_no_other(engine):
    def outcomes(*lines):
        options = {"rounds": 4000, "seed": 1, "cores": 1, "engine": engine, "indices": list(lines) or None}
        return simulate(variant="exposure", max_hands=1, count="hi-lo", **options)["outcomes"]

    one_order, other_order = outcomes("20,T-6,hit,>=-99"), outcomes("20,6-T,hit,>=-99")
    assert outcomes() != one_order == other_order != outcomes("20,T,hit,>=-99")


def test_a_play_against_two_cards_is_refused_where_one_shows():
    with pytest.raises(ValueError, match=r"^indices: A play names two cards"):
        simulate(count="hi-lo", indices=["20,T-6,hit,>=0"])


@pytest.mark.parametrize(
    "text",
    ["halves", "Wong Halves", "-1,.5,1,1,1.5,1,.5,0,-.5,-1", "−1 +½ +1 +1 +1½ +1 +1/2 0 −½ −1"],  # noqa: RUF001
)
def test_tags_may_be_halves(text):
    assert parse_tags(text) == (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1)


@pytest.mark.parametrize("tags", ["halves", "-1,.5,1,1,1.5,1,.5,.5,-.5,-1"])
def test_the_engine_counts_halves_as_the_compiled_loop_does(tags, capsys):
    options = {"rounds": 300, "seed": 1, "count": tags, "ramp": RAMP, "indices": ["16,T,stand,>=0"]}
    untimed = {"hands_per_second": 0}
    assert simulate(**options, verbose=True) | untimed == simulate(**options) | untimed
    assert "count is -1." in capsys.readouterr().out
