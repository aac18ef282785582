import html
import re
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from accounts.models import App, Season
from blackjack_api.core.models import Service
from tests.support.admin_pages import last_logged, words
from tests.support.forms import form_values, submit
from tests.support.operators import employ

PAGE = "/admin/core/service/"
RULES = {"name": "House rules", "url": "https://example.com/rules"}
DEFAULTS = {
    "name": "Blackjack",
    "logo": None,
    "links": [],
    "notice": None,
    "maintenance": False,
    "season": None,
    "sign_in": [],
    "open_registration": True,
}


def shown(browser):
    page = browser.get(PAGE)
    links = re.search(r"<textarea[^>]*>\n(.*?)</textarea>", page.text, re.DOTALL)[1]
    return form_values(page) | {"links": html.unescape(links)}


def test_staff_change_only_what_they_name_and_a_real_change_is_logged(visitor, staff):
    assert visitor.get("/service") == DEFAULTS
    changes = {"name": "Club", "logo": "https://example.com/a.png", "links": [RULES]}
    staff.patch("/service", **changes, notice={"text": "Hello", "until": "31 Jan 2100 22:00+01:00"})
    for _ in range(2):
        staff.patch("/service", maintenance=True, reason="An upgrade")
    notice = {"text": "Hello", "until": "2100-01-31T21:00:00.000Z"}
    assert visitor.get("/service") == DEFAULTS | changes | {"notice": notice, "maintenance": True}
    assert last_logged() == ("boss", "1", "Changed maintenance from off to on. Reason: An upgrade")
    assert LogEntry.objects.count() == 2
    assert staff.patch("/service", name="Blackjack", logo=None, links=[], notice=None, maintenance=False) == DEFAULTS


def test_the_season_is_that_of_the_callers_world(visitor, app):
    Season.objects.create(name="Theirs", app=App.objects.get(), started_at=timezone.now())
    assert (visitor.get("/service")["season"], app.get("/service")["season"]["name"]) == (None, "Theirs")


def test_bad_input_names_its_field_and_changes_nothing(staff):
    urls = [
        "javascript:alert(1)",
        "javascript://example.com/%0Aalert(1)",
        "data:image/png;base64,AAAA",
        "//example.com",
        "https://",
        "https://example.com;script-src",
        "https://*",
        "https://a b.example.com",
        "https://example.com\\@example.org",
        "https://name:secret@example.com",
        "https://example.com:port",
        5,
    ]
    bodies = [
        *({"logo": url} for url in urls),
        *({"links": [RULES | {"url": url}]} for url in urls),
        {"links": [RULES] * 7},
        {"links": [{"url": RULES["url"]}]},
        {"name": "x" * 41},
        {"notice": {"text": "\x1b[2J"}},
        {"notice": {"until": "2100-01-01"}},
        {"notice": {"text": "Late", "until": "2020-01-01"}},
        {"notice": {"text": "Far", "until": "9999-12-31"}},
    ]
    for body in bodies:
        assert staff.refused("invalid", "/service", body, "PATCH")["errors"].keys() == body.keys()
    assert staff.get("/service") == DEFAULTS


def test_the_page_has_the_name_as_text_and_allows_pictures_from_the_logos_host_alone(staff, client):
    staff.patch("/service", name="<b>Club", logo="HTTPS://Bücher.example:8443/a;b.png")
    page = client.get("/")
    assert "<title>&lt;b&gt;Club</title>" in page.text
    assert "; img-src 'self' https://xn--bcher-kva.example:8443; " in page["Content-Security-Policy"]


def test_the_floor_changes_it_in_the_admin_and_an_old_form_undoes_nothing(player, staff):
    floor = employ(player, group="Floor")
    lines = "House rules https://example.com/rules\r\n\r\n<Chat>\thttp://example.com/chat"
    assert submit(floor, PAGE, shown(floor), name="Club", links=lines).status_code == 302
    old_form = shown(floor)
    staff.patch("/service", maintenance=True, notice={"text": "Back soon"}, links=[RULES])
    submit(floor, PAGE, old_form, logo="https://example.com/a.png", reason="A new look")
    assert last_logged()[2] == "Changed logo from none to “https://example.com/a.png”. Reason: A new look"
    service = player.get("/service")
    assert (service["maintenance"], service["notice"]["text"], service["links"]) == (True, "Back soon", [RULES])
    assert all(
        each in words(floor.get("/admin/")) for each in ("Club", "House rules", "Back soon", "Maintenance is on")
    )
    assert "Link 1: Give a whole http" in words(submit(floor, PAGE, shown(floor), links="Click javascript:alert(1)"))
    submit(floor, PAGE, shown(floor), maintenance=None, notice="", links="")
    assert player.patch("/service", name="Blackjack", logo=None) == DEFAULTS


def test_a_notice_ends_by_itself_and_its_time_does_not_end_the_next(operator, visitor):
    submit(operator, PAGE, shown(operator), notice="First", notice_until="31 Jan 2100 22:00")
    assert visitor.get("/service")["notice"] == {"text": "First", "until": "2100-01-31T22:00:00.000Z"}
    Service.objects.update(notice_until=timezone.now() - timedelta(seconds=1))
    assert visitor.get("/service")["notice"] is None
    submit(operator, PAGE, shown(operator), notice="Second")
    assert visitor.get("/service")["notice"] == {"text": "Second", "until": None}


@pytest.mark.parametrize(("group", "status"), [("Auditor", 200), ("Cashier", 403)])
def test_other_groups_change_nothing(player, group, status):
    browser = employ(player, group=group)
    assert browser.get(PAGE).status_code == status
    assert browser.post(PAGE, {"name": "Mine"}).status_code == 403
    player.refused("forbidden", "/service", {"name": "Mine"}, "PATCH")
