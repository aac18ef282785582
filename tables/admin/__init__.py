from tables.admin import players, records, report, rounds, tables

__all__ = ["players", "records", "report", "rounds", "tables"]
