from accounts.admin import ledger

__all__ = ["ledger"]
