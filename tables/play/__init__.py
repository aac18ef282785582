"""Playing at one table. Every change of a table goes through `services.changes`."""
