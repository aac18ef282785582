from tables.admin import players, records, report, tables

__all__ = ["players", "records", "report", "rounds", "tables"]
