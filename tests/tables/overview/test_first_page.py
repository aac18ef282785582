"""The admin's first page: who plays, today's figures, and what needs attention."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import App, AppEvent, Player
from blackjack_api.core.last_backup import record_backup
from blackjack_api.core.models import AuditVerdict, JobRun
from blackjack_api.core.scheduler import scheduled_jobs
from blackjack_api.values.times import to_milliseconds
from tables.models import DAY, QUARTER_HOUR, Hand, PeriodStatistics, Seat, Table
from tables.overview.services import playing, slow_results
from tests.support.admin_pages import words
from tests.support.callers import sit_and_bet
from tests.support.operators import employ
from tests.support.stored import real_table, stack_cards

PARTS = "/admin/overview/"
WIN = "KD 9S QD 9H"


@pytest.fixture(autouse=True)
def nothing_is_slow(monkeypatch):
    monkeypatch.setattr(slow_results, "SLOW_SECONDS", 1000)
    monkeypatch.setattr(slow_results, "_kept", {})


def win_alone(player):
    stack_cards(player.patch("/tables/@me", like="test")["id"], WIN)
    player.post("/tables/@me/bet", amount=10)
    player.post("/tables/@me/stand")


def test_it_shows_who_plays_at_every_kind_of_table_and_not_who_has_stopped(operator, staff, visitor):
    table = real_table(staff, WIN, seats=1)
    seated, crowd, host, alone, learner, gone = (visitor.register(f"p{number}") for number in range(6))
    sit_and_bet(table, gone)
    gone.post(f"{table}/stand")
    gone.post(f"{table}/leave")
    seated.post(f"{table}/join")
    crowd.post(f"{table}/join", overflow=True)
    host.post(f"/tables/{host.post('/tables', name='<b>Den', private=True, like='test')['id']}/join")
    win_alone(alone)
    sit_and_bet(learner.open_table(WIN), learner)
    page = words(operator.get("/admin/"))
    for shown in ("5 players at 5 tables", "listed p0", "copy p1", "&lt;b&gt;Den Blackjack, private p2", "own p3"):
        assert shown in page
    assert "practice p4" in page
    assert "Log entries" in page
    Hand.objects.update(dealt_at=timezone.now() - timedelta(minutes=6))
    assert "4 players at 4 tables" in words(operator.get(PARTS))


def test_its_queries_and_rows_do_not_grow_with_the_tables(operator, staff, player, monkeypatch):
    monkeypatch.setattr(playing, "MAX_TABLES_READ", 40)
    real_table(staff)
    win_alone(staff)
    model, owner = Table.objects.values().get(pk="test"), Player.objects.get(username=player.name)

    def queries_with(ids):
        busy = model | {"listed": False, "private": True, "wake_at": timezone.now()}
        tables = Table.objects.bulk_create(Table(**busy | {"id": f"t{number}"}) for number in ids)
        Seat.objects.bulk_create(Seat(table=each, number=1, player=owner, stake=0, bet=0) for each in tables)
        with CaptureQueriesContext(connection) as queries:
            page = operator.get(PARTS)
        return page, len(queries)

    (_, few), (page, many) = queries_with(range(2)), queries_with(range(2, 200))
    assert few == many
    assert "At least 2 players at 41 tables" in words(page)
    assert page.text.count("/live/") == playing.MAX_TABLES_SHOWN


@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "America/Los_Angeles"])
def test_today_starts_at_the_operators_midnight(operator, staff, player, zone):
    real_table(staff)
    win_alone(player)
    operator.cookies["browser_zone"] = zone
    today = timezone.localdate(timezone=ZoneInfo(zone))
    midnight = to_milliseconds(datetime.combine(today, time.min, ZoneInfo(zone)).astimezone(UTC))

    def page_if_dealt_at(instant):
        for span in (DAY, QUARTER_HOUR):
            PeriodStatistics.objects.filter(span=span).update(start=instant - instant % span)
        return words(operator.get(PARTS)).replace(" ", "")

    assert "Hands1Wagered10.00Houseresult-10.00" in (page := page_if_dealt_at(midnight))
    assert f"Time({zone})" in page
    assert "Hands0Wagered0.00Houseresult0.00" in page_if_dealt_at(midnight - QUARTER_HOUR)
    assert "Hands0" in page_if_dealt_at(midnight + DAY + 4 * QUARTER_HOUR)


def test_each_trouble_is_shown_only_to_those_who_may_see_it(operator, visitor, app):
    now = timezone.now()
    assert "The clock is not running" in (page := operator.get(PARTS).text)
    assert "No backup has been recorded" in page
    JobRun.objects.bulk_create(JobRun(job.name, now) for job in scheduled_jobs())
    record_backup()
    AuditVerdict.objects.create(started_at=now, faults=[])
    assert "Needs attention Nothing does." in words(operator.get(PARTS))

    AuditVerdict.objects.update(started_at=now - timedelta(days=3))
    assert "The daily audit has not finished since" in operator.get(PARTS).text

    JobRun.objects.filter(name__in=["old_events", "backup"]).update(succeeded_at=now - timedelta(days=3))
    AuditVerdict.objects.update(faults=["Uneven"])
    AppEvent.objects.create(app=App.objects.get(), number=1, at=0, type="x", data={}, failure="Refused")
    needs = {
        "view_table": ["“old events” has not succeeded since", "Playing now"],
        "view_daytally": ["found 1 fault.", "House result"],
        "view_app": ["1 webhook to Bot has failed."],
        "view_policy": ["The last backup is old"],
        "view_bet": [],
    }
    for permission, own in needs.items():
        page = words(employ(visitor.register(), permissions=[permission]).get("/admin/"))
        assert [text for texts in needs.values() for text in texts if text in page] == own


def test_a_large_win_from_players_needs_attention(operator, staff, player, other, visitor):
    real_table(staff, variant="pontoon")
    now, (winner, loser) = timezone.now(), (Player.objects.get(username=each.name) for each in (player, other))
    hand = {"table_id": "test", "round": 1, "index": 0, "practice": False, "dealt_at": now, "bet": 1, "outcome": "win"}
    Hand.objects.create(seat=0, kind="dealing", player=loser, **hand)
    Hand.objects.create(seat=1, kind="hand", player=winner, net=499_99, **hand)
    start = to_milliseconds(now) // DAY * DAY
    PeriodStatistics.objects.create(player=winner, table_id="test", span=DAY, start=start, late=False)
    assert "from other players" not in operator.get(PARTS).text
    Hand.objects.filter(seat=1).update(net=500_00)
    assert "first has won 500.00 from other players" in employ(visitor.register(), group="Cashier").get(PARTS).text
    assert "from other players" not in employ(visitor.register(), permissions=["view_hand"]).get(PARTS).text


def test_only_a_slow_result_is_kept(monkeypatch):
    count = iter(range(9)).__next__
    assert [slow_results.kept_if_slow(count) for _ in range(2)] == [0, 1]
    monkeypatch.setattr(slow_results, "SLOW_SECONDS", -1)
    monkeypatch.setattr(slow_results, "KEPT_FOR_TIMES", 10**9)
    assert [slow_results.kept_if_slow(count) for _ in range(2)] == [2, 2]


@pytest.mark.parametrize("address", [PARTS, "/admin/search/?find=first", "/admin/zone/"])
def test_a_player_is_sent_to_sign_in(client, player, address):
    client.force_login(Player.objects.get())
    assert client.get(address)["Location"].startswith("/admin/login/")
