"""Players who follow the basic-strategy chart, through the public API."""

from blackjack_api.bots.at_table import Bot, best_move
from blackjack_api.bots.in_tournament import TournamentBot

__all__ = ["Bot", "TournamentBot", "best_move"]
