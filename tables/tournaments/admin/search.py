"""Finds tournaments of any app, for their list and for the admin's search box."""

import re

from django.db.models import Q

from accounts.ledger.admin.player_search import players_named
from blackjack_api.values.ids import TABLE_ID

_LINK = re.compile(rf"/(?:tournaments|tables/tournament)/({TABLE_ID})")


def matching(term: str) -> Q:
    """Match a pasted link, part of a name or an id, or a whole name of the host."""
    if link := _LINK.search(term):
        return Q(pk=link[1].lower())
    in_part = Q(*(Q(name__icontains=word) | Q(pk__icontains=word) for word in term.split()))
    return in_part | Q(host__in=players_named(term))
