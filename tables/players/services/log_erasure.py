"""Taking a deleted player's name out of the admin's log.

Anyone can call themselves "Credited" or "100" and then leave. So the words for a deed change only where the log has
recorded that they name this player. Only a reason, which is free text, is searched for the names.
"""

import re
from collections.abc import Collection
from datetime import datetime

from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet

from accounts.models import Player
from blackjack_api.core.action_log import BEFORE_REASON, PLAYER, entries_about, index_reason, message_of, words_in
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import LogMention, ReasonWord
from tables.models import Table

TABLE_NAME = "Deleted table"
_RENAMED = "Changed a name."  # without the reason, which may quote any earlier name
_NAME_FIELD = " name to "  # in a list of a table's changed fields


def _locked(entries: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
    """An entry may name two players who are being erased at once."""
    return entries.select_for_update(no_key=True).order_by("pk")


def _rewrite(entry: LogEntry, message: str) -> None:
    if message != entry.change_message:
        LogEntry.objects.filter(pk=entry.pk).update(change_message=message)
        ReasonWord.objects.filter(entry=entry).delete()
        index_reason(entry, message.partition(BEFORE_REASON)[2])


def _erase_table_name(entries: QuerySet[LogEntry]) -> None:
    for entry in _locked(entries):
        if _NAME_FIELD in entry.change_message.partition(BEFORE_REASON)[0]:
            _rewrite(entry, _RENAMED)
    entries.update(object_repr=TABLE_NAME)


def erase_table_name(table_id: str) -> None:
    with write_transaction():
        _erase_table_name(entries_about(Table, table_id))


def erase_mentions(player: Player, most: int) -> bool:
    """Returns whether there may be more. `player` has their new username already."""
    mentions = list(LogMention.objects.filter(player_id=player.pk)[:most])
    for mention in mentions:
        entries = LogEntry.objects.filter(pk=mention.entry_id)
        with write_transaction():
            entry = _locked(entries).get()
            if mention.kind == LogMention.Kind.TABLE:
                _erase_table_name(entries)
                entries.update(object_id=None)  # a practice table's id is made from its name
            elif mention.kind == LogMention.Kind.RENAME:
                _rewrite(entry, _RENAMED)
            else:
                reason = entry.change_message.partition(BEFORE_REASON)[2]
                _rewrite(entry, message_of(mention.template.replace(PLAYER, player.username), reason))
            mention.delete()
    return len(mentions) == most


def erase_subject(player: Player, names: Collection[str]) -> None:
    """In the entries that are about the player."""
    with write_transaction():
        _replace_in_reasons(own := entries_about(Player, player.pk), names, player.username)
        own.update(object_repr=player.username)


def erase_from_reasons(player: Player, names: Collection[str], until: datetime, after: int, most: int) -> int | None:
    """In any reason that was written while they had the account. Returns the last entry's id if there may be more."""
    words = [max(words_in(name), key=len, default="") for name in names]
    having_a_word = ReasonWord.objects.filter(word__in=words, entry__gt=after).values("entry")
    entries = LogEntry.objects.filter(pk__in=having_a_word, action_time__range=(player.joined_at, until))
    found = list(entries.order_by("pk").values_list("pk", flat=True)[:most])
    with write_transaction():
        _replace_in_reasons(LogEntry.objects.filter(pk__in=found), names, player.username)
    return found[-1] if len(found) == most else None


def _replace_in_reasons(entries: QuerySet[LogEntry], names: Collection[str], alias: str) -> None:
    longest_first = sorted(names, key=len, reverse=True)  # one may contain another
    pattern = re.compile("|".join(rf"(?<![\w-]){re.escape(name)}(?![\w-])" for name in longest_first), re.IGNORECASE)
    for entry in _locked(entries):
        logged_action, joint, reason = entry.change_message.partition(BEFORE_REASON)
        _rewrite(entry, logged_action + joint + pattern.sub(alias, reason))
