"""Django loads this module, which registers each feature's admin pages."""

from accounts.integrations.admin import deliveries
from accounts.ledger.admin import records, rollouts
from accounts.players.admin import groups, log

__all__ = ["deliveries", "groups", "log", "records", "rollouts"]
