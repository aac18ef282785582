from collections import Counter

from tables.engine import commands, management
from tables.engine.cards import DECK
from tests.support.felt import Felt


def play_round(felt):
    for player in felt.seated():
        felt.bet(player, "1")
    while turn := felt.view()["turn"]:
        felt.move(turn["seat"], "stand")


def seated(players=1, script="", **rules):
    felt = Felt(script, **rules)
    for player in range(1, players + 1):
        felt.join(player)
    return felt


def test_all_seats_share_one_shoe_in_order():
    felt = seated(7)
    play_round(felt)
    dealt = felt.events("card")
    assert [(event["shoe"], event["position"]) for event in dealt] == [(1, n) for n in range(len(dealt))]
    assert felt.hands(3)[0].split()[:2] == [felt.shoes.shuffled[1][2], felt.shoes.shuffled[1][10]]
    assert felt.view()["shoe"]["cards_left"] == dealt[-1]["cards_left"] == 312 - len(dealt)


def test_the_shoe_is_replaced_between_rounds_once_the_cut_is_reached():
    felt = seated(decks=1, penetration=0.5)
    first = felt.view()["shoe"]
    while felt.view()["shoe"]["number"] == 1:
        assert (felt.view()["shoe"]["cards_left"] > 26, felt.shoes.revealed) == (True, {})
        play_round(felt)
    assert felt.shoes.revealed == {1: len(felt.events("card"))}
    assert felt.shoes.revealed[1] >= 26
    assert (felt.view()["shoe"]["commitment"], felt.view()["shoe"]["cards_left"]) == (first["next_commitment"], 52)
    assert felt.shoes.committed == [1, 2, 3]


def test_reaching_the_cut_exactly_is_enough():
    for position, number in ((51, 1), (52, 2)):
        felt = seated(decks=10, penetration=0.1)
        play_round(felt)
        felt.state.shoe.position = position
        felt.top_up(1, "1")
        assert felt.view()["shoe"]["number"] == number


def test_no_penetration_shuffles_every_round():
    felt = seated(penetration=0)
    for _ in range(3):
        play_round(felt)
    assert [event["shoe"] for event in felt.events("shuffled")] == [1, 2, 3]


def test_the_seeds_of_those_seated_go_into_the_shuffle_in_seat_order():
    felt = Felt()
    felt.join(3, seat=3, client_seed="three")
    felt.join(2, seat=2)
    felt.join(1, seat=1, client_seed="one")
    play_round(felt)
    assert felt.events("shuffled")[0]["client_seed"] == "one|three"


def test_a_seed_that_is_given_later_replaces_the_first():
    felt = Felt()
    felt.join(1, client_seed="first")
    felt.run(commands.set_client_seed, 1, "second")
    play_round(felt)
    assert felt.events("shuffled")[0]["client_seed"] == "second"


def test_a_shoe_takes_over_from_a_script():
    felt = seated(script="KD 7C QD")
    felt.bet(1)
    assert [event["position"] for event in felt.events("card")][:4] == [None, None, None, 0]


def test_a_dry_shoe_is_followed_by_one_without_the_cards_on_the_table():
    felt = seated(7, decks=1, penetration=0.9, hole_card=False)
    play_round(felt)
    felt.state.shoe.position = 42
    for player in range(1, 8):
        felt.bet(player, "1")
    assert (felt.view()["phase"], felt.view()["shoe"]["number"], felt.shoes.revealed) == ("playing", 2, {})
    while turn := felt.view()["turn"]:
        felt.move(turn["seat"], "hit")
    cards = [card for seat in felt.view()["seats"] for card in seat["hands"][0]["cards"]] + felt.dealer().split()
    assert Counter(cards).most_common(1)[0][1] == 1
    assert felt.shoes.revealed[1] == 52
    assert felt.state.shoe.skip == []


def test_when_every_card_lies_on_the_table_the_next_shoe_skips_none():
    felt = seated(decks=1, script="2D 7C 3D TC")
    felt.bet(1)
    felt.state.dealer.cards += DECK
    felt.state.shoe.position, felt.state.shoe.shuffled = 52, True
    felt.move(1, "hit")
    assert [event["position"] for event in felt.events("card")][4] == 0


def test_a_change_of_decks_retires_the_shoe():
    felt = seated()
    felt.configure(rules={"decks": 2})
    assert (felt.view()["shoe"]["number"], felt.events("new_shoe")[0]["shoe"]["cards_left"]) == (1, 104)
    play_round(felt)
    felt.configure(rules={"decks": 4})
    assert (felt.view()["shoe"]["number"], felt.view()["shoe"]["cards_left"]) == (2, 208)
    assert list(felt.shoes.revealed) == [1]


def test_a_new_shoe_that_is_ordered_waits_for_the_round_and_comes_once():
    felt = seated()
    felt.bet(1)
    felt.run(management.order_new_shoe)
    assert (felt.view()["phase"], felt.view()["shoe"]["number"]) == ("playing", 1)
    felt.move(1, "stand")
    play_round(felt)
    assert felt.view()["shoe"]["number"] == 2


def test_a_card_on_the_table_is_skipped_once_and_its_twin_from_another_deck_is_dealt():
    felt = seated(decks=2, script="2D 7C 3D TC")
    felt.bet(1)
    felt.state.shoe.position, felt.state.shoe.shuffled = 104, True
    felt.shoes.cards = lambda number, commitment: ["2D", "2D", *DECK]
    felt.move(1, "hit")
    assert (felt.hands(), felt.events("card")[-1]["position"]) == (["2D 3D 2D playing"], 1)


def test_closing_retires_the_shoe():
    felt = seated()
    play_round(felt)
    felt.configure(status="closed")
    assert list(felt.shoes.revealed) == [1]
