"""Drop-in tables, an app's own currency and whole amounts, in the engine alone."""

import pytest

from tables.engine import commands, inheritance, management
from tables.engine.betting import VISIT_GAP_MS
from tables.engine.state import QueueEntry
from tests.support.felt import Felt, original, private_felt, refused, solo_felt

NATURAL = "AS 9C KH 9D "


def drop_in_felt(script="", *, own_currency=True, **rules):
    felt = Felt(script, drop_in=True, **rules)
    felt.state.own_currency = own_currency
    return felt


def drop_in(felt, player, amount=10_00, seat=None, **entry):
    """Sit and bet in one change, as the service does. Returns that change's payouts."""
    payouts = []

    def command(game):
        game.payment_key = f"key-{player}"
        commands.drop_in(game, QueueEntry(player, f"p{player}", **entry), seat)
        commands.bet(game, player, amount)
        payouts.extend(game.payouts)

    felt.run(command)
    return payouts


def test_the_deal_waits_until_every_seat_is_taken():
    felt = drop_in_felt("KS 8S 9C QH 8H 9D", seats=2)
    drop_in(felt, 1, seat=2)
    assert (felt.state.in_round, felt.actions(2)) == (False, ["bet"])
    drop_in(felt, 2)
    assert (felt.seated(), felt.state.in_round, felt.actions(3)) == ({1: "p2", 2: "p1"}, True, [])
    with refused("seat_taken"):
        drop_in(felt, 3)


@pytest.mark.parametrize(
    ("code", "options"), [("seat_taken", {"seat": 1}), ("invalid", {"seat": 8}), ("forbidden", {"app": 3})]
)
def test_a_seat_that_cannot_be_had(code, options):
    drop_in(felt := drop_in_felt(), 1)
    with refused(code):
        drop_in(felt, 2, **options)


def test_nobody_joins_leaves_or_moves_without_a_bet():
    felt = drop_in_felt()
    for attempt in (felt.join, felt.leave):
        with refused("illegal_move", "drop-in"):
            attempt(1)
    with refused("not_seated", "a bet takes a seat"):
        felt.move(1, "hit")


def test_a_bet_that_an_app_paid_for_ends_in_a_payout_under_its_key():
    (payout,) = drop_in(drop_in_felt(NATURAL, seats=1), 1)
    assert (payout.name, payout.paid, payout.amount, payout.key) == ("p1", 10_00, 25_00, "key-1")


def test_pausing_returns_a_bet_and_frees_its_seat():
    drop_in(felt := drop_in_felt(), 1)
    felt.configure(status="paused")
    assert (felt.seated(), [each.amount for each in felt.bankroll_transfers]) == ({}, [10_00, -10_00])


def test_a_result_is_kept_for_two_rounds_and_a_visit_for_half_an_hour():
    felt = drop_in_felt(NATURAL * 5, seats=1)
    drop_in(felt, 1)
    visit = felt.state.recent_player(1).visit
    drop_in(felt, 2)
    assert felt.view(1)["you"]["last_result"]["net"] == "15.00"
    drop_in(felt, 2)
    assert felt.view(1)["you"]["last_result"] is None
    felt.wait(60)
    drop_in(felt, 1)
    assert felt.state.recent_player(1).visit == visit
    felt.wait(VISIT_GAP_MS / 1000)
    drop_in(felt, 1)
    assert [(each.player, each.visit) for each in felt.state.recent_players] == [(1, felt.now)]


def test_the_rule_changes_only_at_an_empty_table_that_the_house_deals_for_bankrolls():
    drop_in(felt := drop_in_felt(), 1)
    felt.configure(rules={"max_bet": 100})
    with refused("invalid", "nobody is seated"):
        felt.configure(rules={"drop_in": False})
    felt.take_back(1)
    felt.configure(rules={"drop_in": False})
    assert felt.state.recent_players == []
    with refused("invalid", "Only a listed table"):
        Felt(practice=True).configure(rules={"drop_in": True})


def test_an_app_s_currency_reaches_its_table():
    felt = Felt(min_bet="0.50", max_bet="20.50")
    felt.run(management.adopt_currency, own_currency=True, whole_amounts=True)
    assert (felt.state.rules.min_bet, felt.state.rules.max_bet) == ("1.00", "20.00")
    with refused("invalid", "whole amounts"):
        felt.join(1, "10.50")
    with refused("insufficient_funds", "own currency"):
        felt.join(1, "10")


def test_a_table_pauses_and_resumes_with_its_parent():
    felt = solo_felt()
    felt.run(inheritance.follow, original(status="paused"))
    with refused("table_closed", "which is paused"):
        felt.bet(1)
    felt.run(inheritance.follow, original())
    assert felt.actions() == ["bet"]


def test_an_owner_cannot_resume_while_the_parent_is_paused():
    felt = private_felt()
    felt.run(inheritance.follow, original(status="paused"))
    with refused("table_closed", "which is paused"):
        felt.configure(status="open")


def test_a_player_who_quits_stands_on_each_hand_when_its_turn_comes():
    felt = drop_in_felt("KS 8S 9C QH 8H 9D", seats=2)
    drop_in(felt, 1)
    with refused("not_your_turn"):
        felt.run(commands.stand_all, 1)
    drop_in(felt, 2)
    felt.run(commands.stand_all, 2)
    assert felt.actions(1)
    felt.move(1, "stand")
    assert [each["net"] for each in felt.events("settled")[0]["results"]] == ["10.00", "-10.00"]


def test_standing_in_advance_is_only_for_drop_in_tables():
    with refused("illegal_move"):
        Felt("KS 9C QH 9D").deal().run(commands.stand_all, 1)
