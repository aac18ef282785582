"""The admin shows times in the operator's zone, and no names from the code."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from tables.models import Hand
from tests.support.admin_pages import FLOOR, words
from tests.support.callers import sit_and_bet
from tests.support.operators import player_page
from tests.support.stored import real_table

HANDS = "/admin/tables/hand/"


@pytest.fixture
def played(staff, player):
    table = real_table(staff, "KD 9S QD 9H", side_bets="perfect_pairs")
    player.post(f"{table}/join")
    player.post(f"{table}/bet", amount=10, side={"perfect_pairs": 1})
    player.post(f"{table}/stand")


def test_times_follow_the_chosen_zone_or_else_the_browsers(operator, played):
    Hand.objects.update(dealt_at=datetime(2020, 1, 31, 23, 30, tzinfo=UTC))
    operator.cookies["browser_zone"] = "../nowhere"
    assert "31 Jan 2020, 23:30:00 UTC" in words(operator.get(HANDS))
    operator.cookies["browser_zone"] = "Europe%2FParis"
    page = words(operator.get(HANDS, {"since": "2020-02-01", "until": "2020-02-01 00:30"}))
    assert "1 Feb 2020, 00:30:00 CET" in page
    assert "Times are in Europe/Paris" in page
    assert timezone.get_current_timezone_name() == "UTC"
    assert "Give a time zone by its name" in operator.post("/admin/zone/", {"zone": "Mars"}).text
    operator.post("/admin/zone/", {"zone": " asia/kathmandu "})
    assert "1 Feb 2020, 05:15:00 UTC+0545" in words(operator.get(HANDS))
    operator.post("/admin/zone/", {"zone": ""})
    assert "00:30:00 CET" in words(operator.get(HANDS))


def test_last_night_is_the_operators(operator, staff, player):
    sit_and_bet(real_table(staff, "KD 9S QD 9H"), player)
    operator.cookies["browser_zone"] = (zone := ZoneInfo("Asia/Tokyo")).key
    query = re.search(r'href="([^"]+)">Last night', operator.get(HANDS).text)[1].replace("&amp;", "&")
    midnight = datetime.combine(timezone.localdate(timezone=zone), time.min, zone)
    for hours, count in ((-6.1, 0), (-5.9, 1), (5.9, 1), (6.1, 0)):
        Hand.objects.update(dealt_at=midnight + timedelta(hours=hours))
        assert operator.get(HANDS + query).context["cl"].result_count == count


def test_no_page_shows_a_name_from_the_code_or_an_iso_time(operator, player, played):
    lists = (f"/admin/tables/{model}/" for model in ("table", "hand", "bet", "round", "seat", "daytally"))
    story = "/admin/tables/round/at/test/1/"
    for address in ("/admin/", *lists, story, f"{FLOOR}test/live/", player_page(player), "/admin/accounts/player/"):
        page = words(operator.get(address, follow=True))
        assert not re.findall(r"\b[a-z]+_[a-z_]+|\b(?:None|True|False)\b|\d{4}-\d\d-\d\d[T ]\d\d:", page), address
    assert "charlie: none" in words(operator.get(story, follow=True))
