"""Tells an operator what closing or deleting a listed table would do to all that follows it."""

from django.template.defaultfilters import pluralize

from tables.lobby.services.followers import followers_of
from tables.models import Table
from tables.play.store.parent_tables import default_parent

_DEFAULT_GAME = "blackjack by the default rules"


def _copies(count: int) -> str:
    return f"{count} cop{pluralize(count, 'y,ies')}"


def _private(count: int) -> str:
    return f"{count} private table{pluralize(count)}"


def effects_of_ending(table: Table, *, for_good: bool) -> list[str]:
    """Return what closing the table does to its followers, or with `for_good` what deleting it does."""
    if table.policies.rules.inherited or not table.policies.chips.in_ledger:  # it cannot be a parent
        return []
    followers, lines = followers_of(table.pk), []
    if followers.is_usual:
        lines.append(
            f"It is the policy's usual table. Own tables and new private tables will play {_DEFAULT_GAME}, until it"
            " reopens or the policy names another."
        )
    for app in followers.usual_in:
        fallback = default_parent(None)
        game = _DEFAULT_GAME if fallback.id in (None, table.pk) else f"the game of {fallback.name}"
        lines.append(f"It is the usual table of the app {app}. Its own tables and new private tables will play {game}.")
    if followers.copies:
        lines.append(f"{_copies(followers.copies)} will close too.")
    if followers.private_tables and for_good:
        lines.append(f"{_private(followers.private_tables)} will close for good, and all stakes there go back.")
    elif followers.private_tables:
        lines.append(
            f"{_private(followers.private_tables)} cannot be played until this table reopens."
            " Players there can still leave"
            " with their stakes."
        )
    return [*lines, "Own tables whose players picked its game change to the game of players who picked none."]


def obstacles_to_deleting(table: Table) -> list[str]:
    """Return what keeps an unused public table from being deleted, each with its remedy."""
    followers, lines = followers_of(table.pk), []
    if followers.is_usual:
        lines.append("It is the policy's usual table. Name another in the policy first.")
    lines += [
        f"It is the usual table of the app {app}. Name another on the app's page first." for app in followers.usual_in
    ]
    if count := followers.copies:
        lines.append(f"It is followed by {_copies(count)}. Close {pluralize(count, 'it,them')} first.")
    if count := followers.private_tables:
        lines.append(f"It is followed by {_private(count)}. Delete {pluralize(count, 'it,them')} first.")
    return lines
