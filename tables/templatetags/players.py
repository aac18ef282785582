"""Template tags that link usernames to players. The page's context gives their ids in `player_ids`."""

import re
from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from blackjack_api.core.admin.player_links import VIEW_PLAYER, player_link

register = template.Library()


@register.simple_tag(takes_context=True)
def linked_name(context: Any, name: object, player_id: int | None = None) -> object:
    player_id = player_id or (context.get("player_ids") or {}).get(name)
    return player_link(player_id, name) if player_id and VIEW_PLAYER in context["perms"] else name


@register.simple_tag(takes_context=True)
def linked_line(context: Any, line: Mapping[str, Any]) -> object:
    """Show a line of a story, with a link on the name of the player whom it is about."""
    text, name = line["text"], line["about"]
    if not (found := name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)):
        return text
    return format_html("{}{}{}", text[: found.start()], linked_name(context, name), text[found.end() :])
