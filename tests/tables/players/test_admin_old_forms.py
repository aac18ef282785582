"""Forms for settings and rights: two operators at once, each button, and what the log says of a change."""

import re
from urllib.parse import urlsplit

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission

from accounts.models import App, Player
from tables.engine.side_bets.catalog import SIDE_BETS
from tests.support.admin_pages import FLOOR, last_logged
from tests.support.forms import form_values, submit
from tests.support.operators import player_page
from tests.support.stored import real_table

EDIT, GROUPS = f"{FLOOR}test/change/", "/admin/auth/group/"


def with_lists(page, *names):
    """Return the form's values with every item of these lists, of which `form_values` keeps only the last."""
    lists = {name: re.findall(rf'name="initial-{name}" value="([^"]*)"', page.text) for name in names}
    return form_values(page) | lists | {f"initial-{name}": items for name, items in lists.items()}


def test_side_bets_are_merged_box_by_box_and_figure_by_figure(operator, staff):
    table = real_table(staff, side_bets="perfect_pairs, buster")
    old = form_values(operator.get(EDIT))
    submit(operator, EDIT, **{"side_bets.buster": None, "side_bets.perfect_pairs.mixed": "7"})
    third = next(name for name in SIDE_BETS if name not in ("buster", "perfect_pairs"))
    submit(operator, EDIT, old, **{f"side_bets.{third}": "on", "side_bets.perfect_pairs.coloured": "11"})
    pairs = {**SIDE_BETS["perfect_pairs"].pays, "mixed": 7, "coloured": 11}
    assert staff.get(table)["rules"]["side_bets"] == {"perfect_pairs": pairs, third: SIDE_BETS[third].pays}


def test_an_apps_lists_are_merged_item_by_item(operator, app):
    App.objects.update(users_may=["refill", "rename"], origins=["https://a.example", "https://b.example"])
    page = f"/admin/accounts/app/{App.objects.get().pk}/change/"
    old = with_lists(operator.get(page), "users_may")
    App.objects.update(users_may=["rename", "pick_game"], origins=["https://b.example", "https://c.example"])
    mine = {"users_may": ["refill", "open_tables"], "origins": "https://a.example\r\nhttps://d.example"}
    assert submit(operator, page, old, **mine).status_code == 302
    stored = App.objects.get()
    assert (stored.users_may, stored.origins) == (
        ["open_tables", "pick_game"],
        ["https://c.example", "https://d.example"],
    )
    assert "users may from rename, pick_game to pick_game, open_tables" in last_logged()[2]


def test_a_first_tick_survives_an_error_elsewhere_in_the_form(operator, app):
    App.objects.update(users_may=[])
    page = f"/admin/accounts/app/{App.objects.get().pk}/change/"
    refused = submit(operator, page, users_may="refill", most_tables="many")
    submit(operator, page, form_values(refused), most_tables="5")
    assert App.objects.get().users_may == ["refill"]


def test_groups_are_merged_and_the_log_says_which_were_given_and_taken(operator, player):
    one, two, three = (Group.objects.create(name=name) for name in ("One", "Two", "Three"))
    member, right = Player.objects.get(username="first"), Permission.objects.get(codename="view_app")
    member.groups.set([one])
    old = with_lists(operator.get(player_page(player)), "groups")
    member.groups.add(two)
    submit(operator, player_page(player), old, groups=[three.pk], user_permissions=[right.pk], is_staff="on")
    assert set(member.groups.all()) == {two, three}
    assert last_logged()[2] == (
        "Changed staff from no to yes; groups given: Three; groups taken: One; user permissions given: Can view app."
    )

    submit(operator, f"{GROUPS}{two.pk}/change/", name="Both", permissions=[right.pk])
    assert last_logged()[2] == "Changed name from Two to Both; permissions given: Can view app."
    operator.post(GROUPS, {"action": "delete_selected", "_selected_action": two.pk, "post": "yes"})
    taken = "Changed groups taken: Both, by deleting the group; permissions taken: Can view app."
    assert last_logged() == ("boss", str(member.pk), taken)


def test_a_tables_old_values_are_those_that_the_change_replaced(operator, staff):
    table = real_table(staff)
    old = form_values(operator.get(EDIT))
    staff.patch(table, name="Second", rules={"decks": 4, "max_bet": 500})
    assert last_logged()[2] == "Changed name from “\u2068Test\u2069” to “\u2068Second\u2069”; decks from 6 to 4."
    submit(operator, EDIT, old, decks="2", insurance="on")
    assert last_logged()[2] == "Changed decks from 4 to 2; insurance from no to yes."


@pytest.mark.parametrize("button", ["_save", "_continue", "_addanother"])
def test_every_button_leads_to_a_page_that_works(operator, staff, player, app, button):
    real_table(staff)
    group = Group.objects.create(name="One")
    pages = {f"{FLOOR}add/": {"name": "New"}, f"{GROUPS}add/": {"name": "New"}, EDIT: {}, player_page(player): {}}
    pages |= {f"{GROUPS}{group.pk}/change/": {}, f"/admin/accounts/app/{App.objects.get().pk}/change/": {}}
    for page, typed in (pages | {"/admin/accounts/policy/": {}}).items():
        shown, entries = form_values(operator.get(page)), LogEntry.objects.count()
        # The page's script puts the key into the address, to which the browser then sends the form.
        saved = submit(operator, f"{page}?kept=1&form_key={shown['form_key']}", shown, **typed, **{button: "1"})
        assert (LogEntry.objects.count(), "form_key" in saved.url) == (entries + 1, False), page
        assert urlsplit(saved.url).query in ("", "kept=1")
        assert "Nothing was done" not in operator.get(saved.url).text
