import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.integrations.services.feed import old_events
from accounts.models import App, AppEvent, Feed
from blackjack_api.core.db.sql import ON_POSTGRES
from tables.play.services.deadlines import Deadlines
from tables.play.services.reseeding import reseed_tables
from tests.blackjack_api.core.test_schema import validate
from tests.support.callers import sit_and_bet
from tests.support.jobs import tidy_up
from tests.support.stored import let_pass, real_table, table_id


def test_a_round_as_the_app_hears_of_it(app, rival, player, deal_alone, sound_books):
    table = real_table(app, "KS 5D AC QH 6D 7H", insurance=True, face_down=True)
    one, two = app.acting_for("one"), app.acting_for("two")
    sit_and_bet(table, one, two)
    for user in (one, two):
        user.post(f"{table}/insurance", take=False)
    one.post(f"{table}/stand")
    one.post(f"{table}/leave")
    let_pass(table, 600)
    Deadlines().sweep()
    deal_alone(player)
    sit_and_bet(one.open_table("AS 9C KH 9D"), one)
    page = app.get("/app/events")
    validate(app.get("/schema"), "FeedPage", page)
    assert [(each["id"], each["type"], each["data"].get("external_id")) for each in page["results"]] == [
        (1, "turn.started", "one"),
        (2, "turn.started", "two"),
        (3, "turn.started", "one"),
        (4, "turn.started", "two"),
        (5, "turn.timed_out", "two"),
        (6, "round.settled", None),
        (7, "player.unseated", "one"),
    ]
    settled = page["results"][5]["data"]
    assert (settled["table"], settled["round"], page["last"]) == (table_id(table), 1, 7)
    assert [(each["external_id"], each["net"]) for each in settled["results"]] == [("one", "10.00"), ("two", "-10.00")]
    assert re.findall(r"'([A2-9TJQK][SHDC])'", str(page["results"][:5])) == ["AC"] * 4  # no card that lay face down
    assert [each["data"]["phase"] for each in page["results"][:5]] == ["insurance"] * 2 + ["playing"] * 3
    first = settled["results"][0]
    assert (settled["dealer_cards"], first["hands"][0]["cards"], first["insurance_net"]) == (
        ["AC", "7H"],
        ["KS", "QH"],
        None,
    )
    assert rival.get("/app/events") == {"results": [], "last": 0}


def test_an_event_that_commits_late_is_not_missed(app, deal_alone):
    for _ in range(2):
        deal_alone(app.acting_for("one"))
    late = AppEvent.objects.earliest("pk")
    AppEvent.objects.filter(pk=late.pk).delete()
    first = app.get("/app/events")
    late.save()
    second = app.get(f"/app/events?after={first['last']}")
    assert [each["data"]["round"] for each in first["results"] + second["results"]] == [2, 1]
    assert app.get(f"/app/events?after={second['last']}") == {"results": [], "last": 2}
    assert app.get("/app/events?limit=1") == first


def test_a_refused_move_leaves_no_event(app, deal_alone):
    deal_alone(user := app.acting_for("one"), "KS 9C QH 9D")
    user.refused("illegal_move", "/tables/@me/surrender")
    assert AppEvent.objects.count() == 1


def test_a_cursor_older_than_what_is_kept_gets_a_clear_error(app, deal_alone, settings):
    for _ in range(2):
        deal_alone(app.acting_for("one"))
    settings.EVENTS_KEPT_FOR = timedelta(seconds=-5)
    tidy_up()
    deal_alone(app.acting_for("one"))
    assert "no longer kept" in app.refused("invalid", "/app/events?after=1", method="GET")["errors"]["after"][0]
    app.refused("invalid", "/app/events?after=4", method="GET")
    assert [each["id"] for each in app.get("/app/events")["results"]] == [3]
    assert app.get("/app/events?after=2") == app.get("/app/events")


def test_after_a_restore_a_reader_who_was_ahead_of_the_backup_goes_on(app, deal_alone):
    deal_alone(app.acting_for("one"), "KS 9C QH 9D")
    reseed_tables()
    (voided,) = app.get("/app/events?after=5000")["results"]
    assert (voided["type"], voided["data"]["void"]) == ("round.settled", True)


def test_pruning_does_not_read_the_undelivered_events_that_it_keeps(app):
    app = App.objects.get()
    Feed.objects.create(app=app, last=3000, pruned_through=3000)
    AppEvent.objects.bulk_create(AppEvent(app=app, number=n + 1, at=0, data={}, failure="No") for n in range(3000))
    with CaptureQueriesContext(connection) as captured:
        assert list(old_events(1, 300)) == []
    search = captured[-1]["sql"]
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE accounts_appevent")
        cursor.execute(f"EXPLAIN {'' if ON_POSTGRES else 'QUERY PLAN'} {search}")
        assert "feed_prunable" in str(cursor.fetchall())
