import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.integrations.services import webhooks
from accounts.models import UNDELIVERED, App, AppEvent
from blackjack_api.core.db.sql import ON_POSTGRES
from tests.support.admin_pages import last_logged, words
from tests.support.forms import form_values, submit
from tests.support.operators import employ

FAILED = "/admin/accounts/appevent/"


@pytest.fixture
def events(app, rival):
    """Delivered, retrying, twice given up; and the rival's, given up."""
    App.objects.filter(name="Bot").update(webhook_url="http://hooks.example/")
    mine, theirs = App.objects.order_by("name")
    rows = [
        (mine, "", None),
        (mine, "<b>Refused</b>", 1000),
        (mine, "No", None),
        (mine, "No", None),
        (theirs, "No", None),
    ]
    return [
        AppEvent.objects.create(app=owner, number=number, at=0, data={}, failure=failure, due_at=due_at, attempts=3)
        for number, (owner, failure, due_at) in enumerate(rows, 1)
    ]


def sent_again():
    return set(
        AppEvent.objects.filter(attempts=3, earlier_attempts=3, due_at__gt=1000).values_list("number", flat=True)
    )


def test_failures_are_listed_as_text_and_sent_again(operator, events, monkeypatch):
    monkeypatch.setattr(webhooks, "_BATCH_SIZE", 2)
    page = operator.get(FAILED, {"state": "retrying"})
    assert "&lt;b&gt;Refused&lt;/b&gt; Next try at 1 Jan 1970, 00:00:01 UTC" in words(page)
    assert page.context["cl"].result_count == 1
    submit(operator, FAILED, action="send_again", index=0, _selected_action=[events[0].pk, events[2].pk])
    assert sent_again() == {3}
    of_app = f"{FAILED}?app={events[0].app_id}"
    submit(operator, of_app, action="send_again", index=0, select_across=1, _selected_action=events[1].pk)
    assert sent_again() == {2, 3, 4}
    assert last_logged() == ("boss", str(events[0].app_id), "Ordered 3 events to be sent again.")
    submit(operator, FAILED, action="send_again", index=0, _selected_action=events[4].pk)
    assert "Rival: 1 event must wait, because the app has no webhook address." in operator.get(FAILED).text


def test_a_reader_cannot_send(events, other):
    auditor = employ(other, group="Auditor")
    submit(auditor, FAILED, action="send_again", index=0, _selected_action=events[2].pk)
    assert sent_again() == set()


def test_no_page_reads_delivered_events(operator, events):
    app = events[0].app_id
    AppEvent.objects.bulk_create(AppEvent(app_id=app, number=number, at=0, data={}) for number in range(10, 3000))
    with connection.cursor() as cursor:
        if ON_POSTGRES:
            cursor.execute("ANALYZE accounts_appevent")
        with CaptureQueriesContext(connection) as captured:
            for query in ("", f"?app={app}", "?state=given-up", f"?app={app}&state=retrying"):
                operator.get(FAILED + query)
        reads = [each["sql"] for each in captured if 'FROM "accounts_appevent"' in each["sql"]]
        assert reads
        for query in reads:
            cursor.execute(f"EXPLAIN {'' if ON_POSTGRES else 'QUERY PLAN'} {query}")
            plan = str(cursor.fetchall())
            assert "webhooks_failing" in plan or "webhooks_due" in plan, (query, plan)


def undelivered():
    return set(AppEvent.objects.filter(UNDELIVERED).values_list("number", flat=True))


def test_chosen_failures_are_dismissed_but_not_by_a_reader(operator, events, other):
    choice = {"action": "dismiss", "index": 0, "_selected_action": [events[1].pk, events[4].pk]}
    submit(employ(other, group="Auditor"), FAILED, **choice)
    assert undelivered() == {2, 3, 4, 5}
    submit(operator, FAILED, **choice)
    assert (undelivered(), last_logged()[2]) == ({3, 4}, "Dismissed 1 undelivered webhook.")


def test_all_of_an_apps_are_dismissed_except_those_that_came_after_the_form(operator, events, monkeypatch):
    monkeypatch.setattr(webhooks, "_BATCH_SIZE", 2)
    app = events[0].app
    AppEvent.objects.create(app=app, number=6, at=0, data={}, due_at=1000)  # never tried, so not among the failures
    assert "Undelivered webhooks</dt><dd>4<" in operator.get(f"/admin/accounts/app/{app.pk}/change/").text
    address = f"/admin/accounts/app/{app.pk}/dismiss-webhooks/"
    form = form_values(operator.get(address))
    AppEvent.objects.create(app=app, number=7, at=0, data={}, due_at=1000)
    operator.post(address, form | {"reason": "Gone"})
    assert (undelivered(), last_logged()[2]) == ({5, 7}, "Dismissed 4 undelivered webhooks. Reason: Gone")
