"""The scheduled jobs that follow a player's deletion or disabling."""

from blackjack_api.core.scheduler import Job
from tables.players.services.erasure import erase_names
from tables.players.services.removal import unseat_disabled

JOBS = [Job("erasure", erase_names, idle_pause=0.5, thread="erasure"), Job("disabled_players", unseat_disabled)]
