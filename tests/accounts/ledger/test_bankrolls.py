"""Money from outside the game: the grant, refills and adjustments."""

from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from accounts.models import Player, Policy
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table

ADJUST = "/players/FIRST/adjustments"


@pytest.mark.parametrize(("cents", "bankroll", "lines"), [(0, "0.00", 0), (12_34, "12.34", 1)])
def test_the_starting_bankroll_is_the_operators(visitor, cents, bankroll, lines):
    Policy(starting_bankroll=cents).save()
    newcomer = visitor.register()
    assert (newcomer.get("/me")["bankroll"], len(newcomer.all_of("/me/ledger"))) == (bankroll, lines)


def test_registration_can_be_closed(visitor):
    Policy(open_registration=False).save()
    assert "closed" in visitor.refused("forbidden", "/players", {"username": "late"})["detail"]
    assert Player.objects.create_superuser("operator").bankroll.balance == 1000_00


def test_an_adjustment_is_made_once_and_logged(staff, player):
    body = {"amount": "-0.25", "reason": "Paid twice"}
    first, again = (staff.send("POST", ADJUST, body, {"Idempotency-Key": "k"}) for _ in range(2))
    assert (first.status_code, again.status_code, again.headers["Idempotent-Replayed"]) == (201, 201, "true")
    assert first.json()["bankroll"] == player.get("/me")["bankroll"] == "999.75"
    entry = LogEntry.objects.get()
    assert (entry.user.username, entry.change_message) == (
        "boss",
        "Debited 0.25: bankroll from 1000.00 to 999.75. Reason: Paid twice",
    )


def test_an_adjustment_needs_funds_a_reason_a_player_and_the_permission(staff, player, other):
    body = {"amount": 1, "reason": "A gift"}
    assert "1000.00" in staff.refused("insufficient_funds", ADJUST, body | {"amount": "-1000.01"})["detail"]
    staff.refused("invalid", ADJUST, body | {"reason": " "})
    for name in ("nobody", "%3Cb%3E"):
        staff.refused("not_found", f"/players/{name}/adjustments", body)
    Player.objects.update(is_staff=True)
    other.refused("forbidden", ADJUST, body)
    assert not LogEntry.objects.exists()
    Player.objects.get(username=other.name).user_permissions.add(Permission.objects.get(codename="adjust_bankroll"))
    assert other.post(ADJUST, **body)["bankroll"] == "1001.00"


def test_a_refill_counts_chips_in_play(staff, player):
    staff.post(ADJUST, amount=-990, reason="Down to the threshold")
    sit_and_bet(real_table(staff, "KD 9S QD 9H"), player, buy_in=8, amount=5)
    assert "You have 10.00" in player.refused("limit_reached", "/me/refill")["detail"]
    staff.post(ADJUST, amount="-0.01", reason="And below it")
    first, again = (player.send("POST", "/me/refill", None, {"Idempotency-Key": "k"}).json() for _ in range(2))
    assert (first["amount"], first["bankroll"], first["in_play"]) == ("90.01", "92.00", "8.00")
    assert again == first


def test_there_is_one_refill_in_a_utc_day_unless_it_is_off(staff, player, monkeypatch):
    now = datetime(2030, 1, 1, 23, 59, 59, tzinfo=UTC)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    Policy(refill_below=2000_00, refill_to=3000_00).save()
    assert player.post("/me/refill")["bankroll"] == "3000.00"
    staff.post(ADJUST, amount=-3000, reason="Broke again")
    assert "today" in player.refused("limit_reached", "/me/refill")["detail"]
    now += timedelta(seconds=1)
    Policy.objects.update(refill_enabled=False)
    assert "off" in player.refused("forbidden", "/me/refill")["detail"]
    Policy.objects.update(refill_enabled=True)
    assert player.post("/me/refill")["amount"] == "3000.00"
