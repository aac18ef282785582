"""From a player's name and a rough time to the story of a round, for each group of staff."""

import html
import re
from datetime import UTC, datetime
from urllib.parse import urljoin

import pytest
from django.utils.html import strip_tags

from tables.models import Bet, Hand, Round
from tests.support.callers import sit_and_bet
from tests.support.forms import submit
from tests.support.operators import adjust, employ
from tests.support.stored import real_table

LAST_NIGHT = datetime(2020, 1, 31, 23, 30, tzinfo=UTC)


@pytest.fixture
def played(operator, staff, player, other):
    """`first` declined insurance last night and was removed; today both played, and `first` practised."""
    table = real_table(staff, "TS AC 9H 7D  TS TH 9C TD TC 9D", insurance=True)
    sit_and_bet(table, player)
    player.post(f"{table}/insurance", take=False)
    submit(operator, "/admin/tables/table/test/unseat/", player="first", reason="Rude")
    for model, column in ((Hand, "dealt_at"), (Round, "dealt_at"), (Bet, "at")):
        model.objects.update(**{column: LAST_NIGHT})
    sit_and_bet(table, player, other)
    sit_and_bet(player.open_table("TS 9C TH 9D"), player)
    adjust(operator, player, "5")


@pytest.mark.parametrize(("model", "everyones"), [("hand", 3), ("bet", 3), ("round", 2)])
def test_lists_are_searched_by_name_and_time_with_practice_apart(played, visitor, model, everyones):
    floor = employ(visitor.register(), group="Floor")

    def found(**query):
        return floor.get(f"/admin/tables/{model}/", query).context["cl"].result_count

    assert [found(), found(q="TEST"), found(q="First"), found(q="second"), found(q="nobody")] == [
        *[everyones] * 2,
        2,
        1,
        0,
    ]
    assert found(q="first", since="31 Jan 2020 18:00", until="2020-02-01 06:00") == 1
    assert found(q="first", since="2020-02-01 00:00+01:00", until="2020-01-31") == 1
    assert (found(q="first", since="2020-02-01"), found(q="first", chips="practice")) == (1, 1)
    assert "From: This date is ambiguous" in floor.get(f"/admin/tables/{model}/", {"since": "01/02/2020"}).text


def test_a_hand_leads_to_a_story_that_tells_of_declined_insurance_and_a_removal(played, visitor):
    floor = employ(visitor.register(), group="Floor")
    hands = floor.get("/admin/tables/hand/", {"q": "first", "until": "2020-01-31"}).text
    story = floor.get(re.search(r'href="(/admin/tables/round/at/[^"]+)"', hands)[1], follow=True).text
    for line in ("first declines insurance.", "first is removed from the table", "Unseated first. Reason: Rude"):
        assert line in strip_tags(story)


@pytest.mark.parametrize("group", ["Floor", "Cashier", "Moderator", "Auditor"])
def test_no_group_is_shown_a_link_that_it_cannot_follow(played, visitor, group):
    browser, waiting, seen = employ(visitor.register(), group=group), ["/admin/"], set()
    while waiting:
        page = browser.get(url := waiting.pop(), follow=True)
        assert page.status_code == 200, url
        for link in re.findall(r'<a [^>]*href="(/admin/[^"#]*)"', page.text):
            # One page of each kind; of rounds, both the settled and the running one.
            if (kind := re.sub(r"(permission|account|logentry|hand|bet)/[^/]+|\?.*", r"\1/-", link)) not in seen:
                seen.add(kind)
                waiting.append(urljoin(url, html.unescape(link)))
    assert len(seen) > 15


def test_a_refusal_is_a_page(player):
    page = employ(player, group="Cashier").get("/admin/tables/daytally/")
    assert (page.status_code, page["Content-Type"]) == (403, "text/html; charset=utf-8")
    assert "You do not have the permission" in page.text
