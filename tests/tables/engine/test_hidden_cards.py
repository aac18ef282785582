"""No hidden card can be worked out from the cards that have been seen."""

import random
from collections import Counter

import pytest

from tables.engine.cards import DECK
from tests.support.felt import Felt


def seated(players, **rules):
    felt = Felt(decks=1, seats=players, **rules)
    for player in range(1, players + 1):
        felt.join(player)
    return felt


def fewest_candidates(felt, after):
    """For any hidden card of this round, even to players who show each other their hands."""
    state, fewest = felt.state, len(DECK)
    dealt = [event for event in felt.events("card") if event["id"] > after]
    for hidden in dealt:
        seat = state.seat(hidden["seat"]) if hidden["seat"] else None
        if hidden["card"] is None and state.hand_at(seat, hidden["hand"]).hidden:
            last = max(event["position"] for event in dealt if event["shoe"] == hidden["shoe"])
            order = felt.shoes.shuffled[hidden["shoe"]]
            # A card that a shoe has yet to skip lies on the table, so it is no candidate.
            before = dealt[: next(place for place, event in enumerate(dealt) if event["shoe"] == hidden["shoe"])]
            skips = {event["card"] for event in before} if felt.skipping.get(hidden["shoe"]) else set()
            fewest = min(fewest, 1 + len(set(order[last + 1 :]) - skips))
    return fewest


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (25, {"face_down": True, "penetration": 0.5}),
        (25, {}),
        (20, {"face_down": True, "hole_card": False}),
        (14, {"burn": 5}),
        (7, {"penetration": 0.9}),
        (7, {"penetration": 0.9, "face_down": True}),
        (1, {"penetration": 0.9}),
    ],
)
def test_a_hidden_card_is_one_of_at_least_ten_while_anyone_can_act(players, rules):
    felt, chance, seen = seated(players, **rules), random.Random(players), []
    for _ in range(3 if players > 7 else 12):
        after, felt.skipping = felt.state.version, {}
        for player in range(1, players + 1):
            felt.bet(player, "1")
        while felt.state.awaited:
            felt.skipping.setdefault(felt.state.shoe.number, bool(felt.state.shoe.skip))
            seen.append(fewest_candidates(felt, after))
            felt.move(felt.state.awaited[0], chance.choice(["hit", "hit", "stand"]))
    assert min(seen) >= 10


def in_mid_round_at(position, **rules):
    felt = seated(2, seed=3, **rules)
    for player in (1, 2):
        felt.bet(player, "1")
    felt.state.shoe.position = position
    return felt


@pytest.mark.parametrize(("position", "shoe"), [(42, 1), (43, 2)])
def test_a_shoe_keeps_nine_cards_while_one_is_hidden(position, shoe):
    felt = in_mid_round_at(position).moves("hit")
    assert felt.events("card")[6]["shoe"] == shoe


def test_the_next_shoe_skips_no_hidden_card_and_the_last_lists_only_what_it_dealt():
    felt = in_mid_round_at(43, face_down=True)
    up_card = felt.state.dealer.cards[0]
    felt.moves("hit")
    skipped = felt.shoes.shuffled[2][: felt.events("card")[6]["position"]]
    assert Counter([*skipped, *felt.state.shoe.skip]) == Counter([up_card])
    while felt.state.awaited:
        felt.move(felt.state.awaited[0], "stand")
    assert felt.shoes.revealed[1] == 43


def test_the_dealer_draws_from_the_reserve_once_all_is_turned_up():
    felt = in_mid_round_at(43)
    felt.state.dealer.cards[:] = ["2S", "2H"]
    felt.moves("stand").moves("stand", 2)
    assert (felt.events("card")[6]["shoe"], felt.events("card")[6]["position"]) == (1, 43)


@pytest.mark.parametrize(
    ("players", "rules", "fewest"),
    [(1, {}, 15), (7, {}, 33), (2, {"boxes": 3}, 30), (1, {"hole_card": False, "face_down": True}, 15)],
)
def test_a_shoe_that_is_too_low_for_those_seated_is_replaced_before_they_bet(players, rules, fewest):
    felt = seated(players, penetration=0.9, **rules)
    felt.state.shoe.shuffled = True
    for left, number in ((fewest, 1), (fewest - 1, 2)):
        felt.state.shoe.position = 52 - left
        felt.top_up(1, "1")
        assert felt.view()["shoe"]["number"] == number


@pytest.mark.parametrize("rules", [{"hole_card": False}, {"variant": "exposure"}])
def test_a_game_without_hidden_cards_is_dealt_to_the_cut(rules):
    felt = seated(7, penetration=0.9, **rules)
    felt.state.shoe.position, felt.state.shoe.shuffled = 46, True
    felt.top_up(1, "1")
    assert felt.view()["shoe"]["number"] == 1
