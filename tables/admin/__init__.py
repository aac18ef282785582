from tables.admin import records, tables

__all__ = ["records", "tables"]
