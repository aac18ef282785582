import random
import statistics
from decimal import Decimal
from unittest.mock import patch

import pytest

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.models import Round
from tables.odds.analysis import analyse, move_values
from tables.stats.services import grader
from tables.stats.services.grader import grade_rounds
from tables.stats.services.replay import Replay
from tables.stats.services.review import expected_net, grade
from tests.support.felt import Felt
from tests.support.stored import let_pass, real_table
from tests.tables.stats.conftest import LOSS, WIN, play

pytestmark = pytest.mark.usefixtures("sound_books")

GRADED = ("decisions", "mistakes", "accuracy", "expected_net", "mistakes_cost", "luck")


def review(player, table="/tables/@me", number=1):
    found = player.get(f"{table}/rounds/{number}/review")
    assert Decimal(found["net"]) == Decimal(found["expected_net"]) - Decimal(found["mistakes_cost"]) + Decimal(
        found["luck"]
    )
    return [(" ".join(each["cards"]), each["played"], each["best"], each["cost"]) for each in found["decisions"]]


def test_what_two_known_mistakes_cost(player):
    play(player, "KS 6C QH TD 5S", "hit", amount=100)
    play(player, "6S 6C 5H TD 5S", amount=100)
    play(player, WIN, amount=100)
    assert review(player) == [("KS QH", "hit", "stand", "155.51")]
    assert review(player, number=2) == [("6S 5H", "stand", "double", "83.35")]
    assert (player.get("/me/stats")["ungraded_hands"], player.get("/me/stats")["luck"]) == (3, None)
    grade_rounds()
    stats = player.get("/me/stats")
    assert [stats[name] for name in ("net", *GRADED)] == ["-100.00", 3, 2, 0.333333, "-1.21", "238.86", "140.07"]
    mistakes = [tuple(each.values()) for each in player.get("/me/mistakes")["results"]]
    assert mistakes == [
        ("pairs", "T", "6", "hit", "stand", 1, 1, "155.51"),
        ("hard", "11", "6", "stand", "double", 1, 1, "83.35"),
    ]


def test_splits_and_insurance_are_decisions_and_a_hand_lists_its_moves(staff, player, other):
    table = real_table(staff, insurance=True, face_down=True)
    player.post(f"{table}/join")
    play(player, "8S AC 8H 7D 3D 9S KC", "insurance", "split", "hit", "stand", "stand", table=table)
    assert [decision[:3] for decision in review(player, table)] == [
        ("8S 8H", "insurance", "no_insurance"),
        ("8S 8H", "split", "split"),
        ("8S 3D", "hit", "hit"),
        ("8S 3D 9S", "stand", "stand"),
        ("8H KC", "stand", "stand"),
    ]
    lines = {" ".join(each["cards"]): (each["moves"], each["dealer_cards"]) for each in player.all_of("/me/hands")}
    dealer = ["AC", "7D"]
    assert lines == {
        "8S 3D 9S": (["split", "hit", "stand"], dealer),
        "8H KC": (["split", "stand"], dealer),
        "": ([], dealer),
    }
    other.refused("not_found", f"{table}/rounds/1/review", method="GET")


def test_a_bust_shows_its_moves_but_no_dealers_cards_while_the_round_runs(staff, player, other):
    table = real_table(staff, "KS 5S 9C 6H 5H 9D KC")
    for step in ("join", "bet"):
        for each in (player, other):
            each.post(f"{table}/{step}", **{"amount": 1} if step == "bet" else {})
    player.post(f"{table}/hit")
    assert [(each["moves"], each["dealer_cards"]) for each in player.all_of("/me/hands")] == [(["hit"], [])]
    player.refused("not_found", f"{table}/rounds/1/review", method="GET")


def test_a_time_out_is_a_stand_and_what_could_not_be_paid_for_is_not_best(staff, player, other):
    table = real_table(staff, "6S 6C 5H TD 5S")
    player.post(f"{table}/join", buy_in=15)
    player.post(f"{table}/bet", amount=10)
    let_pass(table, 600)
    player.post(f"{table}/leave")
    staff.post("/players/second/adjustments", amount=-985, reason="Short")
    play(other, "6S 6C 5H TD 5S")
    assert review(player, table) == review(other) == [("6S 5H", "stand", "hit", "4.92")]


def test_practice_is_reviewed_but_not_counted_and_a_game_without_odds_is_left_out(player):
    practice = player.open_table(players=["North"])
    play(player, "KS 6C QH TD 5S", "hit", amount=100, table=practice)
    assert review(player, practice)[0][3] == "155.51"
    play(player, WIN)
    with patch.object(grader, "rules_with_odds", return_value=None):  # every game that the house deals has them
        grade_rounds()
    pontoon = player.open_table("KS 9C 9D QH", variant="pontoon", players=["North"])
    player.post(f"{pontoon}/bet", amount=10)
    while actions := set(player.get(pontoon)["you"]["actions"]) - {"bet"}:
        player.post(f"{pontoon}/{'stand' if 'stand' in actions else 'hit'}")
    assert player.get(f"{pontoon}/rounds/1/review")["luck"] is None
    assert [player.get("/me/stats")[name] for name in GRADED] == [None] * 6
    play(player, LOSS, amount=100)
    grade_rounds()
    stats = player.get("/me/stats")
    assert [stats[name] for name in ("net", "luck", "ungraded_hands", "ungraded_net")] == [
        "-90.00",
        "-99.60",
        1,
        "10.00",
    ]


def test_a_damaged_log_holds_up_no_other_round(player):
    for _ in range(2):
        play(player, WIN)
    Round.objects.filter(number=2).update(log=[])
    assert (grade_rounds(1), grade_rounds(1), grade_rounds(1)) == (True, True, False)
    assert (player.get("/me/stats")["decisions"], player.get("/me/stats")["ungraded_hands"]) == (1, 1)


@pytest.mark.parametrize(("waiting_moves", "rests"), [({}, 0), ({"classic": [0.0]}, 3)])
def test_the_grader_rests_only_beside_moves_and_never_for_long(player, waiting_moves, rests):
    for _ in range(3):
        play(player, WIN)
    with patch.object(grader, "time") as clock, patch.dict(grader.uptime.waiting_moves, waiting_moves):
        clock.thread_time.side_effect = range(6)  # each round takes a second, as the first odds can
        grade_rounds()
    assert [call.args for call in clock.sleep.call_args_list] == [(0.025,)] * rests
    assert player.get("/me/stats")["ungraded_hands"] == 0


@pytest.mark.parametrize("is_perfect", [True, False])
def test_luck_averages_zero(is_perfect):
    """At seven seats, with a shuffle each round."""
    house = {"decks": 2, "penetration": 0, "insurance": True, "surrender": "late"}
    felt, chance, rules = Felt(seed=20, **house), random.Random(20), BlackjackRules(**house)
    analysis, lucks, costs = analyse(rules), [], []
    for seat in range(1, 8):
        felt.join(seat, "50000")
    for _ in range(300):
        felt.log.clear()
        for seat in range(1, 8):
            felt.bet(seat, "1")
        while (state := felt.state).in_round:
            seat = state.seat(state.awaited[0])
            if state.phase == "insurance":
                felt.move(seat.player, "insurance", take=not is_perfect)
                continue
            values = move_values(
                rules, seat.hands[state.hand_index].cards, state.dealer.cards[0], split_hands=len(seat.hands)
            )
            felt.move(seat.player, max(values, key=values.get) if is_perfect else chance.choice(list(values)))
        replay = Replay(felt.log)
        costs.append(sum(grade(replay, each, rules, analysis).cost for each in replay.decisions))
        expected = sum(expected_net(analysis, replay, seat) for seat in replay.bets)
        lucks.append(sum(seat.last_result.net for seat in felt.state.seats) - expected + costs[-1])
    error = statistics.stdev(lucks) / len(lucks) ** 0.5
    assert abs(statistics.mean(lucks)) < 2.5 * error
    assert max(costs) == 0 if is_perfect else statistics.mean(costs) > 8 * error


def test_a_face_down_21_has_advice_and_is_graded(staff, player):
    table = real_table(staff, "KD 9S 6D 9H 5H 2C", face_down=True)
    player.post(f"{table}/join")
    player.post(f"{table}/bet", amount=10)
    player.post(f"{table}/hit")
    advice = player.get(f"{table}/advice")
    assert (advice["action"], advice["ev"]["hit"]) == ("stand", -1)
    player.post(f"{table}/hit")
    last = player.get(f"{table}/rounds/1/review")["decisions"][-1]
    assert (last["played"], last["best"]) == ("hit", "stand")
