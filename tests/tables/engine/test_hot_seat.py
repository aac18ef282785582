from tables.engine import commands, flow
from tests.support.felt import Felt, refused

NAMES = ("north", "south")


def test_the_owner_moves_for_everyone_and_you_is_the_seat_awaited_next():
    felt = Felt("KD KC 9S QD 7C 9H " * 2, hot_seat=NAMES, face_down=True)
    assert (felt.seated(), felt.view(1)["you"]["seat"]) == ({1: "north", 2: "south"}, 1)
    felt.bet(1, "10")
    assert (felt.view(1)["you"]["seat"], flow.wake_at(felt.state)) == (2, None)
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


def test_again_bets_for_the_seats_that_have_not_yet_and_the_deal_follows():
    felt = Felt("KD KC 9S QD 7C 9H " * 2, hot_seat=NAMES)
    felt.bet(1, "10")
    felt.bet(1, "20")
    felt.moves("stand stand").bet(1, "5")
    felt.run(commands.again, 1)
    assert (felt.view()["phase"], [seat["bet"] for seat in felt.view()["seats"]]) == ("playing", ["5.00", "20.00"])


def test_a_seat_with_exactly_the_minimum_bet_is_waited_for():
    felt = Felt(hot_seat=NAMES, min_bet=1000, max_bet=1000)
    felt.bet(1, "1000")
    assert (felt.view()["round"], felt.view(1)["you"]["seat"]) == (0, 2)


def test_with_nobody_awaited_you_is_the_first_player_and_the_dealer_only_if_alone():
    felt = Felt(variant="pontoon", hot_seat=NAMES)
    felt.configure(status="paused")
    assert felt.view(1)["you"]["seat"] == 1
    felt.leave(1, seat=1)
    felt.leave(1, seat=2)
    assert felt.view(1)["you"]["seat"] == 0


def test_the_house_deals_blackjack():
    assert Felt(hot_seat=NAMES).view()["dealer"]["player"] is None


def test_the_dealers_stake_limits_no_bet_and_is_topped_up_only_when_short():
    felt = Felt(variant="pontoon", hot_seat=NAMES)
    assert felt.view(1)["you"]["max_bet"] == "500.00"
    felt.bet(1, "500")
    felt.bet(1, "1")
    assert [(event["seat"], event["stake"]) for event in felt.events("top_up")] == [(0, "3036.00")]


def test_a_dealer_who_is_one_cent_short_is_topped_up():
    felt = Felt(variant="pontoon", hot_seat=["north"], seats=1, min_bet=500, buy_limit=0)
    felt.state.dealer_seat.stake -= 1
    felt.top_up(1, "1")
    assert felt.view()["dealer"]["stake"] == "1000.00"


def test_a_double_click_does_not_insure_the_next_seat():
    felt = Felt("KD KC AS QD 7C 9H", hot_seat=NAMES, insurance=True, turn_seconds=10)
    felt.bet(1)
    felt.bet(1)
    asked = felt.view()
    felt.wait(1)
    felt.move(1, "insurance", take=True, turn=asked["turn"]["id"])
    with refused("stale_turn"):
        felt.move(1, "insurance", take=True, turn=asked["turn"]["id"])
    assert (felt.view()["deadline"], felt.view()["phase"]) == (asked["deadline"], "insurance")


def test_the_dealer_leaves_only_with_everyone():
    felt = Felt(variant="pontoon", hot_seat=NAMES)
    with refused("invalid", "dealer's place"):
        felt.leave(1, seat=0)
    felt.leave(1)
    assert felt.state.everyone == []


def test_a_named_dealer_who_is_listed_among_the_players_takes_only_the_dealers_seat():
    felt = Felt(variant="pontoon", hot_seat=("north", "EAST", "south"), dealer="East")
    assert (felt.view()["dealer"]["player"], felt.seated()) == ("East", {1: "north", 2: "south"})


def test_a_dealer_can_be_named_only_where_a_player_deals():
    with refused("invalid", "^dealer: The house deals in blackjack"):
        Felt(hot_seat=NAMES, dealer="east")


def test_a_named_dealer_needs_someone_to_deal_to():
    with refused("invalid", "^players: .*besides the dealer"):
        Felt(variant="pontoon", hot_seat=["north"], dealer="North")


def test_everyone_gets_the_buy_in_which_must_reach_the_minimum_bet():
    felt = Felt(hot_seat=NAMES, buy_in="5", min_bet=5)
    assert [seat["stake"] for seat in felt.view()["seats"]] == ["5.00", "5.00"]
    with refused("invalid", "^buy_in: .*minimum bet, 5.00"):
        Felt(hot_seat=NAMES, buy_in="4.99", min_bet=5)


def test_again_places_no_bet_if_a_named_dealer_cannot_cover_them_together():
    # Without buys a hand wins at most twice its bet, so the dealer needs 80 for these two, and has 60 left.
    felt = Felt("KD KC 9S 9D 9C 9H", variant="pontoon", hot_seat=NAMES, dealer="east", buy_in="100", buy_limit=0)
    felt.bet(1, "20")
    felt.bet(1, "20")
    felt.moves("hit hit hit stand stand stand")
    assert felt.view()["dealer"]["stake"] == "60.00"
    with refused("dealer_cannot_cover", "these bets together"):
        felt.run(commands.again, 1)
    felt.bet(1, "20")
    assert [seat["bet"] for seat in felt.view()["seats"]] == ["20.00", "0.00"]
