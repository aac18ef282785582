"""What a table's admin pages say about its parent table, or about the tables that inherit its rules."""

from typing import Any

from accounts.models import App, Policy
from tables.models import Table
from tables.models.policies import BY_INVITE, MIRRORS_PARENT
from tables.play.store.states import state_of


def parent_id(table: Table) -> str | None:
    """Return the id of the parent table. It comes from the state, since no column holds a parent that can change."""
    inheritance = state_of(table).inheritance
    return inheritance.like if inheritance else None


def why_fixed(table: Table) -> str | None:
    """Return why the table's name and rules cannot be edited, or None if they can."""
    if table.policies.rules.fixed:
        return "A tournament's tables keep the name and the rules that it gave them."
    if table.deleted:
        return "This table was deleted, so it stays as it is."
    if table.policies.rules.mirrors_parent:
        return "A copy has the name, rules and status of its original. Change them there."
    if table.policies.rules.picks_parent:
        return "An own table has the rules of a listed table, which its player picks."
    return None


def about(table: Table) -> dict[str, Any]:
    """Return the context for admin/tables/table/about.html."""
    facts: dict[str, Any] = {"table": table, "kind": table.policies.kind, "policies": state_of(table).policies}
    if table.policies.rules.fixed:
        return facts
    if table.policies.rules.inherited or not table.policies.chips.in_ledger:  # it cannot be a parent
        return facts | {"original": Table.objects.filter(pk=parent_id(table)).only("name", "status").first()}
    children = Table.objects.filter(original=table.pk).exclude(status="closed")
    return facts | {
        "copies": children.filter(MIRRORS_PARENT).count(),
        "private": children.filter(BY_INVITE).count(),
        "is_usual": Policy.current().usual_table == table.pk,
        "usual_in": App.objects.filter(usual_table=table.pk).order_by("name"),
    }
