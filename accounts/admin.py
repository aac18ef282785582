"""Django loads this module, which registers each feature's admin pages."""

from accounts.integrations.admin import deliveries
from accounts.ledger.admin import records, rollouts
from accounts.players.admin import groups, log
from accounts.sign_in import admin as providers

__all__ = ["deliveries", "groups", "log", "providers", "records", "rollouts"]
