import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission

from accounts.models import App
from blackjack_api.core.models import SetupStep
from blackjack_api.server.database_setup import seed_groups
from tests.support.admin_pages import TOURNAMENTS, tournament_page
from tests.support.operators import employ, player_page
from tests.support.stored import real_table, table_id
from tests.support.tournaments import open_tournament

LISTS = {model._meta.model_name: model._meta.label_lower.replace(".", "/") for model in admin.site._registry}
PLAY = {"table", "seat", "round", "hand", "bet", "tournament"}
READS = {
    "Floor": {"service", "daytally", "player", *PLAY},
    "Cashier": {"season", "bonus", "player", "transfer", "account", *PLAY},
    "Moderator": {"player", *PLAY},
    "Auditor": set(LISTS) - {"provider"},
    None: set(),
}
DOES = {
    "Floor": {"add table", "pause", "audit", "POST /tables", "PATCH table", "add tournament", "start", "cancel"},
    "Cashier": {"adjust", "POST adjustments"},
    "Moderator": {"disable"},
    "Auditor": {"audit"},
    None: set(),
}


@pytest.mark.parametrize("group", READS)
def test_the_reach_of_a_group(staff, player, other, app, group):
    of_app = f"/admin/accounts/app/{App.objects.get().pk}"
    browser, table = employ(other, group=group), real_table(staff)
    tournament = open_tournament(staff)
    statuses = {name: browser.get(f"/admin/{path}/").status_code for name, path in LISTS.items()}
    assert statuses == {name: 200 if name in READS[group] else 403 for name in LISTS}
    assert browser.get(player_page(player)).status_code == statuses["player"]
    assert browser.get("/admin/tables/daytally/?format=csv").status_code == statuses["daytally"]
    forms = {
        "add table": "/admin/tables/table/add/",
        "pause": f"/admin/tables/table/{table_id(table)}/pause/",
        "audit": "/admin/tables/daytally/audit/",
        "add tournament": f"{TOURNAMENTS}add/",
        **{page: tournament_page(tournament, page) for page in ("start", "cancel")},
        "add player": "/admin/accounts/player/add/",
        "add group": "/admin/auth/group/add/",
        "add app": "/admin/accounts/app/add/",
        **{
            f"app {page}": f"{of_app}/{page}/"
            for page in ("change", "delete", "add-key", "revoke-key", "replace-secret", "disable", "enable")
        },
        "policy": "/admin/accounts/policy/",
        **{page: player_page(player, page) for page in ("adjust", "disable", "revoke-tokens", "password", "change")},
    }
    answers = {name: browser.post(url) for name, url in forms.items()} | {
        "POST /tables": other.send("POST", "/tables", {"name": "Real"}),
        "PATCH table": other.send("PATCH", table, {"name": "Renamed"}),
        "POST adjustments": other.send("POST", "/players/first/adjustments", {"amount": 1, "reason": "Prize"}),
    }
    outcomes = {name: "allowed" if each.status_code < 400 else each.status_code for name, each in answers.items()}
    assert outcomes == {name: "allowed" if name in DOES[group] else 403 for name in answers}


def test_groups_are_made_once_and_leave_the_operators_own_alone(db):
    Group.objects.create(name="Floor")
    seed_groups()
    assert not Group.objects.get(name="Floor").permissions.exists()
    Group.objects.get(name="Cashier").delete()
    seed_groups()
    assert {group.name for group in Group.objects.all()} == {"Floor", "Auditor", "Moderator"}


def rights(group):
    return set(Permission.objects.filter(group__name=group).values_list("codename", flat=True))


def test_an_upgrade_gives_each_new_permission_once_and_undoes_nothing(db):
    SetupStep.objects.create(name="groups")  # as an earlier release left it; Floor has been deleted since
    cashier = Group.objects.create(name="Cashier")
    cashier.permissions.set(Permission.objects.filter(codename="view_player"))
    seed_groups()
    assert {"view_player", "view_round"} <= rights("Cashier")
    assert "adjust_bankroll" not in rights("Cashier")
    assert "moderate_player" in rights("Moderator")
    cashier.permissions.remove(Permission.objects.get(codename="view_round"))
    Group.objects.get(name="Moderator").delete()
    seed_groups()
    assert "view_round" not in rights("Cashier")
    assert [group.name for group in Group.objects.all()] == ["Cashier"]
