"""A script is in the order dealt: a card to each player, one to the dealer, and then as they are asked for."""

import pytest

from tables.engine import management
from tests.support.felt import BANKROLL, DEALER, Felt, refused

DEALER_WINS = "KD 9S 7D 9H "


def pontoon(script="", dealer_stake="5000", **rules):
    felt = Felt(script, variant="pontoon", **rules)
    felt.join(DEALER, dealer_stake, dealer=True)
    return felt


def play(felt, moves):
    """Each move is made by whoever is awaited; "buy:50" names its amount."""
    for move in moves.split():
        felt.move(felt.view()["turn"]["seat"] or DEALER, *move.split(":"))
    return felt


@pytest.mark.parametrize(
    ("script", "moves", "hand", "dealer"),
    [
        ("KD 9S 9D 9H", "hit hit stand stand", "KD 9D win 100.00", "9S 9H"),
        ("KD 9S 8D 9H", "hit hit stand stand", "KD 8D lose -100.00", "9S 9H"),
        ("KD 2S 4D 3H", "buy:0.01 hit stand stand", "KD 4D win 100.01", "2S 3H"),
        ("KD 9S 9D 9H 2C", "hit hit stand hit stand", "KD 9D lose -100.00", "9S 9H 2C"),
        ("2D 9S 3D 9H 4C", "hit hit stand hit", "2D 3D win 100.00", "9S 9H 4C"),
        ("KD 9S 5D 9H 6C", "hit hit hit stand stand", "KD 5D 6C win 100.00", "9S 9H"),
        ("KD 2S 5D 3H 7C", "buy:50 hit buy:20", "KD 5D 7C lose -170.00", "2S 3H"),
        ("AD 2S KD 3H 2C 2H 2D", "buy:50 hit hit hit hit stand", "AD KD blackjack 300.00", "2S 3H 2C 2H 2D"),
        ("AD KS KD AH", "hit hit", "AD KD lose -100.00", "KS AH"),
        ("5D KS 6D AH", "buy:10 hit", "5D 6D lose -110.00", "KS AH"),
        ("KD 2S 5D 3H 6C 2C 2H 2D", "hit hit hit stand hit hit hit stand", "KD 5D 6C lose -100.00", "2S 3H 2C 2H 2D"),
        ("2D KS 3D 5H 3C 4D 2C 6H", "buy:50 hit buy:50 buy:50 buy:50 stand hit stand",
         "2D 3D 3C 4D 2C win 600.00", "KS 5H 6H"),
        ("2D 2S 3D 3H 3C 4D 9C AH AS 2H", "hit hit hit hit hit stand hit hit hit stand",
         "2D 3D 3C 4D 9C lose -100.00", "2S 3H AH AS 2H"),
        ("2D 9S 3D 9H 3C 4D 2C KC", "hit hit hit hit hit hit", "2D 3D 3C 4D 2C KC lose -100.00", "9S 9H"),
    ],
)  # fmt: skip
def test_a_game(script, moves, hand, dealer):
    felt = play(pontoon(script).deal(), moves)
    assert (felt.hands(), felt.dealer(), felt.view()["phase"]) == ([hand], dealer, "betting")
    net = float(hand.split()[-1])
    assert (float(felt.seat()["stake"]), float(felt.view()["dealer"]["stake"])) == (1000 + net, 5000 - net)
    assert float(felt.view(DEALER)["you"]["last_result"]["net"]) == -net


def test_the_phases_and_what_each_offers():
    felt, steps = pontoon("KD 5C 9S 7D 6C 9H").deal(2), []
    for move in ("hit", "hit", "hit", "stand", "stand", "stand"):
        view = felt.view()
        you = felt.view(view["turn"]["seat"] or DEALER)["you"]
        steps.append((view["phase"], you["seat"], " ".join(you["actions"]), you["max_bet"]))
        play(felt, move)
    assert steps == [
        ("second_card", 1, "hit buy", "50.00"),
        ("second_card", 2, "hit buy", "50.00"),
        ("second_card", 0, "hit", "0.00"),
        ("playing", 1, "hit stand buy", "50.00"),
        ("playing", 2, "hit stand buy", "50.00"),
        ("dealer", 0, "hit stand", "0.00"),
    ]
    assert (list(felt.seated()), felt.view()["dealer"]["player"], felt.actions(DEALER)) == ([1, 2], "p99", [])


@pytest.mark.parametrize(
    ("script", "before", "reason"),
    [
        ("AD 9S 2D 9H 3C 5C", "hit hit hit hit", "11 or less"),
        ("2D 9S 3D 9H 3C 4D 2C", "hit hit hit hit hit", "after the fifth"),
        ("2D 9S 3D", "hit", "only draw"),
    ],
)
def test_when_a_card_cannot_be_bought(script, before, reason):
    felt = play(pontoon(script).deal(), before)
    with refused("illegal_move", reason):
        play(felt, "buy:1")


def test_a_buy_is_limited_by_the_opening_bet_and_the_stake():
    felt = play(pontoon("2D 9S 3D 9H", buy_limit=0.29).deal(stake="140"), "buy:29 hit")
    with refused("invalid", "29.00"):
        play(felt, "buy:29.01")
    with refused("insufficient_funds"):
        play(felt, "buy:11.01")
    assert felt.view(1)["you"]["max_bet"] == "11.00"
    with refused("illegal_move", "too small"):
        play(pontoon(buy_limit=0).deal(), "buy:0.01")


def test_a_bust_pays_the_dealer_at_once():
    felt = play(pontoon("KD 5C 9S 7D 6C 9H KC").deal(2), "hit hit hit hit")
    assert (felt.view()["dealer"]["stake"], felt.view()["phase"]) == ("5100.00", "playing")


def test_the_deck_is_shuffled_for_every_game():
    felt = pontoon(idle_rounds=100).deal()
    while felt.view()["turn"]:
        felt.wait(10)
    assert (felt.view()["shoe"]["number"], felt.view()["shoe"]["cards_left"]) == (2, 52)


def test_no_game_without_a_dealer_and_no_bet_by_one():
    felt = Felt(variant="pontoon", idle_seconds=5)
    felt.join(1)
    felt.wait(4)
    assert felt.actions(1) == []
    with refused("dealer_cannot_cover", "Nobody is dealing"):
        felt.bet(1)
    with refused("dealer_cannot_cover", "42.00"):
        felt.join(DEALER, "41.99", dealer=True)
    with refused("invalid", "seat of their own"):
        felt.join(DEALER, seat=1, dealer=True)
    felt.join(DEALER, "42", dealer=True)
    with refused("illegal_move", "no bet"):
        felt.bet(DEALER)


def test_the_dealer_covers_six_times_the_bets_and_a_minimum_bet_from_the_others():
    felt = pontoon(dealer_stake="636")
    felt.join(1)
    assert felt.view(1)["you"]["max_bet"] == "100.00"
    with refused("dealer_cannot_cover", "most you can bet is 100.00"):
        felt.bet(1, "100.01")
    felt.join(2)
    felt.bet(1, "100")
    felt.join(3)
    assert [felt.view(player)["you"]["max_bet"] for player in (2, 3)] == ["1.00"] * 2


def test_a_dealer_who_can_no_longer_cover_the_seats_is_unseated():
    felt = play(pontoon("KD 9S 9D 9H", dealer_stake="42").deal(bet="1"), "hit hit stand stand")
    assert (felt.view()["dealer"]["player"], felt.events("left")[0]["reason"]) == (None, "cannot_cover")
    assert felt.bankrolls[DEALER] == BANKROLL - 1_00


def test_time_outs_draw_a_second_card_sit_and_take_the_dealer_to_17():
    felt = pontoon("KD 2S 8D 4H AC 9C").deal()
    for _ in range(4):
        felt.wait(10)
    assert (felt.hands(), felt.dealer()) == (["KD 8D win 100.00"], "2S 4H AC")
    assert [event["seat"] for event in felt.events("timeout")] == [1, 0, 1, 0]


def test_a_dealer_who_leaves_is_played_out_and_pays_first():
    felt = pontoon("KD KS 3D 6H QC").deal()
    felt.leave(DEALER)
    play(felt, "buy:50 stand")
    assert (felt.hands(), felt.dealer(), felt.view()["dealer"]["player"]) == (["KD 3D win 150.00"], "KS 6H QC", None)
    assert felt.bankrolls[DEALER] == BANKROLL - 150_00


def test_bets_go_back_when_the_dealers_seat_falls_free():
    felt = pontoon()
    felt.join(1)
    felt.join(2)
    felt.bet(1)
    felt.leave(DEALER)
    assert (felt.seat(1)["stake"], felt.view()["deadline"]) == ("1000.00", None)


def test_after_five_games_the_dealer_yields_to_one_who_waits_and_can_pay():
    felt = pontoon(DEALER_WINS * 6)
    felt.join(1)
    felt.join(7, dealer=True)
    felt.join(8, None, dealer=True)
    felt.bankrolls[7] = 0
    for _ in range(5):
        assert (felt.view()["dealer"]["player"], felt.view()["queue"]) == ("p99", ["p7", "p8"])
        felt.bet(1)
        play(felt, "hit hit stand stand")
    assert (felt.view()["dealer"]["player"], felt.view()["dealer"]["stake"]) == ("p8", "100.00")
    assert [event["reason"] for event in felt.events("left")] == ["cannot_pay", "yielded"]


def test_with_nobody_waiting_the_dealer_stays_and_never_yields_over_a_bet():
    felt = pontoon(DEALER_WINS * 6)
    felt.join(1)
    for _ in range(5):
        felt.bet(1)
        play(felt, "hit hit stand stand")
    felt.join(2)
    felt.bet(1)
    felt.join(8, dealer=True)
    assert (felt.view()["dealer"]["player"], felt.seat(1)["bet"]) == ("p99", "100.00")


def test_a_hot_seat_dealer_never_runs_short():
    felt = Felt("KD KC 9S 9D 7C 9H", variant="pontoon", hot_seat=("north", "south"))
    assert (felt.view()["dealer"]["player"], felt.view()["dealer"]["stake"]) == ("Dealer", "1000.00")
    felt.bet(1, "500")
    felt.bet(1, "100")
    assert felt.view()["dealer"]["stake"] == "3630.00"
    assert felt.moves("hit hit").view(1)["you"]["seat"] == 0
    felt.moves("hit stand stand stand")
    assert [seat["stake"] for seat in felt.view()["seats"]] == ["1500.00", "900.00"]
    with refused("invalid", "twice"):
        Felt(variant="pontoon", hot_seat=("dealer",))


@pytest.mark.parametrize(("rules", "reason"), [({"decks": 2}, "Must be 1"), ({"insurance": True}, "Unknown field")])
def test_blackjacks_rules_do_not_apply(rules, reason):
    with refused("invalid", reason):
        pontoon(**rules)


def test_who_has_not_bet_gets_no_card():
    felt = pontoon(DEALER_WINS)
    felt.join(1)
    felt.join(2)
    felt.bet(2)
    felt.wait(10)
    assert (felt.hands(1), felt.hands(2), felt.dealer()) == ([], ["KD playing"], "9S")
    play(felt, "hit hit stand stand")
    assert (felt.hands(1), felt.hands(2)) == ([], ["KD 7D lose -100.00"])


def test_a_dealer_yields_neither_to_one_who_waits_to_play_nor_while_the_table_is_paused():
    felt = pontoon(DEALER_WINS * 5, seats=1)
    felt.join(1)
    felt.join(2)
    for _ in range(5):
        felt.bet(1)
        play(felt, "hit hit stand stand")
    assert felt.view()["dealer"]["player"] == "p99"
    felt.bet(1)
    felt.join(8, dealer=True)
    felt.configure(status="paused")
    felt.run(management.void)
    assert felt.view()["dealer"]["player"] == "p99"
    felt.configure(status="open")
    assert felt.view()["dealer"]["player"] == "p8"


def test_a_dealer_who_joins_opens_the_betting_and_starts_the_idle_time():
    felt = Felt(variant="pontoon", idle_seconds=5)
    felt.join(1)
    felt.join(DEALER, dealer=True)
    felt.wait(5)
    assert felt.seated() == {}


def test_the_dealer_plays_on_while_one_player_is_not_bust_and_a_bust_is_paid_once():
    felt = play(pontoon("KD 5C 9S 7D 6C 9H KC").deal(2), "hit hit hit hit stand")
    assert felt.view()["phase"] == "dealer"
    play(felt, "stand")
    assert [(event["seat"], event["hand"], event["outcome"]) for event in felt.events("paid")] == [
        (1, 0, "lose"),
        (2, 0, "lose"),
    ]


def test_when_all_are_bust_the_dealer_sits():
    felt = play(pontoon("KD 2S 7D 3H KC").deal(), "hit hit hit")
    assert (felt.rounds[1].entries[-1].status, felt.dealer()) == ("stood", "2S 3H")


def test_a_dealers_blackjack_leaves_no_hand_open():
    assert play(pontoon("5D KS 6D AH").deal(), "hit hit").seat()["hands"][0]["status"] == "stood"


def test_a_bought_card_changes_the_hand_and_a_drawn_third_does_not():
    felt = play(pontoon("2D 9S 3D 9H 2C 4C").deal(), "hit hit hit buy:10")
    assert [(event["hand"], event["status"], event["bet"]) for event in felt.events("hand")] == [
        (0, "waiting", "100.00"),
        (0, "playing", "110.00"),
    ]


@pytest.mark.parametrize(("stake", "actions"), [("100.01", ["hit", "buy"]), ("100", ["hit"])])
def test_a_buy_is_offered_as_long_as_a_cent_can_be_paid(stake, actions):
    assert pontoon(DEALER_WINS).deal(stake=stake).actions() == actions


def test_no_amount_is_offered_where_no_card_can_be_bought():
    you = play(pontoon("AD 9S 2D 9H 3C 5C").deal(), "hit hit hit hit").view(1)["you"]
    assert (you["actions"], you["max_bet"]) == (["hit", "stand"], "0.00")


def test_a_game_in_which_the_dealer_times_out_is_one_missed_round():
    felt = pontoon(DEALER_WINS * 2, idle_rounds=2)
    felt.join(1)
    for dealer in ("p99", None):
        felt.bet(1)
        play(felt, "hit hit stand").wait(10)
        assert felt.view()["dealer"]["player"] == dealer
        felt.wait(2)  # a move straight after a time-out is taken for a late one
