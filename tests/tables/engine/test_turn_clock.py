from tables.engine.flow import wake_at
from tests.support.felt import START, Felt, refused

TWO_PLAYERS = "2D KS 7C 3D KH TC 4C"


def test_a_turn_that_runs_out_stands():
    felt = Felt(TWO_PLAYERS).deal(2)
    assert wake_at(felt.state) == START + 10_000
    felt.wait(9.999)
    assert felt.hands(1) == ["2D 3D playing"]
    felt.wait(0.001)
    assert (felt.hands(1), felt.seat(1)["last_action"], felt.actions(2)[0]) == (["2D 3D stood"], "timeout", "hit")
    assert [(event["seat"], event["hand"]) for event in felt.events("timeout")] == [(1, 0)]


def test_each_decision_has_its_own_clock_and_id():
    felt = Felt(TWO_PLAYERS).deal(2)
    first = felt.view()["turn"]["id"]
    felt.wait(9)
    felt.move(1, "hit", turn=first)
    assert (wake_at(felt.state), felt.view()["turn"]["id"]) == (START + 19_000, first + 1)
    with refused("stale_turn"):
        felt.move(1, "hit", turn=first)


def test_a_turn_named_after_the_round_is_stale():
    felt = Felt("KD 7C QD TC").deal().moves("stand")
    with refused("stale_turn"):
        felt.move(1, "stand", turn=1)


def test_a_late_move_is_late_even_if_no_clock_has_run():
    felt = Felt("8D 7C 8S TC 2C 3C").deal().moves("split")
    felt.now += 10_000
    with refused("stale_turn", "ran out"):
        felt.move(1, "hit")
    assert felt.hands() == ["8D 2C stood", "8S 3C playing"]


def test_a_clock_that_comes_late_forces_only_the_running_turn():
    felt = Felt(TWO_PLAYERS).deal(2)
    felt.wait(3600)
    assert (felt.view()["turn"]["seat"], wake_at(felt.state)) == (2, felt.now + 10_000)


def timed_out_on_a_split():
    felt = Felt("8D 7C 8S TC 2C 3C 4C").deal().moves("split")
    felt.wait(10)
    return felt


def test_for_two_seconds_after_a_time_out_a_move_without_its_turn_is_stale():
    felt = timed_out_on_a_split()
    felt.wait(1.999)
    with refused("stale_turn", "ran out"):
        felt.move(1, "hit")
    felt.wait(0.001)
    assert felt.moves("hit").hands()[1] == "8S 3C 4C playing"


def test_a_move_that_names_the_next_turn_is_not_late():
    felt = timed_out_on_a_split()
    felt.move(1, "hit", turn=felt.view()["turn"]["id"])
    assert felt.hands()[1] == "8S 3C 4C playing"


def test_a_late_move_does_not_land_on_the_next_seat_of_a_hot_seat_table():
    felt = Felt(TWO_PLAYERS, hot_seat=["North", "South"], turn_seconds=10)
    for _ in range(2):
        felt.bet(1)
    felt.wait(10)
    with refused("stale_turn"):
        felt.move(1, "hit")
    felt.move(1, "stand", seat=2)


def test_a_new_bet_or_declining_insurance_by_silence_makes_no_move_late():
    felt = Felt("KD 7C QD TC  KD AC QD 9C", insurance=True).deal()
    felt.wait(10)
    felt.bet(1)
    felt.move(1, "insurance")
    assert felt.moves("stand").hands() == ["KD QD push 0.00"]
    felt = Felt("KD AC QD 9C", insurance=True).deal()
    felt.wait(10)
    assert felt.moves("stand").hands() == ["KD QD push 0.00"]
