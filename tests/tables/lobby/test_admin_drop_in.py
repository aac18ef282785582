import pytest

from accounts.models import App
from tables.lobby.services.opening import open_table
from tables.models import Table
from tests.support.admin_pages import FLOOR, words
from tests.support.forms import submit
from tests.support.stored import real_table, stack_cards, table_id

ADD, TABLE = f"{FLOOR}add/", f"{FLOOR}test/"


def fields_in_error(page):
    assert page.status_code == 200
    return list(page.context["adminform"].form.errors)


def test_the_rule_is_in_the_form_only_where_it_can_be_had(operator, staff, player):
    real_table(staff)
    private = player.post("/tables", name="Ours", private=True, like="test")["id"]
    others = (f"{ADD}?variant=pontoon", f"{FLOOR}{private}/change/", f"{FLOOR}{table_id(player.open_table())}/change/")
    has_rule = ['name="drop_in"' in operator.get(url).text for url in (ADD, f"{TABLE}change/", *others)]
    assert has_rule == [True, True, False, False, False]


def test_the_rule_is_a_field_error_while_someone_is_seated(operator, staff, player):
    table = real_table(staff)
    player.post(f"{table}/join")
    assert fields_in_error(submit(operator, f"{TABLE}change/", drop_in="on")) == ["drop_in"]
    player.post(f"{table}/leave")
    submit(operator, f"{TABLE}change/", drop_in="on")
    assert "listed, drop-in" in words(operator.get(FLOOR))
    assert "New shoe" not in words(operator.get(f"{TABLE}live/"))


def test_a_fraction_is_a_field_error_for_an_app_with_whole_amounts(operator, app):
    App.objects.update(whole_amounts=True)
    new = {"name": "Whole", "app": App.objects.get().pk}
    assert fields_in_error(submit(operator, ADD, min_bet="2.50", **new)) == ["min_bet"]
    submit(operator, ADD, **new)
    edit = f"{FLOOR}{Table.objects.get(name='Whole').pk}/change/"
    assert fields_in_error(submit(operator, edit, max_bet="99.99")) == ["max_bet"]


def test_an_app_s_table_is_found_by_its_external_id_and_its_story_names_no_bankroll(operator, app):
    App.objects.update(currency="own")
    names = {"external_id": "#<b>cards night", "group": "guild-7", "app_id": App.objects.get().pk}
    table = open_table(name="Channel", rules={"drop_in": True, "seats": 1}, **names).state.id
    assert "Channel" in words(operator.get(FLOOR, {"q": "#<b>cards night"}))
    assert "#&lt;b&gt;cards night guild-7" in words(operator.get(FLOOR, {"app": names["app_id"]}))
    stack_cards(table, "AS 9C KH 9D")
    app.ok("PUT", "/app/players/ann", {"groups": ["guild-7"]})
    app.acting_for("ann").send("POST", f"/tables/{table}/bet", {"amount": 10, "pay": 10}, {"Idempotency-Key": "one"})
    live = words(operator.get(f"{FLOOR}{table}/live/"))
    for sentence in ("Only the group guild-7", "for one round.", "25.00 is paid out through the app.", "See round 1"):
        assert sentence in live
    story = words(operator.get(f"/admin/tables/round/at/{table}/1/", follow=True))
    assert ("due back so far 25.00" in story, "with 0.00" in story + live) == (True, False)


@pytest.mark.parametrize("change", [{}, {"name": "Renamed", "turn_seconds": "45"}])
def test_a_follower_pauses_with_its_parent_and_still_resumes_after_an_edit(operator, staff, player, change):
    parent = real_table(staff)
    private = player.post("/tables", name="Ours", private=True, like="test")["id"]
    assert "The tables that follow it pause too" in words(operator.get(f"{TABLE}pause/?was=open"))
    staff.patch(parent, status="paused")
    live = words(operator.get(f"{FLOOR}{private}/live/"))
    assert ("which is paused" in live, "Resume" in live) == (True, False)
    assert submit(operator, f"{FLOOR}{private}/change/", **change).status_code == 302
    staff.patch(parent, status="open")
    assert player.get(f"/tables/{private}")["status"] == "open"


def test_the_live_page_names_whoever_had_the_seat_at_the_time(operator, staff, player, other):
    table = real_table(staff, "AS 9C KH 9D TS 9C 8H 9D", drop_in=True, seats=1)
    player.post(f"{table}/bet", amount=10)
    other.post(f"{table}/bet", amount=20)
    live = words(operator.get(f"{TABLE}live/"))
    for sentence in (f"{player.name} bets 10.00.", f"{player.name} gets AS.", f"{other.name} bets 20.00."):
        assert sentence in live
    assert "Seat 1" not in live
