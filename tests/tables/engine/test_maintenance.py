"""Under maintenance running rounds finish, no other begins, and nobody idles out."""

from tables.engine import commands, flow, maintenance, narration
from tests.support.felt import Felt, refused

WIN = "KS 9C QH 9D"


def test_a_running_round_finishes_and_no_bet_is_offered_or_taken():
    felt = Felt(WIN).deal()
    felt.state.maintenance = True
    assert felt.moves("stand").hands() == ["KS QH win 100.00"]
    assert felt.actions() == []
    with refused("table_closed", "maintenance"):
        felt.bet(1)
    with refused("table_closed", "maintenance"):
        felt.run(commands.again, 1)
    felt.state.maintenance = False
    assert felt.actions() == ["bet"]


def test_an_undealt_bet_goes_back_when_its_deal_is_due():
    felt = Felt(bet_seconds=10)
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.state.maintenance = True
    felt.wait(10)
    assert (felt.state.round, felt.state.deadline, felt.seat()["stake"]) == (0, None, "1000.00")


def test_a_turn_that_runs_out_costs_no_seat_then_or_afterwards():
    felt = Felt(WIN, idle_rounds=1).deal()
    felt.state.maintenance = True
    felt.wait(10)
    felt.state.maintenance = False
    felt.join(2)
    assert (felt.state.in_round, felt.seated()) == (False, {1: "p1", 2: "p2"})


def test_seats_and_the_queue_have_their_whole_idle_time_from_the_end():
    felt = Felt(seats=1, idle_seconds=60)
    felt.join(1)
    felt.join(2)
    felt.wait(59)
    ended = felt.now + 3_600_000
    felt.now = ended + 59_000
    maintenance.excuse_idling(felt.state, ended)
    felt.wait(0)
    assert (felt.seated(), felt.view()["queue"], flow.wake_at(felt.state)) == ({1: "p1"}, ["p2"], ended + 60_000)


def test_one_maintenance_excuses_idling_only_once():
    felt = Felt(idle_seconds=60)
    felt.join(1)
    maintenance.excuse_idling(felt.state, ended := felt.now)
    felt.wait(59)
    felt.configure(status="paused")
    maintenance.excuse_idling(felt.state, ended)
    felt.configure(status="open")
    felt.wait(1)
    assert felt.seated() == {}


def test_the_start_and_the_end_are_each_announced_once_with_the_offer():
    felt = Felt()
    felt.join(1)
    for is_on in (True, True, False, False):
        felt.state.maintenance = is_on
        felt.run(maintenance.announce)
    began, ended = felt.events("changed", viewer=1)
    assert (began["offer"], ended["offer"]["actions"]) == (None, ["bet"])
    assert [narration.describe(each, {}) for each in (began, ended)] == [
        "Maintenance has begun: no new bets are taken.",
        "Maintenance is over.",
    ]
