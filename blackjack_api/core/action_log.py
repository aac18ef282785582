"""The record of what staff did and why, whether in the admin or through the API.

Each entry is stored with the facts that a player's deletion needs to find and rewrite it.
"""

import re
from typing import NamedTuple

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, QuerySet

from blackjack_api.core.models import LogMention, ReasonWord

MAX_REASON_LENGTH = 200
BEFORE_REASON = ". Reason: "
BEFORE_MESSAGE = " (Told: “"
PLAYER = "{player}"
NOTE = f"Wrote a note on {PLAYER}"  # the template of a note, whose text is the entry's reason
_WORD = re.compile(r"[\w-]+|[^\w\s.,]")  # a sign counts as a word, since a display name may have nothing else


class LoggedAction(NamedTuple):
    """The text of a logged action that names a player. `template` has {player} in place of `name`."""

    template: str
    name: str
    player_id: int | None = None


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def message_of(what: str, reason: str) -> str:
    return f"{what}{BEFORE_REASON}{reason}" if reason else f"{what}."


def with_message(reason: str, message: str) -> str:
    """Add what players were told to a reason. Both are free text, in which a deletion looks for names."""
    return f"{reason}{BEFORE_MESSAGE}{message}”)" if message else reason


def index_reason(entry: LogEntry, reason: str) -> None:
    ReasonWord.objects.bulk_create(ReasonWord(entry=entry, word=word) for word in words_in(reason))


def log_action(
    actor_id: int, model: type[Model], key: object, what: str | LoggedAction, reason: str = "", *, name: str = ""
) -> LogEntry:
    """Add a line to the admin's history of an object. Call it in the transaction that makes the change."""
    entry = LogEntry.objects.create(
        user_id=actor_id,
        content_type=ContentType.objects.get_for_model(model),
        object_id=str(key),
        object_repr=name or str(key),
        action_flag=CHANGE,
        change_message=message_of(what if isinstance(what, str) else what.template.replace(PLAYER, what.name), reason),
    )
    if isinstance(what, LoggedAction) and what.player_id:
        mention = {"kind": LogMention.Kind.DEED, "template": what.template}
        LogMention.objects.create(entry=entry, player_id=what.player_id, **mention)
    index_reason(entry, reason)
    return entry


def entries_about(model: type[Model], key: object) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model), object_id=str(key))
