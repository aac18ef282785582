"""Links the name in a logged action, such as "Unseated …", to the player whom the log records that it means."""

import re
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.html import format_html

from accounts.models import USERNAME_PATTERN
from blackjack_api.core.action_log import PLAYER
from blackjack_api.core.admin.player_links import player_link
from blackjack_api.core.models import LogMention


def with_mentions(entries: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
    mentions = LogMention.objects.filter(entry=OuterRef("pk"), kind=LogMention.Kind.DEED).order_by("pk")
    return entries.annotate(
        mentioned=Subquery(mentions.values("player_id")[:1]), template=Subquery(mentions.values("template")[:1])
    )


@admin.display(description="what and why")
def what_with_link(entry: Any) -> str:
    text: str = entry.get_change_message() or entry.get_action_flag_display()
    before = (entry.template or "").partition(PLAYER)[0]
    if not (entry.mentioned and (name := re.match(USERNAME_PATTERN, text[len(before) :]))):
        return text
    shown = name[0].rstrip(".")
    return format_html("{}{}{}", before, player_link(entry.mentioned, shown), text[len(before + shown) :])
