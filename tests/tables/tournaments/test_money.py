"""Fees, the limits that they obey, and the audit of pools."""

import pytest
from django.db import connection, transaction

from accounts.models import Policy
from tables.audit import run_audit
from tables.models import Seat
from tables.tournaments.services import ending
from tables.tournaments.services.progress import take_step
from tests.support.stored import real_table, table_id
from tests.support.tournaments import open_tournament, play_hand, run_job, soon, table_of


def worth(player):
    me = player.get("/me")
    return me["bankroll"], me["in_play"]


def test_a_fee_is_taken_once_and_comes_back_on_withdrawal(player, other, staff):
    path, key = open_tournament(staff, entry_fee=100), {"Idempotency-Key": "one"}
    assert [player.send("POST", f"{path}/enter", headers=key).status_code for _ in range(2)] == [200, 200]
    player.refused("already_seated", f"{path}/enter")
    other.post(f"{path}/enter")
    assert worth(player) == ("900.00", "100.00")
    assert player.post(f"{path}/withdraw")["pool"] == "100.00"
    player.refused("not_seated", f"{path}/withdraw")
    assert (worth(player), list(Seat.objects.values_list("number", flat=True))) == (("1000.00", "0.00"), [1])
    assert [(line["kind"], line["table_name"]) for line in player.all_of("/me/ledger")[:2]] == [
        ("cash_out", "Cup"),
        ("buy_in", "Cup"),
    ]


def test_a_fee_needs_the_bankroll_and_counts_against_a_refill(player, staff):
    player.refused("insufficient_funds", f"{open_tournament(staff, entry_fee=1001)}/enter")
    open_tournament(staff, player, entry_fee=1000)
    assert player.refused("limit_reached", "/me/refill")["reason"] == "refill_not_needed"


def test_fees_and_bets_share_a_loss_limit(player, staff):
    player.ok("PUT", "/me/limits", {"loss_per_day": 100})
    open_tournament(staff, player, entry_fee=95)
    assert player.refused("limit_reached", f"{open_tournament(staff, entry_fee=6)}/enter")["reason"] == "loss_limit"
    player.refused("limit_reached", "/tables/@me/bet", {"amount": 6})


def test_a_break_refuses_a_fee_and_lets_a_tournament_be_finished(player, other, staff):
    path = open_tournament(staff, player, other, entry_fee=5, players=2, hands=1)
    player.ok("PUT", "/me/limits", {"break_until": soon()})
    assert player.refused("limit_reached", f"{open_tournament(staff, entry_fee=1)}/enter")["reason"] == "on_a_break"
    play_hand(table_of(path, player), {player: 10, other: 10}, winners=[player])
    run_job()
    assert worth(player) == ("1005.00", "0.00")


def test_throwaway_accounts_cannot_hand_over_more_than_the_cap(player, visitor, staff):
    Policy.objects.create(most_won_from_players=150_00)
    one, two = visitor.register(), visitor.register()
    first = open_tournament(player, player, one, private=True, entry_fee=100, hands=1)
    invite = {"invite": player.get(first)["invite"]}
    assert two.refused("limit_reached", f"{first}/enter", invite)["reason"] == "prize_above_cap"
    second = open_tournament(player, player, private=True, entry_fee=100)
    invite = {"invite": player.get(second)["invite"]}
    two.refused("limit_reached", f"{second}/enter", invite)

    player.post(f"{first}/start")
    play_hand(table_of(first, player), {player: 10, one: 10}, winners=[player])
    run_job()
    two.refused("limit_reached", f"{second}/enter", invite)
    assert worth(two) == ("1000.00", "0.00")

    public = open_tournament(staff, player, two, entry_fee=100, players=2, hands=1)
    play_hand(table_of(public, player), {player: 10, two: 10}, winners=[player])
    run_job()
    assert player.refused("limit_reached", f"{real_table(staff, variant='pontoon')}/join")["reason"] == "daily_cap"


def test_the_cap_allows_for_withdrawals_that_would_raise_the_first_prize(player, visitor):
    Policy.objects.create(most_won_from_players=100_00)

    def among_three():
        entrants = visitor.register(), visitor.register()
        return open_tournament(player, *entrants, private=True, entry_fee=290, prizes=[34, 33, 33])

    player.post(f"{among_three()}/enter")
    assert player.refused("limit_reached", f"{among_three()}/enter")["reason"] == "prize_above_cap"


def test_cancelling_in_mid_hand_gives_every_fee_back(player, other, staff):
    path = open_tournament(staff, player, other, entry_fee=100, added=50, players=2)
    table = table_of(path, player)
    for each in sorted((player, other), key=lambda each: each.get(table)["you"]["seat"]):
        each.post(f"{table}/bet", amount=10)
    for _ in range(2):
        staff.ok("DELETE", path)
    assert (worth(player), player.get(table)["status"], player.all_of("/me/hands")) == (
        ("1000.00", "0.00"),
        "closed",
        [],
    )


def test_the_books_are_right_after_each_batch_of_prizes(visitor, staff, monkeypatch):
    monkeypatch.setattr(ending, "PAID_PER_STEP", 2)
    players = [visitor.register() for _ in range(4)]
    path = open_tournament(staff, *players, entry_fee=10, players=4, hands=1, prizes=[60, 40])
    play_hand(table_of(path, players[0]), dict(zip(players, (40, 30, 20, 10), strict=True)), winners=players)
    statuses = []
    while take_step(table_id(path)):
        assert run_audit() == []
        statuses.append(staff.get(path)["status"])
    assert statuses == ["running", "running", "running", "finished"]
    assert [worth(each)[0] for each in players] == ["1014.00", "1006.00", "990.00", "990.00"]
    staff.refused("table_closed", path, method="DELETE")


@pytest.mark.parametrize(
    ("damage", "found"),
    [
        ("UPDATE tables_tournament SET entrants = 3", "counts 3 entrants"),
        ("UPDATE tables_entrant SET prize = prize + 1", "gives prizes of 20.02"),
        ("UPDATE tables_entrant SET prize = 2000 - prize", "results with a net"),
        ("UPDATE tables_entrant SET rank = 1", "a rank that does not follow"),
        ("UPDATE tables_entrant SET settled = FALSE", "for an unsettled fee"),
        ("UPDATE tables_entrant SET chips = chips + 1", "has another stack"),
        ("UPDATE tables_hand SET net = 2 * net WHERE practice AND net > 0", "its hands make it 1020.00"),
    ],
)
def test_the_audit_finds(player, other, staff, damage, found):
    path = open_tournament(staff, player, other, entry_fee=10, players=2, hands=1)
    play_hand(table_of(path, player), {player: 10, other: 10}, winners=[player])
    run_job()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(damage)
        assert found in "\n".join(run_audit())
        transaction.set_rollback(True)
