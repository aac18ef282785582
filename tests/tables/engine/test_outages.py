"""Only time in which the service could take moves counts."""

from tables.engine import flow
from tables.engine.variant import GameStep
from tests.support.felt import Felt

ELEVEN = "5D 7C 6D TC 9C"


def step(felt):
    return GameStep(felt.variant, felt.state, felt.now, felt.shoes, felt.bankrolls.__getitem__)


def outage(felt, seconds, *, ended_ago=0):
    felt.now += 1000 * seconds
    game = step(felt)
    flow.compensate(game, [(felt.now - 1000 * (seconds + ended_ago), felt.now - 1000 * ended_ago)])
    felt._keep(game)


def test_the_running_turn_starts_afresh_under_its_id_and_is_announced():
    felt = Felt(ELEVEN).deal()
    before = felt.view()
    felt.wait(9)
    outage(felt, 13)
    (event,) = felt.events(after=before["version"])
    assert (event["type"], event["turn"], flow.wake_at(felt.state)) == ("turn", before["turn"], felt.now + 10_000)
    felt.wait(9.999)
    felt.move(1, "double", turn=before["turn"]["id"])
    assert felt.hands() == ["5D 6D 9C win 200.00"]


def test_an_idler_is_stood_when_the_fresh_turn_runs_out():
    felt = Felt(ELEVEN).deal()
    outage(felt, 13)
    felt.wait(10)
    assert felt.seat()["last_action"] == "timeout"


def test_a_turn_that_began_after_the_outage_keeps_its_deadline():
    felt = Felt(ELEVEN).deal()
    before = felt.view()
    felt.wait(3)
    outage(felt, 0, ended_ago=4)
    assert (felt.view()["deadline"], felt.view()["version"]) == (before["deadline"], before["version"])


def test_an_open_betting_window_starts_afresh():
    felt = Felt(ELEVEN)
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.wait(9)
    outage(felt, 13)
    felt.wait(9.999)
    assert (felt.view()["phase"], felt.events("turn")[-1]["deadline"]) == ("betting", felt.view()["deadline"])
    felt.wait(0.001)
    assert felt.view()["round"] == 1


def test_seats_and_the_queue_get_back_just_the_time_that_was_lost():
    felt = Felt(seats=1, idle_seconds=60)
    felt.join(1)
    felt.wait(10)
    felt.join(2)
    felt.join(3)
    felt.wait(10)
    outage(felt, 3600)
    felt.wait(39.999)
    assert (felt.seated(), felt.view()["queue"]) == ({1: "p1"}, ["p2", "p3"])
    felt.wait(0.001)
    assert (felt.seated(), flow.wake_at(felt.state)) == ({1: "p2"}, felt.now + 10_000 + flow.PRESENCE_STEP)


def test_nothing_is_forced_beyond_the_time_that_counts():
    felt = Felt(ELEVEN, seats=2, idle_seconds=10)
    for player in (1, 2, 3):
        felt.join(player)
    felt.bet(1)
    counted, felt.now = felt.now + 9_999, felt.now + 60_000
    game = step(felt)
    game.counted_until = counted
    flow.apply_overdue(game)
    assert game.events == []
