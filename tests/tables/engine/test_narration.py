import pytest

from tables.engine.narration import describe, side_bet_title
from tests.support.felt import Felt

PAIRS = {"name": "perfect_pairs", "box": 0, "bet": "5.00", "line": None, "net": "-5.00"}
VOID = {"hand": 0, "outcome": "void", "net": "0.00"}
WON = PAIRS | {"box": 1, "line": "mixed", "net": "30.00"}


def test_a_played_round_is_told_from_the_join_to_the_settlement():
    felt = Felt("KD 9S 7D 9H 4C").deal().moves("hit")
    assert list(filter(None, (describe(event, {1: "p1"}) for event in felt.events()))) == [
        "p1 takes seat 1 with 1000.00.",
        "p1 bets 100.00.",
        "Round 1 is dealt.",
        "p1 gets KD.",
        "The dealer gets 9S.",
        "p1 gets 7D.",
        "The dealer gets a card face down.",
        "p1 hits.",
        "p1 gets 4C.",
        "The dealer shows 9S 9H: 18.",
        "p1 wins: 100.00.",
        "Round 1 is settled.",
    ]


@pytest.mark.parametrize(
    ("kind", "fields", "sentence"),
    [
        ("joined", {"seat": 0, "player": "bo", "stake": "9.00"}, "bo sits down to deal with 9.00."),
        ("queued", {"seat": None, "player": "bo", "display_name": "{Bo}"}, "{Bo} joins the queue."),
        ("leaving", {"reason": "left"}, "Ann will leave when this round is over."),
        ("leaving", {"reason": "removed"}, "Ann is removed from the table, and will leave when this round is over."),
        ("left", {"reason": "idle", "amount": "3.00"}, "Ann is unseated for idling, with 3.00."),
        ("left", {"seat": None, "player": "bo", "reason": "idle"}, "bo is out of the queue."),
        ("left", {"seat": None, "player": "bo", "reason": "removed"}, "bo is removed from the table."),
        ("renamed", {"player": "ann", "display_name": "Annie"}, "ann is now called Annie."),
        ("top_up", {"seat": 2, "amount": "5.00"}, "Seat 2 tops up by 5.00."),
        ("bet", {"opening": "9.00", "boxes": 2, "side_bets": []}, "Ann bets 9.00 on each of 2 boxes."),
        ("bet", {"opening": "9.00", "boxes": 1, "side_bets": [PAIRS]}, "Ann bets 9.00, 5.00 on Perfect Pairs."),
        (
            "bet",
            {"opening": "9.00", "boxes": 2, "side_bets": [PAIRS, WON]},
            "Ann bets 9.00, 5.00 on Perfect Pairs, on each of 2 boxes.",
        ),
        ("bet_returned", {"amount": "9.00"}, "Ann gets the bet of 9.00 back."),
        ("insurance", {"amount": "0.00"}, "Ann declines insurance."),
        ("insurance", {"amount": "4.50"}, "Ann takes insurance for 4.50."),
        ("move", {"action": "insurance", "amount": "4.50"}, None),
        ("move", {"action": "double", "amount": "0.00", "hand": 1}, "Ann (hand 2) doubles for free."),
        ("move", {"action": "buy", "amount": "2.00"}, "Ann buys a card for 2.00."),
        ("timeout", {}, "Ann runs out of time."),
        ("hand", {"status": "bust"}, "Ann busts."),
        ("hand", {"status": "blackjack"}, "Ann has a blackjack."),
        ("paid", {"hand": None, "outcome": "lose", "net": "-4.50"}, "Ann loses on insurance: 4.50."),
        ("paid", {"hand": 0, "outcome": "push", "net": "0.00"}, "Ann pushes."),
        ("paid", {"hand": 0, "outcome": "win", "net": "3.00", "bonus": "five_cards"}, "Ann wins (five cards): 3.00."),
        ("side_bet", {"outcome": "lose", "side_bet": PAIRS}, "Ann loses on Perfect Pairs: 5.00."),
        ("side_bet", {"outcome": "win", "side_bet": WON}, "Ann (box 2) wins on Perfect Pairs (mixed): 30.00."),
        ("paid", VOID, "The bet of Ann is void, so nothing is won or lost."),
        ("paid", VOID | {"earlier_net": None}, "Ann is refunded."),
        ("paid", VOID | {"earlier_net": "-5.00"}, "Ann gets back the 5.00 lost."),
        ("paid", VOID | {"earlier_net": "7.50"}, "Ann gives back the 7.50 won."),
        ("settled", {"round": 3, "void": True}, "Round 3 is void."),
        ("shuffled", {"shoe": 2}, "Shoe 2 is shuffled."),
        ("shuffled", {"shoe": 2, "burnt": 1}, "Shoe 2 is shuffled, and 1 burnt."),
        ("changed", {"status": "paused", "pending_rules": None}, "The table is paused."),
        (
            "changed",
            {"status": "open", "pending_rules": {"decks": 2}},
            "The table is open; new rules wait for the next round.",
        ),
        ("of_a_later_release", {}, None),
    ],
)
def test_each_event_has_its_sentence(kind, fields, sentence):
    assert describe({"type": kind, "seat": 1} | fields, {1: "Ann"}) == sentence


def test_a_side_bet_that_is_not_in_the_catalog_goes_by_its_name():
    assert side_bet_title("royal_match") == "royal match"
