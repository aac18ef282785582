from accounts.admin import groups, ledger, log, policy

__all__ = ["groups", "ledger", "log", "policy"]
