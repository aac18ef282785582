"""Reads the id of a table or a tournament from an address in the admin."""

from django.contrib.admin.utils import quote


def restore_slug(unquoted: str) -> str:
    """Undo Django's reading of the _25 in min_25 as an escaped %. No id holds what it escapes, the underscore aside."""
    return "_".join(map(quote, unquoted.split("_")))
