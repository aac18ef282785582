"""A tournament's table, in the engine alone."""

import random
from collections import Counter

import pytest

from blackjack_api.values.money import cents_of
from tables.engine import commands, flow, maintenance, management, membership
from tables.engine.narration import describe
from tables.engine.standings import MAX_PLAYOFF_HANDS
from tables.engine.state import Membership
from tables.engine.tournament import LAST_HAND_SHOWN_MS
from tests.support.felt import refused, tournament_felt
from tests.support.follower import Follower, comparable

CARDS = {"w": ("KS", "QS"), "l": ("KH", "7H"), "p": ("KD", "8D")}  # against the dealer's 18


def progress(felt):
    return felt.view()["tournament"]


def bet_in_turn(felt, results, bets=None):
    """Bet for each live seat, and script its result: `results` has w, l or p for seats 1, 2 and so on."""
    order = [seat.number for seat in felt.state.in_turn_order if results[seat.number - 1] != "-"]
    first, second = zip(*(CARDS[results[number - 1]] for number in order), strict=True)
    felt.state.script = "".join([*first, "9C", *second, "9D"])
    for number in order:
        felt.bet(number, str((bets or {}).get(number, 10)))
    return order


def play_hand(felt, results, bets=None):
    for number in bet_in_turn(felt, results, bets):
        felt.move(number, "stand")


def statuses(felt):
    return {each.seat: each.status for each in felt.state.tournament.standings}


def test_bets_cards_and_turns_start_at_the_button_which_moves_after_each_hand():
    felt = tournament_felt()
    assert (felt.view()["turn"]["seat"], felt.actions(1), felt.actions(2)) == (1, ["bet"], [])
    with refused("not_your_turn", "seat 1"):
        felt.bet(2, "10")
    play_hand(felt, "wlp")
    assert (progress(felt)["button"], progress(felt)["hand"], felt.view()["turn"]["seat"]) == (2, 2, 2)
    seen = len(felt.log)
    assert bet_in_turn(felt, "wlp") == [2, 3, 1]
    assert [event["seat"] for event in felt.events("card", after=seen)] == [2, 3, 1, 0, 2, 3, 1, 0]
    assert felt.view()["turn"]["seat"] == 2


def test_a_second_bet_is_out_of_turn_too():
    felt = tournament_felt()
    felt.bet(1, "10")
    with refused("not_your_turn"):
        felt.bet(1, "10")


def test_there_is_no_join_top_up_taking_back_or_change_of_rules():
    felt = tournament_felt()
    felt.bet(1, "10")
    for attempt in (lambda: felt.join(9), lambda: felt.top_up(1, "10"), lambda: felt.take_back(1)):
        with refused("illegal_move", "tournament"):
            attempt()
    with refused("forbidden"):
        felt.configure(status="paused")


def test_a_time_out_bets_the_minimum_and_then_stands():
    felt = tournament_felt("KS KH 9C QS 7H 9D", players=2)
    for _ in range(4):
        felt.wait(20)
    assert [seat["stake"] for seat in felt.view()["seats"]] == ["110.00", "90.00"]
    assert len(felt.events("timeout")) == 4


def test_whoever_cannot_bet_is_out_and_the_button_passes_them():
    felt = tournament_felt()
    play_hand(felt, "wlp", {2: 95})
    assert (progress(felt)["out"], progress(felt)["button"]) == ([2], 3)
    assert bet_in_turn(felt, "w-w") == [3, 1]


def test_a_final_ends_when_one_is_left_and_its_shoe_is_revealed():
    felt = tournament_felt(players=2)
    while not progress(felt)["over"]:
        if felt.state.in_round:
            felt.wait(20)
        else:
            felt.bet(felt.state.turn.seat, "max")
    assert (felt.view()["status"], felt.view()["turn"], list(felt.shoes.revealed)) == ("closed", None, [1])
    assert len(felt.seated()) == 2
    felt.wait(LAST_HAND_SHOWN_MS / 1000)
    assert (felt.seated(), flow.wake_at(felt.state)) == ({}, None)


def test_the_best_go_on_by_chips_and_then_by_hands_lasted_even_if_they_were_out():
    felt = tournament_felt(players=4, advance=2)
    play_hand(felt, "wlpp", {2: 100})
    assert progress(felt)["advancing"] == [1]
    play_hand(felt, "w-ll", {3: 100, 4: 95})
    assert statuses(felt) == {1: "through", 2: "done", 3: "done", 4: "through"}

    felt = tournament_felt(players=3, advance=1)
    play_hand(felt, "lpp", {1: 100})
    play_hand(felt, "-pl", {3: 100})
    assert progress(felt)["advancing"] == [2]


def test_a_table_with_no_more_players_than_go_on_is_over_at_once():
    assert statuses(tournament_felt(players=2, advance=2)) == {1: "through", 2: "through"}


def test_a_tie_across_the_cut_is_played_off_by_the_tied_with_fresh_stacks():
    felt = tournament_felt(players=4, advance=2, hands=1)
    play_hand(felt, "wlll")
    assert (progress(felt)["playoff"], progress(felt)["playoff_hand"]) == ([2, 3, 4], 1)
    assert [seat["stake"] for seat in felt.view()["seats"]] == ["110.00", "100.00", "100.00", "100.00"]
    play_hand(felt, "-lww")
    assert (progress(felt)["playoff"], felt.seat(3)["stake"]) == ([3, 4], "100.00")
    play_hand(felt, "--ww", {4: 20})
    assert statuses(felt) == {1: "through", 2: "done", 3: "done", 4: "through"}
    assert [each.chips for each in felt.state.tournament.standings] == [110_00, 90_00, 90_00, 90_00]


def test_after_ten_hands_of_a_playoff_the_lot_decides():
    felt = tournament_felt(players=3, advance=1, hands=1, lot=[2, 3, 1])
    for _ in range(1 + MAX_PLAYOFF_HANDS):
        assert not progress(felt)["over"]
        play_hand(felt, "ppp")
    assert progress(felt)["advancing"] == [2]


def test_a_final_has_no_playoff():
    felt = tournament_felt(players=2, hands=1)
    play_hand(felt, "pp")
    assert progress(felt)["over"]


def test_whoever_leaves_has_nothing_and_never_goes_on():
    felt = tournament_felt(players=4, advance=2)
    play_hand(felt, "wwpl")
    felt.bet(2, "50")
    felt.leave(3)
    assert felt.view()["turn"]["seat"] == 4
    felt.leave(1)
    assert statuses(felt) == {1: "done", 2: "through", 3: "done", 4: "through"}
    assert [event["amount"] for event in felt.events("left")] == ["0.00", "0.00"]
    assert felt.seat(2)["stake"] == "110.00"


def test_a_leavers_hand_stands_and_the_button_moves_from_a_seat_that_left():
    felt = tournament_felt(players=4)
    felt.leave(1)
    assert progress(felt)["button"] == 2
    bet_in_turn(felt, "-www")
    felt.leave(2)
    felt.moves("stand", 3).moves("stand", 4)
    assert (list(felt.seated()), progress(felt)["out"]) == ([3, 4], [1, 2])


def test_leaving_a_playoff_gives_its_place_to_the_other():
    felt = tournament_felt(players=2, advance=1, hands=1)
    play_hand(felt, "pp")
    felt.leave(1)
    assert progress(felt)["advancing"] == [2]


def test_a_void_hand_does_not_count_and_the_button_stays():
    felt = tournament_felt()
    bet_in_turn(felt, "www")
    felt.run(management.void)
    assert (progress(felt)["hand"], progress(felt)["button"], felt.seat(1)["stake"]) == (1, 1, "100.00")


def test_maintenance_stops_the_clock_between_hands():
    felt = tournament_felt()
    felt.bet(1, "10")
    felt.state.maintenance = True
    felt.run(maintenance.announce)
    felt.now += 3_600_000
    maintenance.excuse_idling(felt.state, felt.now)
    felt.wait(1)
    assert (felt.view()["deadline"], felt.events("timeout"), felt.seat(1)["bet"]) == (None, [], "10.00")
    felt.state.maintenance = False
    felt.run(maintenance.announce)
    assert felt.events("turn")[-1]["deadline"] == felt.view()["deadline"] is not None
    felt.wait(18)
    assert felt.events("timeout") == []
    felt.wait(1)
    assert felt.seat(2)["bet"] == "10.00"


def test_an_outage_gives_a_turn_to_bet_afresh():
    felt = tournament_felt()
    began, felt.now = felt.now, felt.now + 19_000
    felt.run(flow.compensate, [(began, felt.now)])
    felt.wait(19)
    assert felt.events("timeout") == []


def test_a_race_that_is_stopped_stands_its_open_hand_and_charges_for_the_rest():
    felt = tournament_felt(players=1, format="race")
    assert felt.view()["deadline"] is None
    play_hand(felt, "w")
    bet_in_turn(felt, "w")
    for _ in range(2):
        felt.run(management.stop_contest)
    assert (felt.state.tournament.standings[0].chips, felt.seated()) == (90_00, {})


def test_unplayed_hands_cost_no_more_than_the_stack():
    felt = tournament_felt(players=1, format="race")
    play_hand(felt, "l", {1: 95})
    assert (progress(felt)["over"], felt.seat(1)["stake"]) == (True, "0.00")


def test_a_private_table_admits_its_players_after_the_end_and_a_kick_keeps_its_invite():
    felt = tournament_felt()
    felt.state.membership = Membership("secret")
    felt.run(management.kick, "p1", None, "new")
    assert [membership.admits(felt.state, player) for player in (1, 9)] == [True, False]
    assert (felt.state.membership.invite, "invite" in felt.view()) == ("secret", False)


def test_progress_is_narrated():
    knockout, race = tournament_felt(players=2, advance=1, hands=2), tournament_felt(players=1, format="race", hands=2)
    for results in ("pp", "pp", "wl"):
        play_hand(knockout, results)
    for _ in range(2):
        play_hand(race, "w")
    assert [describe(event, {1: "Ann"}) for felt in (knockout, race) for event in felt.events("tournament")] == [
        "Hand 2 of 2. The button is with seat 2.",
        "Play-off hand 1, with fresh stacks: Ann, seat 2.",
        "Play here is over. Going on: Ann.",
        "Hand 2 of 2.",
        "Play here is over.",
    ]


def act_at_random(felt, chance):
    state = felt.state
    player, roll = (state.awaited or [state.turn.seat])[0], chance.random()
    if roll < 0.01:
        felt.leave(chance.choice(state.seats).player)
    elif roll < 0.02 and state.in_round:
        felt.run(management.void)
    elif roll < 0.15:
        felt.wait(20)
    elif not state.in_round:
        felt.run(commands.bet, player, chance.choice([10_00, "max", chance.randint(10_00, state.seat(player).stake)]))
    else:
        felt.now += commands.LATE_MOVE_MS
        felt.run(lambda game: None)
        if player in felt.state.awaited:
            felt.move(player, chance.choice(felt.actions(player)), take=chance.random() < 0.5)


@pytest.mark.parametrize("seed", range(60))
def test_any_table_ends_in_a_true_order_with_no_chip_from_nowhere_and_a_fair_button(seed):
    chance = random.Random(seed)
    players, variant = chance.randint(2, 9), chance.choice(["blackjack", "spanish21", "freebet", "exposure"])
    rules = {"insurance": True, "surrender": "late", "decks": chance.choice([1, 6])} if variant == "blackjack" else {}
    advance, hands = chance.randint(0, players // 2), chance.randint(1, 12)
    felt = tournament_felt(
        players=players, advance=advance, hands=hands, variant=variant, seed=seed, seats=9, max_bet="100000", **rules
    )
    follower, seen, buttons = Follower(felt.view()), len(felt.log), {}
    while not (now := progress(felt))["over"]:
        if felt.state.in_round and not now["playoff"]:
            buttons[now["hand"]] = now["button"]
            assert felt.state.seat(now["button"]).hands
        act_at_random(felt, chance)

    contest, nets = felt.state.tournament, Counter()
    for event in felt.events("settled"):
        if contest.playoff_after is None or event["round"] <= contest.playoff_after:
            nets.update({each["seat"]: cents_of(each["net"]) for each in event["results"]})
    for each in contest.standings:
        assert each.chips == (0 if each.left else 100_00 + nets[each.seat]) >= 0
    stayed = [each for each in contest.standings if not each.left]
    through = [(each.chips, each.hands) for each in stayed if each.status == "through"]
    assert len(through) == min(advance, len(stayed))
    assert all(on >= (each.chips, each.hands) for on in through for each in stayed if each.status == "done")
    turns = Counter(buttons.values())
    counts = [turns[each.seat] for each in stayed if each.hands == contest.played]
    assert max(counts, default=0) - min(counts, default=0) <= 1
    for event in felt.events(after=seen):
        follower.apply(event)
    assert follower.view | {"void_message": None} == comparable(felt.view()) | {"void_message": None}
