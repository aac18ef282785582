"""Template filters that turn the names of side bets, pay table lines and bonuses into words."""

from django import template

from tables.engine.narration import in_words, side_bet_title

register = template.Library()
register.filter(in_words)
register.filter(side_bet_title)
