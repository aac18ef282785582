import logging
import socket
import threading
import time
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils.http import http_date
from standardwebhooks import Webhook, WebhookVerificationError

from accounts.integrations.services import webhook_http, webhooks
from accounts.integrations.services.webhooks import RETRY_DELAYS, Sender, send_again
from accounts.models import App, AppEvent
from blackjack_api.core.db.sql import read_clock
from tests.support.admin_pages import last_logged, words
from tests.support.forms import submit
from tests.support.jobs import tidy_up
from tests.support.receiver import Receiver
from tests.support.servers import eventually
from tests.tables.players.test_admin_apps import page_of


@pytest.fixture
def receiver(app, deal_alone, monkeypatch):
    """One event waits for it."""
    monkeypatch.setattr(webhooks, "REST_SECONDS", 0)
    with Receiver() as receiver:
        App.objects.update(webhook_url=receiver.url)
        deal_alone(app.acting_for("one"))
        yield receiver


def send_all(sender):
    eventually(lambda: not sender.step())
    return AppEvent.objects.get()


def make_due():
    AppEvent.objects.update(due_at=F("due_at") - 86_400_000)


def test_the_feeds_events_are_posted_signed_and_once(app, receiver):
    sender = Sender()
    assert (send_all(sender).due_at, send_all(sender).failure, len(receiver.posts)) == (None, "", 1)
    assert receiver.events(App.objects.get().webhook_secret) == app.get("/app/events")["results"]


def test_retries_grow_for_a_day_and_a_failed_event_can_be_sent_again(receiver):
    receiver.status, sender, pauses = 500, Sender(), []
    while (event := send_all(sender)).due_at:
        pauses.append(RETRY_DELAYS[len(pauses)])
        assert 0 < event.due_at - read_clock() <= 1200 * pauses[-1]
        make_due()
    assert pauses == sorted(set(pauses))
    assert (sum(pauses) >= 86_400, 1.2 * sum(pauses[:3]) < 30) == (True, True)
    assert (event.failure, len(receiver.posts)) == ("The answer was 500.", len(pauses) + 1)
    assert send_again(AppEvent.objects.all()) == 1
    event = send_all(sender)  # the count goes on, and the pauses start afresh
    assert event.attempts == len(pauses) + 2
    assert event.due_at - read_clock() <= 1200 * RETRY_DELAYS[0]
    receiver.status = 204
    make_due()
    event = send_all(sender)
    assert (event.failure, event.acknowledged, event.attempts) == ("", True, len(pauses) + 2)


@pytest.mark.parametrize(("status", "failure"), [(307, "The answer was 307."), (None, "No answer within 0.5 seconds.")])
def test_a_redirect_is_not_followed_and_a_wait_has_an_end(receiver, status, failure, monkeypatch):
    monkeypatch.setattr(webhook_http, "RESPONSE_SECONDS", 10 if status else 0.5)
    receiver.status = status
    assert send_all(Sender()).failure == failure
    assert "/elsewhere" not in [path for path, *_ in receiver.posts]


def test_what_a_dead_sender_held_is_sent_by_another_once_its_lease_ends(receiver):
    receiver.status = None
    assert Sender().step() == 1
    eventually(lambda: receiver.posts)
    receiver.status, successor = 204, Sender()
    assert successor.step() == 0
    make_due()
    assert (send_all(successor).due_at, len(receiver.accepted())) == (None, 1)


def test_a_disabled_apps_webhooks_wait(receiver):
    App.objects.update(is_active=False)
    assert Sender().step() == 0
    App.objects.update(is_active=True)
    send_all(Sender())
    assert receiver.accepted()


def drain(sender=None):
    sender = sender or Sender()
    eventually(lambda: not sender.step())


def add_events(count, app="Bot"):
    first = AppEvent.objects.earliest("pk")
    app = App.objects.get(name=app)
    AppEvent.objects.bulk_create(AppEvent(app=app, at=first.at, type=first.type, data=first.data) for _ in range(count))


def test_two_apps_never_share_a_webhook_id(rival, receiver):
    add_events(1, "Rival")
    drain()
    ids = {headers["webhook-id"] for headers, _ in receiver.accepted()}
    assert ids == {f"{app.pk}-1" for app in App.objects.all()}


def test_events_that_failed_together_come_back_apart(receiver):
    receiver.status = 500
    add_events(9)
    AppEvent.objects.update(attempts=7)
    started = read_clock()
    drain()
    pauses = [(due_at - started) / 1000 for due_at in AppEvent.objects.values_list("due_at", flat=True)]
    assert 3600 <= min(pauses) < max(pauses) - 60 < 3600 * 1.2


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("120", 120),
        ("0120", 120),
        ("9" * 5000, 86_400),
        *((each, 0) for each in ("", "-5", "soon", "nan", "²", http_date(1))),
    ],
    ids=lambda value: str(value)[:10],
)
def test_retry_after_is_read_within_bounds(value, seconds):
    assert webhook_http.parse_retry_after(value) == seconds


@pytest.mark.parametrize(
    ("status", "retry_after", "event_waits", "app_waits"),
    [
        (429, "600", 600, 600),
        (503, "a date", 599, 599),
        (500, "600", 600, 0),
        (503, None, 2, 0),
        *((status, None, 2, 50) for status in (429, 502, 504)),
    ],
)
def test_a_receiver_gets_the_time_it_asks_for(receiver, status, retry_after, event_waits, app_waits, monkeypatch):
    monkeypatch.setattr(webhooks, "THROTTLE_SECONDS", 50)
    started, receiver.status = read_clock(), status
    receiver.retry_after = http_date(time.time() + 600) if retry_after == "a date" else retry_after
    assert send_all(Sender()).due_at >= started + 1000 * event_waits
    paused_until = App.objects.get().webhook_paused_until
    assert (max(paused_until - started, 0) / 1000) == pytest.approx(app_waits + 5 * bool(app_waits), abs=5)
    receiver.status = 204
    add_events(1)
    drain()  # by another sender
    assert bool(receiver.accepted()) == (not app_waits)
    App.objects.update(webhook_paused_until=read_clock() - 1)
    make_due()
    drain()
    assert len(receiver.accepted()) == 2


@pytest.mark.parametrize("way_on", ["resume", "new address"])
def test_a_410_stops_the_apps_webhooks_until_the_operator_acts(app, receiver, operator, way_on, caplog):
    receiver.status = 410
    drain()
    receiver.status = 204
    add_events(1)
    make_due()
    assert (Sender().step(), len(receiver.posts), caplog.text.count("are stopped")) == (0, 1, 1)
    assert "stopped by a 410" in words(operator.get("/admin/accounts/app/"))
    for page in (page_of(app), "/admin/accounts/appevent/"):
        assert "the receiver answered 410 Gone" in words(operator.get(page))
    if way_on == "resume":
        submit(operator, page_of(app, "resume-webhooks"), reason="Repaired")
        assert last_logged()[2] == "Resumed the webhooks. Reason: Repaired"
    else:
        submit(operator, page_of(app), webhook_url=f"{receiver.url}/new")
    drain()
    assert (len(receiver.accepted()), "410 Gone" in words(operator.get(page_of(app)))) == (2, False)


def test_a_late_410_from_the_old_address_stops_nothing(receiver):
    receiver.status, sender = 410, Sender()
    sender.step()
    App.objects.update(webhook_url=f"{receiver.url}/new")
    assert (send_all(sender).failure, App.objects.get().webhook_stopped_at) == ("The answer was 410.", None)


def test_both_secrets_sign_for_a_day_after_a_replacement(app, receiver, operator):
    old = App.objects.get().webhook_secret
    submit(operator, page_of(app, "replace-secret"), reason="Leaked")
    new = App.objects.get().webhook_secret
    drain()
    assert (receiver.events(old), old == new) == (app.get("/app/events")["results"], False)
    App.objects.update(old_webhook_secret_until=F("old_webhook_secret_until") - 86_400_001)
    add_events(1)
    drain()
    assert len(receiver.events(new)) == 2
    headers, body = receiver.accepted()[-1]
    with pytest.raises(WebhookVerificationError):
        Webhook(old).verify(body, headers)


def test_one_apps_slow_name_delays_no_other(rival, receiver, monkeypatch):
    lookups, may_answer, resolve = [], threading.Event(), socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        if "slow.invalid" in str(host):
            lookups.append(host)
            may_answer.wait()
        return resolve("127.0.0.1" if ".invalid" in str(host) else host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    for name, host in (("Bot", "slow.invalid"), ("Rival", "quick.invalid")):
        App.objects.filter(name=name).update(webhook_url=receiver.url.replace("127.0.0.1", host))
    add_events(webhooks.MAX_IN_FLIGHT - 1)
    sender = Sender()
    try:
        assert sender.step() == webhooks.MAX_IN_FLIGHT
        add_events(1, "Rival")
        sender.step()
        eventually(receiver.accepted, 10)
        assert (len(receiver.accepted()), len(lookups)) == (1, 1)
    finally:
        may_answer.set()
    drain(sender)
    assert len(receiver.accepted()) == webhooks.MAX_IN_FLIGHT + 1


def test_failures_are_logged_once_a_minute_and_without_secrets(receiver, caplog, monkeypatch):
    App.objects.update(webhook_url=receiver.url.replace("//", "//bot:hunter2@") + "?token=hunter3")
    receiver.status, sender = 500, Sender()
    drain(sender)
    add_events(40)
    drain(sender)

    def lines():
        return [each.fields for each in caplog.records if each.levelno >= logging.WARNING]

    assert lines() == [{"app": App.objects.get().pk, "failures": {"The answer was 500.": 1}}]
    monkeypatch.setattr(webhooks, "LOG_SECONDS", 0)
    sender.step()
    assert sum(each["failures"]["The answer was 500."] for each in lines()) == len(receiver.posts)
    assert (len(lines()), "hunter" in caplog.text) == (2, False)


def test_undelivered_webhooks_outlast_the_feed_until_delivered_or_dismissed(app, receiver, operator, settings):
    def kept():
        tidy_up()
        return list(AppEvent.objects.order_by("number").values_list("number", flat=True))

    add_events(4)
    drain()
    AppEvent.objects.filter(number__in=[1, 4]).update(failure="Given up")
    AppEvent.objects.filter(number=2).update(due_at=1)
    settings.EVENTS_KEPT_FOR = timedelta(seconds=-5)
    assert (kept(), app.get("/app/events")) == ([1, 2, 4], {"results": [], "last": 5})
    receiver.posts.clear()
    send_again(AppEvent.objects.filter(number=1))
    drain()
    assert ([each["id"] for each in receiver.events(App.objects.get().webhook_secret)], kept()) == ([1, 2], [4])
    submit(operator, page_of(app, "dismiss-webhooks"), reason="Too old")
    assert kept() == []


def test_an_own_currencys_event_is_pruned_once_a_webhook_has_taken_it(app, receiver, settings):
    App.objects.update(currency="own")
    settings.EVENTS_KEPT_FOR, receiver.status = timedelta(seconds=-5), 500
    send_all(Sender())
    tidy_up()
    assert len(app.get("/app/events")["results"]) == 1
    receiver.status = 204
    make_due()
    send_all(Sender())
    tidy_up()
    assert not AppEvent.objects.exists()
