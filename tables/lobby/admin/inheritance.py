"""What a table's pages say of the table that it follows, or of those that follow it."""

from typing import Any

from accounts.models import App, Policy
from tables.models import Table
from tables.models.policies import BY_INVITE, MIRRORS_PARENT
from tables.play.store.states import state_of


def parent_id(table: Table) -> str | None:
    """Only its state has an own table's, which can change."""
    follows = state_of(table).inheritance
    return follows.like if follows else None


def why_fixed(table: Table) -> str | None:
    """Why neither its name nor its rules can be changed, if that is so."""
    if table.deleted:
        return "This table was deleted, so it stays as it is."
    return {
        "copy": "A copy has the name, rules and status of its original. Change them there.",
        "own": "An own table has the rules of a listed table, which its player picks.",
    }.get(table.policies.kind)


def about(table: Table) -> dict[str, Any]:
    """For admin/tables/table/about.html."""
    facts: dict[str, Any] = {"table": table, "kind": table.policies.kind}
    if facts["kind"] != "listed":
        return facts | {"original": Table.objects.filter(pk=parent_id(table)).only("name", "status").first()}
    followers = Table.objects.filter(original=table.pk).exclude(status="closed")
    return facts | {
        "copies": followers.filter(MIRRORS_PARENT).count(),
        "private": followers.filter(BY_INVITE).count(),
        "is_usual": Policy.current().usual_table == table.pk,
        "usual_in": App.objects.filter(usual_table=table.pk).order_by("name"),
    }
