"""What the Bankroll page learns from the server: tables' names, the worth at a day's start, and the refill."""

from datetime import UTC, datetime, timedelta

from accounts.models import Policy
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table


def adjust(staff, player, amount):
    staff.post(f"/players/{player.name}/adjustments", amount=amount, reason="A test")


def test_the_refill_is_offered_exactly_when_it_would_be_paid(staff, player, monkeypatch):
    now = datetime(2030, 1, 1, 23, 59, 59, tzinfo=UTC)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    adjust(staff, player, -990)
    assert player.get("/me/refill") == {"amount": None, "below": "10.00", "next_at": None}
    adjust(staff, player, "-0.01")
    assert player.get("/me/refill")["amount"] == player.post("/me/refill")["amount"] == "90.01"
    adjust(staff, player, -100)
    assert player.get("/me/refill") == {"amount": None, "below": "10.00", "next_at": "2030-01-02T00:00:00.000Z"}
    assert player.refused("limit_reached", "/me/refill")["params"] == {"until": "2030-01-02T00:00:00.000Z"}
    now += timedelta(seconds=1)
    assert player.get("/me/refill") == {"amount": "100.00", "below": "10.00", "next_at": None}
    Policy(refill_enabled=False).save()
    assert player.get("/me/refill") == {"amount": None, "below": None, "next_at": None}


def test_a_day_opens_before_its_refills_and_adjustments(staff, player, monkeypatch):
    adjust(staff, player, -995)
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    monkeypatch.setattr("django.utils.timezone.now", lambda: tomorrow)
    player.post("/me/refill")
    days = [(day["opening_worth"], day["worth"]) for day in player.all_of("/me/days?limit=1")]
    assert days == [("5.00", "100.00"), ("1000.00", "5.00")]


def test_hands_and_ledger_lines_name_their_table(staff, player):
    sit_and_bet(table := real_table(staff, "KD 9S QD 9H"), player)
    player.post(f"{table}/stand")
    staff.patch(table, name="Renamed")
    player.post("/tables/@me/bet", amount=1)
    assert player.all_of("/me/hands")[-1]["table_name"] == "Renamed"
    *own, shared, grant = player.all_of("/me/ledger")
    assert (shared["table_name"], grant["table_name"]) == ("Renamed", None)
    assert [line["from_bankroll"] for line in (own[0], shared, grant)] == [True, False, False]


def test_a_removed_guest_does_not_learn_a_private_tables_new_name(visitor, player):
    guest, opened = visitor.register(), player.post("/tables", name="Friday", private=True)
    table = f"/tables/{opened['id']}"
    guest.post(f"{table}/join?invite={opened['invite']}")
    assert guest.get("/me")["seats"][0]["table_name"] == "Friday"
    guest.post(f"{table}/leave")
    assert [guest.all_of(f"/me/{each}")[0]["table_name"] for each in ("visits", "ledger")] == ["Friday"] * 2
    guest.post(f"{table}/join")
    player.post(f"{table}/kick", player=guest.name)
    player.patch(table, name="Secret")
    assert [guest.all_of(f"/me/{each}")[0]["table_name"] for each in ("visits", "ledger")] == [None] * 2
