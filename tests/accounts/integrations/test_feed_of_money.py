from datetime import timedelta

import pytest
from django.db.models import F

from accounts.integrations.services import feed, webhooks
from accounts.models import App, AppEvent, Feed
from tables.play.services.reseeding import reseed_tables
from tables.play.store import wakeups
from tests.blackjack_api.core.test_schema import validate
from tests.support.jobs import tidy_up
from tests.support.stored import stack_cards

BACKUP_AT = "2026-05-01T12:00:00.000Z"


def pay(app, key, cards="AS 9C KH 9D"):
    user = app.acting_for("ann")
    stack_cards(f"/tables/{user.get('/tables/@me')['id']}", cards)
    assert user.send("POST", "/tables/@me/bet", {"amount": 2, "pay": 2}, {"Idempotency-Key": key}).status_code == 200


def kept_after_pruning():
    tidy_up()
    return list(AppEvent.objects.order_by("number").values_list("number", flat=True))


@pytest.fixture
def own(app):
    app.patch("/app", currency="own")
    return app


def test_every_change_of_a_bankroll_outside_play_is_told(app, staff):
    name = app.ok("PUT", "/app/players/ann", {"display_name": "Zoë"})["username"]
    app.post("/app/transfers", **{"from": "ann", "to": 7, "amount": 995, "reason": "A gift"})
    app.acting_for("ann").post("/me/refill")
    staff.post(f"/players/{name}/adjustments", amount=-1, reason="A fine")
    for _ in range(2):
        app.post("/app/players/ann/adjustments", to=0, reason="Sync")
    page = app.get("/app/events")
    validate(app.get("/schema"), "FeedPage", page)
    assert {each["type"] for each in page["results"]} == {"bankroll.changed"}
    assert [
        [each["data"][key] for key in ("external_id", "kind", "amount", "bankroll")] for each in page["results"]
    ] == [
        ["ann", "grant", "1000.00", "1000.00"],
        ["7", "grant", "1000.00", "1000.00"],
        ["ann", "transfer", "-995.00", "5.00"],
        ["7", "transfer", "995.00", "1995.00"],
        ["ann", "refill", "95.00", "100.00"],
        ["ann", "adjustment", "-1.00", "99.00"],
        ["ann", "adjustment", "-99.00", "0.00"],
    ]
    assert page["results"][0]["data"]["display_name"] == "Zoë"


def test_a_change_of_a_bankroll_wakes_long_polls_after_its_commit(app, monkeypatch, django_capture_on_commit_callbacks):
    woken = []
    monkeypatch.setattr(wakeups, "local_listeners", [woken.append])
    with django_capture_on_commit_callbacks(execute=True):
        app.ok("PUT", "/app/players/ann")
        assert woken == []
    assert woken == [f"app:{App.objects.get().pk}"]


def test_latest_skips_all_that_has_happened_and_never_waits(app):
    assert app.get("/app/events?after=latest") == {"results": [], "last": 0}
    AppEvent.objects.bulk_create(AppEvent(app=App.objects.get(), at=0, data={}) for _ in range(501))
    response = app.send("GET", "/app/events?after=latest&wait=5")
    assert (response.json(), hasattr(response, "waiting")) == ({"results": [], "last": 501}, False)


def test_a_restore_is_told_before_its_voids_and_only_if_its_time_is_known(own, rival, sound_books):
    pay(own, "k1", "KS 9C QH 9D")
    reseed_tables(BACKUP_AT)
    events = own.get("/app/events?after=5000")["results"]
    assert [each["type"] for each in events] == ["restored", "round.settled", "payout"]
    reseed_tables()
    assert [each["data"] for each in rival.get("/app/events")["results"]] == [{"backup_at": BACKUP_AT}]


def test_an_own_currencys_events_stay_until_later_ones_are_asked_for(own, settings):
    settings.EVENTS_KEPT_FOR = timedelta(seconds=-5)
    pay(own, "k1")
    own.get("/app/events")
    own.get("/app/events?after=latest")
    own.refused("invalid", "/app/events?after=3", method="GET")
    assert kept_after_pruning() == [1, 2]
    own.get("/app/events?after=1")
    assert kept_after_pruning() == [2]


def test_a_dismissed_webhook_keeps_an_own_currencys_event(own, settings):
    settings.EVENTS_KEPT_FOR = timedelta(seconds=-5)
    pay(own, "k1")
    feed.number_all_events()
    AppEvent.objects.update(failure="No answer", attempts=13)
    assert webhooks.dismiss(AppEvent.objects.all()) == 2
    assert kept_after_pruning() == [1, 2]


def test_reading_is_recorded_only_for_an_own_currency_and_not_at_every_read(own, rival):
    pay(own, "k1")
    rival.ok("PUT", "/app/players/ann")

    def recorded():
        for caller in (own, rival):
            caller.get("/app/events?after=1")
        return list(Feed.objects.order_by("app").values_list("read_through", flat=True))

    assert recorded() == [0, 0]
    AppEvent.objects.update(at=F("at") - 61_000)
    assert recorded() == [1, 0]
