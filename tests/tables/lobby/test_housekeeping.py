from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import F
from django.utils import timezone

from accounts.models import Transfer
from blackjack_api.core.idempotency import digest_of
from blackjack_api.core.models import IdempotencyRecord, RateCounter
from blackjack_api.core.rate_limits import current_minute
from tables.models import Event, Table
from tests.support.callers import sit_and_bet
from tests.support.jobs import shrink_batches, tidy_up
from tests.support.stored import real_table

WEEK = 7 * 24 * 3600 * 1000


def test_old_events_go_from_the_start_but_not_those_of_an_open_round(staff, player):
    table = real_table(staff, "KD 9S QD 9H " * 2)
    sit_and_bet(table, player)
    settled = player.post(f"{table}/stand")["version"]
    player.post(f"{table}/bet", amount=1)
    transfers = Transfer.objects.count()
    Event.objects.exclude(number=5).update(at=F("at") - WEEK - 1000)
    Table.objects.update(events_since=F("events_since") - WEEK - 1000)
    tidy_up()
    assert Event.objects.earliest("number").number == 5
    Event.objects.update(at=F("at") - 2 * WEEK)
    Table.objects.update(events_since=F("events_since") - 2 * WEEK)
    assert (tidy_up(), tidy_up()) == (True, False)
    assert Event.objects.earliest("number").number == settled + 1
    player.post(f"{table}/stand")
    assert [record["events"][0]["type"] for record in player.all_of(f"{table}/rounds")] == ["bet", "bet"]
    assert Transfer.objects.count() == transfers + 1


def test_a_key_is_kept_for_a_day(player):
    for key, age in (("old", timedelta(hours=24, seconds=1)), ("new", timedelta(hours=23))):
        player.send("POST", "/tables", {"name": "T", "practice": True}, {"Idempotency-Key": key})
        IdempotencyRecord.objects.filter(key=digest_of(key)).update(created_at=F("created_at") - age)
    tidy_up()
    assert list(IdempotencyRecord.objects.values_list("key", flat=True)) == [digest_of("new")]


def test_expired_rows_go_in_batches_and_the_others_stay(db, monkeypatch):
    shrink_batches(monkeypatch)
    for number, days in enumerate((-2, 1, -3, -4)):
        at = timezone.now() + timedelta(days=days)
        RateCounter.objects.create(key=number, minute=current_minute() + days, used=1)
        Session.objects.create(session_key=number, expire_date=at)
        IdempotencyRecord.objects.create(player_id=1, key=number, status=200, created_at=at)
    left = []
    while tidy_up():
        left.append(tuple(model.objects.count() for model in (RateCounter, Session, IdempotencyRecord)))
    assert left == [(2, 2, 4), (1, 1, 4), (1, 1, 2), (1, 1, 1)]
    assert RateCounter.objects.get().key == Session.objects.get().pk == IdempotencyRecord.objects.get().key == "1"
