"""Finds players by any of their whole names, for every search in the admin. Each name has an index."""

import unicodedata

from django.db.models import Value
from django.db.models.functions import Lower

from accounts.models import App, FormerName, Player

MAX_NAMESAKES = 20


def players_named(term: str) -> list[Player]:
    """Return the player with this username, and then those with this external id, former username or display name."""
    if not (term := unicodedata.normalize("NFC", term.strip())):  # display names are stored in that form
        return []
    # The database lowers both sides, since SQLite lowers fewer letters than Python.
    shown_as = Player.objects.alias(lowered=Lower("display_name")).filter(lowered=Lower(Value(term)))
    known_as = Player.objects.filter(app__in=App.objects.values("pk"), external_id=term, external_id__isnull=False)
    former = FormerName.objects.alias(lowered=Lower("username")).filter(lowered=term.lower())
    matches = (Player.objects.named(term), known_as, Player.objects.filter(pk__in=former.values("player")), shown_as)
    found = (player for each in matches for player in each[:MAX_NAMESAKES])
    return list(dict.fromkeys(found))[:MAX_NAMESAKES]
