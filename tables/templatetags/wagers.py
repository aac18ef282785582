"""Template filters that turn the names of games, side bets, pay table lines and bonuses into words."""

from django import template

from tables.engine.narration import in_words, side_bet_title
from tables.play.admin.rule_words import game_title

register = template.Library()
register.filter(game_title)
register.filter(in_words)
register.filter(side_bet_title)
