"""Erases a deleted player's name from the admin log.

Anyone can call themselves "Credited" or "100" and then leave. So the description of an action is changed only where a
`LogMention` records that it names this player. Only the reason, which is free text, is searched for the names.
"""

import re
from collections.abc import Collection
from datetime import datetime
from functools import partial

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet

from accounts.models import Player
from blackjack_api.core.action_log import (
    BEFORE_MESSAGE,
    BEFORE_REASON,
    NOTE,
    PLAYER,
    entries_about,
    index_reason,
    message_of,
    words_in,
)
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import LogMention, ReasonWord
from tables.models import Table
from tables.play.services.staff import RENAMED
from tables.players.services.message_erasure import erase_from_messages

DELETED_TABLE_NAME = "Deleted table"
_RENAMED = "Changed a name."  # without the reason, which may quote any earlier name
_NAME_FIELD = " name to "  # in a list of a table's changed fields, as earlier releases wrote it


def _locked(entries: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
    """Lock the entries in a fixed order, since one may name two players who are being erased at once."""
    return entries.select_for_update(no_key=True).order_by("pk")


def _rewrite(entry: LogEntry, message: str) -> None:
    if message != entry.change_message:
        LogEntry.objects.filter(pk=entry.pk).update(change_message=message)
        ReasonWord.objects.filter(entry=entry).delete()
        index_reason(entry, message.partition(BEFORE_REASON)[2])


def erase_table_name(entries: QuerySet[LogEntry]) -> None:
    for entry in _locked(entries):
        message = entry.change_message
        if message.startswith(RENAMED) or _NAME_FIELD in message.partition(BEFORE_REASON)[0]:
            _rewrite(entry, _RENAMED)
    entries.update(object_repr=DELETED_TABLE_NAME)


def erase_mentions(player: Player, limit: int) -> bool:
    """Rewrite some entries that name the player, who is already renamed. Returns whether there may be more."""
    mentions = list(LogMention.objects.filter(player_id=player.pk)[:limit])
    for mention in mentions:
        entries = LogEntry.objects.filter(pk=mention.entry_id)
        with write_transaction():
            entry = _locked(entries).get()
            if mention.kind == LogMention.Kind.TABLE:
                erase_table_name(entries)
                entries.update(object_id=None)  # a practice table's id is made from its name
            elif mention.kind == LogMention.Kind.RENAME:
                _rewrite(entry, _RENAMED)
            else:
                reason = "" if mention.template == NOTE else entry.change_message.partition(BEFORE_REASON)[2]
                _rewrite(entry, message_of(mention.template.replace(PLAYER, player.username), reason))
            mention.delete()
    return len(mentions) == limit


def erase_subject(player: Player, names: Collection[str]) -> None:
    """Erase the names from the entries that are about the player."""
    with write_transaction():
        _replace_in_reasons(own := entries_about(Player, player.pk), names, player.username)
        own.update(object_repr=player.username)


def erase_from_reasons(player: Player, names: Collection[str], until: datetime, after: int, limit: int) -> int | None:
    """Erase the names from reasons written while the account existed. Returns the last id if there may be more."""
    words = [max(words_in(name), key=len, default="") for name in names]
    having_a_word = ReasonWord.objects.filter(word__in=words, entry__gt=after).values("entry")
    entries = LogEntry.objects.filter(pk__in=having_a_word, action_time__range=(player.joined_at, until))
    found = list(entries.order_by("pk").values_list("pk", flat=True)[:limit])
    # Messages go first, since only the name in their log entries leads to them.
    pattern = _pattern_of(names)
    for entry in LogEntry.objects.filter(pk__in=found, content_type=ContentType.objects.get_for_model(Table)):
        if entry.object_id and pattern.search(entry.change_message.partition(BEFORE_MESSAGE)[2]):
            erase_from_messages(entry.object_id, player.joined_at, partial(pattern.sub, player.username))
    with write_transaction():
        _replace_in_reasons(LogEntry.objects.filter(pk__in=found), names, player.username)
    return found[-1] if len(found) == limit else None


def _pattern_of(names: Collection[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)  # one may contain another
    return re.compile("|".join(rf"(?<![\w-]){re.escape(name)}(?![\w-])" for name in longest_first), re.IGNORECASE)


def _replace_in_reasons(entries: QuerySet[LogEntry], names: Collection[str], alias: str) -> None:
    pattern = _pattern_of(names)
    for entry in _locked(entries):
        logged_action, separator, reason = entry.change_message.partition(BEFORE_REASON)
        _rewrite(entry, logged_action + separator + pattern.sub(alias, reason))
