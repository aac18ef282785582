"""Creates the staff groups that an installation starts with. The operator may change them afterwards."""

from django.contrib.auth.models import Group, Permission
from django.db.models import Q


def _permissions(app: str, codenames: str) -> Q:
    return Q(content_type__app_label=app, codename__in=codenames.split())


GROUPS = {
    "Floor": _permissions(
        "tables", "add_table change_table delete_table view_table view_seat view_round view_hand view_bet view_daytally"
    ),
    "Cashier": _permissions("accounts", "adjust_bankroll view_player view_transfer view_account")
    | _permissions("tables", "view_hand"),
    "Auditor": Q(codename__startswith="view_"),
}


def create_groups() -> None:
    for name, permissions in GROUPS.items():
        group, is_new = Group.objects.get_or_create(name=name)
        if is_new:
            group.permissions.set(Permission.objects.filter(permissions))
