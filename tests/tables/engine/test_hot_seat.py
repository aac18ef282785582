from tables.engine import commands, deadlines
from tests.support.felt import Felt, refused

NAMES = ("north", "south")


def test_the_owner_moves_for_everyone_and_you_is_the_seat_awaited_next():
    felt = Felt("KD KC 9S QD 7C 9H " * 2, hot_seat=NAMES, face_down=True)
    assert (felt.seated(), felt.view(1)["you"]["seat"]) == ({1: "north", 2: "south"}, 1)
    felt.bet(1, "10")
    assert (felt.view(1)["you"]["seat"], deadlines.wake_at(felt.state)) == (2, None)
    felt.bet(1, "20")
    assert (felt.view()["deadline"], felt.seat(2, viewer=1)["hands"][0]["total"]) == (None, 17)
    with refused("not_your_turn"):
        felt.move(1, "stand", seat=2)
    felt.moves("stand stand")
    assert [seat["stake"] for seat in felt.view()["seats"]] == ["1010.00", "980.00"]
    felt.run(commands.again, 1)
    assert ([seat["bet"] for seat in felt.view()["seats"]], felt.payments) == (["10.00", "20.00"], [])


def test_a_seat_can_be_named():
    felt = Felt("KD KC AS QD 7C 9H", hot_seat=NAMES, insurance=True)
    felt.top_up(1, "5", seat=2)
    felt.bet(1, "20", seat=2)
    with refused("invalid", "Seat 3"):
        felt.bet(1, seat=3)
    felt.bet(1, "10")
    felt.move(1, "insurance", take=True, seat=2)
    assert (felt.seat(2)["stake"], felt.view(1)["you"]["seat"]) == ("975.00", 1)


def test_it_takes_no_joins():
    with refused("table_closed", "hot-seat"):
        Felt(hot_seat=NAMES).join(2)


def test_only_the_clocks_that_its_rules_name_run():
    felt = Felt("KD KC 9S QD 7C 9H", hot_seat=NAMES, turn_seconds=5)
    felt.bet(1)
    felt.wait(9999)
    felt.bet(1)
    felt.wait(5)
    assert felt.view()["turn"]["seat"] == 2


def test_again_places_all_bets_or_none_and_a_broke_seat_holds_nobody_up():
    felt = Felt("KD KC 9S QD 7C 9H KD 9S QD 9H", hot_seat=NAMES, max_bet=1000)
    felt.bet(1, "10")
    felt.bet(1, "1000")
    felt.moves("stand stand")
    with refused("insufficient_funds"):
        felt.run(commands.again, 1)
    felt.bet(1, "10")
    assert (felt.view()["phase"], felt.hands(2)) == ("playing", [])


def test_the_names_must_differ_and_fit():
    with refused("invalid", "twice"):
        Felt(hot_seat=("north", "NORTH"))
    with refused("invalid", "do not fit"):
        Felt(hot_seat=NAMES, seats=1)
    assert len(Felt(hot_seat=tuple("abcdefghi")).seated()) == 9
