from importlib import import_module

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from accounts.models import Player, Transfer
from blackjack_api.core.action_log import LoggedAction, log_action
from blackjack_api.core.models import LogMention, ReasonWord
from tables.models import Round, Table
from tables.players.services.display_names import rename
from tables.players.services.erasure import erase_names
from tests.support.admin_pages import FLOOR, words
from tests.support.forms import submit
from tests.support.jobs import tidy_up
from tests.support.operators import adjust, player_page
from tests.support.stored import real_table, table_id
from tests.tables.stats.conftest import WIN, play


@pytest.fixture(params=["written now", "written by a release"])
def upgrade(request):
    """A release wrote the same entries, without the facts about them."""

    def migrate():
        if request.param == "written by a release":
            LogMention.objects.all().delete()
            ReasonWord.objects.all().delete()
            import_module("accounts.migrations.0017_facts_for_erasure").index_the_log(apps, None)

    return migrate


def delete(caller):
    caller.ok("DELETE", "/me", {"confirm": caller.name})
    while erase_names():
        pass


def logged():
    return list(LogEntry.objects.order_by("pk").values_list("change_message", flat=True))


def test_no_page_has_the_name(operator, staff, visitor, upgrade):
    leaver, table = visitor.register("Marguerite", password="a long password"), real_table(staff)
    page = player_page(leaver)
    leaver.patch("/me", display_name="Margot I")
    submit(operator, player_page(leaver, "display-name"), display_name="Margot", reason="Margot I is a queen's name")
    adjust(operator, leaver, "5", "Well done, Marguerite")
    for kind in ("private", "practice"):
        own = leaver.post("/tables", name="Marguerite's place", **{kind: True})["id"]
        staff.patch(f"/tables/{own}", name="Margot's place")
        submit(operator, f"{FLOOR}{own}/change/", name="Margot's room")
        submit(operator, f"{FLOOR}{own}/pause/", reason="MARGOT asked")
    leaver.post(f"{table}/join")
    play(leaver, WIN, table=table)
    submit(operator, f"{FLOOR}{table_id(table)}/unseat/", player="Marguerite", reason="Asleep")
    leaver.post(f"{table}/join")
    staff.post(f"{table}/kick", player="marguerite")
    leaver.post(f"{table}/join")
    for action in ("disable", "enable", "revoke-tokens"):
        submit(operator, player_page(leaver, action), reason="Marguerite.")
    password = {"password": "another password", "again": "another password"}
    submit(operator, player_page(leaver, "password"), reason="Forgotten", **password)
    leaver.token = visitor.post("/tokens", username="Marguerite", password=password["password"])["token"]
    upgrade()
    delete(leaver)

    pages = ["/admin/", page, page.replace("change", "history")]
    pages += [
        reverse(f"admin:{each._meta.app_label}_{each._meta.model_name}_changelist") for each in admin.site._registry
    ]
    pages += [f"/admin/accounts/transfer/{each.pk}/change/" for each in Transfer.objects.filter(kind="adjustment")]
    pages += [f"/admin/tables/round/{each.pk}/change/" for each in Round.objects.all()]
    pages += [f"{FLOOR}{each.pk}/{part}/" for each in Table.objects.all() for part in ("live", "history")]
    for address in pages:
        answer = operator.get(address)
        assert answer.status_code == 200, address
        assert not any(name in answer.text.lower() for name in ("marguerite", "margot")), address
    assert all(part in words(operator.get(page)) for part in ("Deleted on", "1015.00", "Erased"))


def test_a_deleted_player_cannot_be_brought_back(operator, player):
    page, stale = player_page(player, "{}"), Player.objects.get(username=player.name)
    delete(player)
    form = {"reason": "Asked", "password": "a long one", "again": "a long one", "display_name": "Back"}
    for action in ("enable", "password", "display-name"):
        assert "has deleted their account" in operator.post(page.format(action), form).text
    assert operator.post(page.format("change"), {"is_staff": "on"}).status_code == 403
    rename(stale, "Late")
    stored = Player.objects.get(pk=stale.pk)
    assert not any([stored.is_active, stored.is_staff, stored.has_usable_password(), stored.display_name])


@pytest.mark.parametrize(
    ("username", "display_name"), [("Credited", "5.00"), ("Reason", "Disabled"), ("of", "first"), ("5.00", "Credited")]
)
def test_a_chosen_name_cannot_rewrite_what_staff_did(operator, visitor, player, upgrade, username, display_name):
    adjust(operator, player, "5", f"Before {username} came")
    leaver = visitor.register(username)
    leaver.patch("/me", display_name=display_name)
    adjust(operator, player, "5")
    adjust(operator, leaver, "5", "Tournament")
    for action in ("revoke-tokens", "disable"):
        submit(operator, player_page(player, action), reason="Rude")
    before = logged()
    upgrade()
    delete(leaver)
    assert logged() == before


def test_a_deed_loses_the_name_whatever_its_words_and_keeps_the_same_word_elsewhere(staff, visitor, upgrade):
    leaver, boss = visitor.register("of"), Player.objects.get(username=staff.name).pk
    pk = Player.objects.get(username="of").pk
    log_action(boss, Player, pk, LoggedAction("Doubted the age of {player}", "of", pk), name="of")
    log_action(boss, Table, "test", LoggedAction("Banished {player}, who is rude", "OF", pk))
    log_action(boss, Table, "test", "Disposed of the cards")
    upgrade()
    delete(leaver)
    alias = Player.objects.get(pk=pk).username
    assert logged() == [f"Doubted the age of {alias}.", f"Banished {alias}, who is rude.", "Disposed of the cards."]


@pytest.mark.parametrize("display_name", ["Zoë de Wit", "名前", "🙂"])
def test_a_reason_about_somebody_else_loses_the_name_in_any_script(operator, visitor, player, upgrade, display_name):
    leaver = visitor.register()
    leaver.patch("/me", display_name=display_name)
    submit(operator, player_page(player, "disable"), reason=f"Insulted {display_name.upper()}, twice")
    upgrade()
    delete(leaver)
    alias = Player.objects.get(deleted_at__isnull=False).username
    assert logged() == [f"Disabled first. Reason: Insulted {alias}, twice"]
    assert set(ReasonWord.objects.values_list("word", flat=True)) == {"insulted", alias, "twice"}


def test_the_log_loses_the_name_of_a_practice_table_that_was_cleared_away_before(staff, player):
    table = player.post("/tables", name="Marguerite's", practice=True)["id"]
    staff.patch(f"/tables/{table}", name="Marguerite's own")
    Table.objects.update(clearing=True)
    while tidy_up():
        pass
    delete(player)
    assert "marguerite" not in str(list(LogEntry.objects.values_list())).lower()


def test_staff_can_still_settle_the_bankroll_and_the_ledger_gets_no_reason(operator, player):
    page = player_page(player, "adjust")
    delete(player)
    submit(operator, page, amount="-1000", reason="Closed")
    assert list(Transfer.objects.filter(kind="adjustment").values_list("balance", "reason")) == [(0, "")]
