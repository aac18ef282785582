import pytest

from tables.engine import management
from tables.engine.narration import describe
from tests.support.felt import BANKROLL, Felt, private_felt, refused


def test_a_round_keeps_the_rules_of_its_first_bet():
    felt = Felt("AD KC 9S KD QC 9H")
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.configure(rules={"blackjack_pays": "6:5"})
    felt.configure(rules={"min_bet": 200})
    felt.bet(2)
    assert (felt.view()["rules"]["blackjack_pays"], felt.view()["pending_rules"]["blackjack_pays"]) == ("3:2", "6:5")
    felt.move(2, "stand")
    assert (felt.hands(1), felt.view()["pending_rules"]) == (["AD KD blackjack 150.00"], None)
    assert (felt.view()["rules"]["blackjack_pays"], felt.view()["rules"]["min_bet"]) == ("6:5", "200.00")


def test_a_change_that_is_taken_back_leaves_nothing_waiting_and_no_change_is_no_event():
    felt = Felt("KD 9S QD 9H").deal()
    felt.configure(rules={"decks": 2})
    felt.configure(rules={"decks": 6})
    felt.configure(rules={"decks": 6}, name="Felt", status="open")
    assert (felt.view()["pending_rules"], len(felt.events("changed"))) == (None, 2)


def test_seats_cannot_drop_below_a_taken_one_now_or_while_the_change_waits():
    felt = Felt("KD 9S QD 9H")
    felt.join(1, seat=2)
    with refused("invalid", "Seat 2 is taken"):
        felt.configure(rules={"seats": 1}, name="Unsaved")
    felt.bet(1)
    felt.configure(rules={"seats": 2})
    felt.join(2)
    felt.join(3)
    assert felt.view()["queue"] == ["p3"]


def test_more_seats_promote_the_queue():
    felt = Felt(seats=1)
    felt.join(1)
    felt.join(2)
    felt.configure(rules={"seats": 2})
    assert list(felt.seated()) == [1, 2]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"surrender": "late", "hole_card": False}, "rules.surrender: .*needs hole_card"),
        ({"min_bet": "500.01"}, "rules.min_bet: .*above the maximum"),
        ({"decks": 1, "seats": 26}, "rules.seats: .*54 cards"),
        ({"decks": 101}, "1 to 100"),
        ({"decks": None}, "1 to 100"),
        ({"penetration": 0.91}, "0 to 0.9"),
        ({"charlie": 4}, "5 to 8"),
        ({"blackjack_pays": "7:5"}, "3:2, 6:5"),
        ({"insurance": "maybe"}, "true or false"),
        ({"turn_seconds": None}, "hot-seat"),
        ({"deck": 2}, "Did you mean decks"),
    ],
)
def test_impossible_rules_are_refused_with_the_reason(rules, reason):
    with refused("invalid", reason):
        Felt().configure(rules=rules)


def test_rules_are_read_as_people_type_them():
    typed = {"decks": "1", "seats": 25.0, "surrender": " LATE", "charlie": "", "insurance": "Yes", "min_bet": 500}
    rules = Felt(**typed, penetration=".5", blackjack_pays="6 : 5").view()["rules"]
    assert [rules[name] for name in typed] == [1, 25, "late", None, True, "500.00"]
    assert (rules["penetration"], rules["blackjack_pays"]) == (0.5, "6:5")


def test_pausing_returns_undealt_bets_and_holds_the_queue():
    felt = Felt(seats=2)
    for player in (1, 2, 3):
        felt.join(player)
    felt.bet(1)
    felt.configure(status="paused")
    assert (felt.seat(1)["stake"], felt.view()["deadline"], felt.actions(1)) == ("1000.00", None, [])
    for attempt in (lambda: felt.bet(1), lambda: felt.join(4)):
        with refused("table_closed", "paused"):
            attempt()
    felt.leave(2)
    assert felt.view()["queue"] == ["p3"]
    felt.configure(status="open")
    assert felt.seated() == {1: "p1", 2: "p3"}


@pytest.mark.parametrize(("status", "seated"), [("paused", [1, 2]), ("closed", [])])
def test_the_running_round_finishes_and_closing_then_returns_all_stakes(status, seated):
    felt = Felt("KD 9S QD 9H", seats=2).deal()
    felt.join(2)
    felt.join(3)
    felt.configure(status=status)
    felt.move(1, "stand")
    assert list(felt.seated()) == seated
    if status == "closed":
        assert (felt.view()["queue"], [felt.bankrolls[n] - BANKROLL for n in (1, 2, 3)]) == ([], [100_00, 0, 0])


def test_a_void_returns_every_bet_lost_ones_and_insurance_too():
    felt = Felt("KD KC 5S AS 6D 6C 5H 7H QH", insurance=True, surrender="late").deal(3)
    for player in (1, 2, 3):
        felt.move(player, "insurance", take=player < 3)
    felt.moves("hit").moves("surrender", 2)
    with refused("stale_turn"):
        felt.run(management.void, 2)
    felt.run(management.void, 1)
    assert [(seat["stake"], seat["bet"]) for seat in felt.view()["seats"]] == [("1000.00", "0.00")] * 3
    assert {(entry.outcome, entry.net) for entry in felt.rounds[1].entries} == {("void", 0)}
    assert (sum(payment.amount for payment in felt.payments), felt.events("settled")[0]["void"]) == (0, True)
    with refused("illegal_move"):
        felt.run(management.void)


def test_a_void_shows_all_cards_ends_all_hands_and_frees_a_leavers_seat():
    felt = Felt("KD KC 9S 6D 6C 9H", face_down=True).deal(2)
    felt.leave(2)
    felt.run(management.void)
    assert (felt.hands(), felt.dealer(), felt.seated()) == (["KD 6D void 0.00"], "9S 9H", {1: "p1"})
    assert (felt.seat()["hands"][0]["status"], felt.seat()["insurance_net"]) == ("stood", None)


def test_a_settled_round_cannot_be_voided_by_its_number():
    felt = Felt("KD 9S QD 9H").deal().moves("stand")
    with refused("stale_turn"):
        felt.run(management.void, 1)


def test_it_is_the_highest_taken_seat_that_must_stay():
    felt = Felt()
    felt.join(1)
    felt.join(2, seat=5)
    with refused("invalid", "^rules.seats: Seat 5 is taken"):
        felt.configure(rules={"seats": 4})


@pytest.mark.parametrize("nothing", [None, "None", " null "])
def test_a_rule_is_switched_off_by_any_word_for_nothing(nothing):
    felt = Felt(charlie=5)
    felt.configure(rules={"charlie": nothing})
    assert felt.view()["rules"]["charlie"] is None


def test_an_ordinary_table_cannot_open_without_a_clock():
    with refused("invalid", "hot-seat"):
        Felt(turn_seconds=None)


def test_waiting_rules_come_in_after_a_round_that_ends_with_its_deal():
    felt = Felt("AD 9S KD 9H")
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.configure(rules={"min_bet": 2})
    felt.wait(10)
    assert (felt.hands(), felt.view()["rules"]["min_bet"]) == (["AD KD blackjack 150.00"], "2.00")


@pytest.mark.parametrize("actor", [1, 99])
def test_neither_a_player_nor_the_dealer_of_a_round_can_void_it(actor):
    felt = Felt(variant="pontoon")
    felt.join(99, dealer=True)
    felt.deal(bet="1")
    with refused("forbidden", "You play in this round"):
        felt.run(management.void, by=actor)


def test_a_message_lasts_as_long_as_its_pause_or_until_the_deal_after_its_void():
    felt = Felt("KD 9S QD 9H KD 9S QD 9H").deal()
    felt.run(management.void, message="A misdeal.")
    felt.configure(status="paused", pause_message="Back at noon.")
    felt.configure(name="Renamed")
    assert describe(felt.events("settled")[-1], {}) == "Round 1 is void. Staff say: A misdeal."
    assert describe(felt.events("changed")[-1], {}) == "The table is paused. Staff say: Back at noon."
    with refused("table_closed", "Back at noon"):
        felt.bet(1)
    felt.configure(status="open")
    felt.bet(1)
    felt.move(1, "stand")
    assert not {"pause_message", "void_message"} & {*felt.view(), *felt.events("settled")[-1]}


def test_a_new_username_goes_to_the_seat_and_the_membership_and_ends_a_wait_in_the_queue():
    felt = private_felt(seats=1)
    felt.join(1)
    felt.join(2, invite=felt.state.membership.invite)
    felt.run(management.change_username, 1, "one", "One")
    felt.run(management.change_username, 2, "two", "two")
    felt.run(management.change_username, 3, "three", "three")
    assert (felt.seat()["player"], felt.seat()["display_name"], felt.view()["queue"]) == ("one", "One", [])
    assert felt.state.membership.members[2] == "two"


def test_a_new_season_lets_a_round_be_played_out_and_says_why_the_players_go():
    felt = Felt("KD 9S QD 9H", seats=1).deal()
    felt.join(2)
    felt.run(management.remove_for_season, {1, 2})
    assert "stand" in felt.actions(1)
    felt.move(1, "stand")
    departures = felt.events("leaving", "left")
    assert [(each["type"], each["seat"]) for each in departures] == [("left", None), ("leaving", 1), ("left", 1)]
    assert all("a new season is starting" in describe(each, {}) for each in departures)
