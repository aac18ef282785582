"""Django loads this module, which registers each feature's admin pages."""

from tables.lobby.admin import tables
from tables.play.admin import records
from tables.players.admin import apps, players, policy
from tables.stats.admin import report
from tables.tournaments.admin import tournaments
from tables.web import service_admin

__all__ = ["apps", "players", "policy", "records", "report", "service_admin", "tables", "tournaments"]
