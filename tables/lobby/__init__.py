"""Finding, opening and running tables."""
