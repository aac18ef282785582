"""The stock staff groups. Each group is made once, and given each permission once, so an operator's changes last."""

from django.contrib.auth.models import Group, Permission
from django.db.models import Q

from blackjack_api.core.models import SetupStep

_READ_PLAY = "tables.view_table tables.view_seat tables.view_round tables.view_hand tables.view_bet"


def _named(permissions: str) -> Q:
    pairs = (each.split(".") for each in permissions.split())
    return Q(*(Q(content_type__app_label=app, codename=codename) for app, codename in pairs), _connector=Q.OR)


# What a group has when it is made, besides its lines in ADDED. An existing installation gets no change made here.
GROUPS = {
    "Floor": _named(f"{_READ_PLAY} tables.add_table tables.change_table tables.delete_table tables.view_daytally"),
    "Cashier": _named(
        "accounts.adjust_bankroll accounts.view_player accounts.view_transfer accounts.view_account tables.view_hand"
    ),
    "Auditor": Q(codename__startswith="view_"),
    "Moderator": _named(f"{_READ_PLAY} accounts.view_player accounts.moderate_player"),
}
_MADE_BY_FIRST_RELEASE = ("Floor", "Cashier", "Auditor")  # it recorded one step, "groups", for all three

# To give a stock group a permission, in new and in existing installations, add a line.
# A new model's permission to view needs a line for Auditor.
ADDED = (
    ("Floor", "accounts.view_player"),
    ("Floor", "core.change_service"),
    ("Auditor", "core.view_service"),
    ("Auditor", "accounts.view_app"),
    ("Cashier", "tables.view_table"),
    ("Cashier", "tables.view_seat"),
    ("Cashier", "tables.view_round"),
    ("Cashier", "tables.view_bet"),
    *(("Cashier", f"accounts.{action}_{model}") for action in ("add", "view") for model in ("season", "bonus")),
    *(("Auditor", f"accounts.view_{model}") for model in ("season", "bonus")),
    *(("Floor", f"tables.{action}_tournament") for action in ("add", "change", "view")),
    *((group, "tables.view_tournament") for group in ("Auditor", "Cashier", "Moderator")),
)


def _is_first_time(step: str) -> bool:
    return SetupStep.objects.get_or_create(name=step)[1]


def create_groups() -> None:
    """Make the groups and give the permissions that this installation has never had. Call it in a transaction."""
    is_new_installation = _is_first_time("groups")
    for name, permissions in GROUPS.items():
        if is_new_installation if name in _MADE_BY_FIRST_RELEASE else _is_first_time(f"group {name}"):
            group, is_new = Group.objects.get_or_create(name=name)
            if is_new:
                group.permissions.set(Permission.objects.filter(permissions))
            else:  # the operator's own group has this name, and must never gain a right from us
                SetupStep.objects.create(name=f"own group {name}")
    for name, permission in ADDED:
        if _is_first_time(f"{name} {permission}") and not SetupStep.objects.filter(name=f"own group {name}").exists():
            for group in Group.objects.filter(name=name):
                group.permissions.add(Permission.objects.get(_named(permission)))
