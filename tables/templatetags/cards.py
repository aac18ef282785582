from collections.abc import Iterable

from django import template
from django.utils.html import format_html_join

from tables.web.presenters.card_art import card_name, card_url

register = template.Library()


@register.filter
def pictures(cards: Iterable[str | None]) -> str:
    shown = ((card_url(card), card_name(card) if card else "a card face down") for card in cards)
    return format_html_join("", '<img class="card" src="{}" alt="{}">', shown)
