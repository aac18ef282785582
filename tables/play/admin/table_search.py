"""Finds tables of any kind and any app, for every search in the admin. Players' own tables are never scanned."""

from collections.abc import Iterable

from django.db.models import Q

from accounts.ledger.admin.player_search import players_named
from accounts.models import App
from tables.models import Seat, Table
from tables.models.policies import IN_LOBBY, MIRRORS_PARENT, OPEN_BY_INVITE, PRACTICE

MAX_MATCHES = 500  # of each way to match

# Between them these hold every table that has a name of its own, and each has an index.
_NAMED = (IN_LOBBY, Q(original__gt=""), OPEN_BY_INVITE, PRACTICE)


def _ids(matches: Iterable[Q]) -> list[str]:
    # One query for each, because with an OR the database would read every table.
    found = (Table.objects.filter(each).values_list("pk", flat=True)[:MAX_MATCHES] for each in matches)
    return list(dict.fromkeys(pk for ids in found for pk in ids))


def _with_copies(ids: list[str]) -> list[str]:
    return list(dict.fromkeys(ids + _ids([MIRRORS_PARENT & Q(original__in=ids)])))


def _by_key(term: str) -> list[Q]:
    """Match a whole id or external id, or the id of a table's tournament."""
    # The other conditions let the database use each app's index of external ids.
    known_to_app = Q(app__in=App.objects.values("pk"), external_id=term, external_id__isnull=False, deleted=False)
    return [Q(pk=term.lower()), known_to_app, Q(tournament=term.lower())]


def tables_named(term: str) -> list[str]:
    """Return the ids of the tables with this whole id, external id or name, and of their copies."""
    return _with_copies(_ids([*_by_key(term), *(kind & Q(name__iexact=term) for kind in _NAMED)]))


def tables_matching(term: str) -> list[str]:
    """Return the ids of `tables_named`, then of a player's tables and seats, then of those that match in part."""
    players = players_named(term)
    seated_at = Seat.objects.filter(player__in=players).values("table")
    in_part = Q(*(Q(name__icontains=word) | Q(pk__icontains=word) for word in term.split()))
    others = [Q(owner__in=players), Q(pk__in=seated_at), *(kind & in_part for kind in _NAMED)]
    others.append(IN_LOBBY & Q(external_id__icontains=term, deleted=False))
    return list(dict.fromkeys(tables_named(term) + _ids(others)))
