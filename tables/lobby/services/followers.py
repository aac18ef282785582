"""What depends on a listed table: its copies, private tables, and the settings that name it as the usual table."""

from typing import NamedTuple

from accounts.models import App, Policy
from blackjack_api.core.action_log import log_action
from blackjack_api.core.db.transactions import write_transaction
from tables.models import Table
from tables.models.policies import BY_INVITE, MIRRORS_PARENT


class Followers(NamedTuple):
    copies: int  # that are not closed
    private_tables: int  # that are not deleted, since an owner can reopen a closed one
    is_usual: bool  # in the policy
    usual_in: list[App]


def followers_of(table_id: str) -> Followers:
    """Own tables that picked the table are not counted: no index has them, and they fall back to the usual one."""
    children = Table.objects.filter(original=table_id, deleted=False)
    return Followers(
        copies=children.filter(MIRRORS_PARENT).exclude(status="closed").count(),
        private_tables=children.filter(BY_INVITE).count(),
        is_usual=Policy.current().usual_table == table_id,
        usual_in=list(App.objects.filter(usual_table=table_id).order_by("name")),
    )


def forget_usual_table(table_id: str, actor: int | None) -> None:
    """Give an app the policy's usual table in place of one that was deleted, and log that if staff deleted it.

    Call it after the deletion has committed, since other changes lock an app before its tables.
    """
    for app in App.objects.filter(usual_table=table_id):
        with write_transaction():
            if App.objects.filter(pk=app.pk, usual_table=table_id).update(usual_table="") and actor:
                what = f"Changed usual table from {table_id} to the policy's, by deleting the table"
                log_action(actor, App, app.pk, what, name=app.name)
