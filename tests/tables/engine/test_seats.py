import pytest

from tables.engine import management
from tests.support.felt import BANKROLL, Felt, refused

TWO_HANDS = "KD KC 9S QD QC 9H "


def full_table(queued=(2, 3), **rules):
    felt = Felt("KD 9S QD 9H", seats=1, **rules)
    for player in (1, *queued):
        felt.join(player)
    return felt


def test_a_join_takes_the_lowest_free_seat_or_the_one_asked_for():
    felt = Felt(seats=3)
    felt.join(1, seat=2)
    felt.join(2)
    with refused("seat_taken"):
        felt.join(3, seat=2)
    with refused("invalid", "1 to 3"):
        felt.join(3, seat=4)
    with refused("already_seated", "seat 2"):
        felt.join(1)
    with refused("invalid", "house deals"):
        felt.join(3, dealer=True)
    with refused("invalid", "at least the minimum bet"):
        felt.join(3, "0.99")
    felt.join(3, "1", seat=3)
    assert felt.seated() == {1: "p2", 2: "p1", 3: "p3"}


def test_the_queue_is_promoted_in_order_and_pays_only_then():
    felt = full_table()
    assert (felt.view()["queue"], felt.view(3)["you"]["queue_position"], felt.bankrolls[2]) == (
        ["p2", "p3"],
        2,
        BANKROLL,
    )
    with refused("already_seated", "queue"):
        felt.join(2)
    with refused("not_seated", "queue"):
        felt.bet(2)
    felt.leave(1)
    assert (felt.seated(), felt.view()["queue"]) == ({1: "p2"}, ["p3"])
    assert (felt.bankrolls[1], felt.bankrolls[2]) == (BANKROLL, BANKROLL - 1000_00)


def test_who_can_no_longer_pay_is_passed_over():
    felt = full_table()
    felt.bankrolls[2] = 999_99
    felt.leave(1)
    assert (felt.seated(), felt.view()["queue"], felt.events("left")[-1]["reason"]) == ({1: "p3"}, [], "cannot_pay")


def test_leaving_gives_a_place_up():
    felt = full_table()
    felt.leave(2)
    assert (felt.view()["queue"], felt.bankrolls[2]) == (["p3"], BANKROLL)
    with refused("not_seated"):
        felt.leave(2)


def test_the_queue_holds_a_hundred():
    felt = full_table(queued=range(2, 102))
    with refused("limit_reached"):
        felt.join(999)


def test_who_joins_in_mid_round_watches_and_bets_in_the_next():
    felt = Felt("KD 9S QD 9H", idle_rounds=1).deal()
    felt.join(2)
    assert (felt.hands(2), felt.actions(2)) == ([], [])
    felt.move(1, "stand")
    assert felt.actions(2) == ["bet"]


def test_who_leaves_before_the_deal_gets_the_bet_back_and_the_clock_stops():
    felt = Felt()
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.leave(1)
    assert (felt.bankrolls[1], felt.view()["deadline"]) == (BANKROLL, None)
    assert [(wager.kind, wager.amount, wager.round) for wager in felt.stakings] == [
        ("opening", 100_00, 1),
        ("returned", -100_00, 1),
    ]


def test_the_deal_comes_when_the_last_who_has_not_bet_leaves():
    felt = Felt("KD 9S QD 9H")
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.leave(2)
    assert felt.view()["phase"] == "playing"


@pytest.mark.parametrize("leaver", [1, 2])
def test_who_leaves_a_live_hand_stands_and_is_paid_before_the_seat_is_freed(leaver):
    felt, stayer = Felt(TWO_HANDS).deal(2), 3 - leaver
    felt.leave(leaver)
    felt.leave(leaver)
    assert (felt.seat(leaver)["leaving"], felt.view()["turn"]["seat"], len(felt.events("leaving"))) == (True, stayer, 1)
    with refused("already_seated", "until the round"):
        felt.join(leaver)
    felt.move(stayer, "stand")
    assert (list(felt.seated()), felt.bankrolls[leaver]) == ([stayer], BANKROLL + 100_00)


def test_all_split_hands_of_a_leaver_get_their_cards_and_stand():
    felt = Felt("9D 9S 9C 8H KC QC").deal().moves("split")
    felt.leave(1)
    assert (felt.seated(), felt.bankrolls[1]) == ({}, BANKROLL + 200_00)


def test_a_cash_out_can_pay_for_a_buy_in_of_the_same_instant():
    felt = Felt(idle_seconds=5)
    felt.bankrolls[1] = 1000_00
    felt.join(1)
    felt.now += 5000
    felt.join(1)
    assert [exchange.kind for exchange in felt.bankroll_transfers] == ["buy_in", "cash_out", "buy_in"]


def test_an_operator_removes_a_player_from_a_seat_or_the_queue():
    felt = full_table()
    felt.run(management.remove_player, "P2")
    felt.run(management.remove_player, "p1")
    assert (felt.seated(), [event["reason"] for event in felt.events("left")]) == ({1: "p3"}, ["removed"] * 2)
    with refused("not_seated"):
        felt.run(management.remove_player, "p1")


def test_the_queue_takes_the_lowest_of_the_seats_that_come_free():
    felt = full_table()
    felt.configure(rules={"seats": 4})
    assert felt.seated() == {1: "p1", 2: "p2", 3: "p3"}


def test_a_top_up_may_empty_the_bankroll_but_not_overdraw_it():
    felt = full_table(queued=())
    felt.bankrolls[1] = 5_00
    with refused("insufficient_funds", "0.01 short"):
        felt.top_up(1, "5.01")
    felt.top_up(1, "5")
    assert (felt.seat()["stake"], felt.bankrolls[1]) == ("1005.00", 0)


def test_looking_up_a_free_seat_is_an_error():
    with pytest.raises(LookupError, match="seat 2 is free"):
        full_table().state.seat(2)


def test_a_seat_is_topped_up_only_so_often_between_deals():
    felt = Felt("KD 9S QD 9H")
    felt.join(1)
    for _ in range(20):
        felt.top_up(1, "1")
    with refused("limit_reached", "20 times"):
        felt.top_up(1, "1")
    felt.bet(1)
    felt.top_up(1, "1")
    assert felt.seat()["stake"] == "921.00"


def test_coming_and_going_cannot_swell_a_round_without_end(monkeypatch):
    felt = Felt("KD 9S QD 9H").deal()
    so_far = felt.state.version - felt.state.first_event
    monkeypatch.setattr("tables.engine.commands.MAX_EVENTS", so_far + 2)
    felt.join(2)
    felt.leave(2)
    with refused("limit_reached", f"{so_far + 2} events"):
        felt.join(2)
    felt.move(1, "stand")
    felt.join(2)
    assert list(felt.seated()) == [1, 2]
