"""Clearing away what is kept only for a while. Each step is small, so that deadlines do not wait for it."""

from tables.services.practice import clear_idle_tables


def tidy_up() -> bool:
    """Do one step of each chore. Returns whether there may be more to do."""
    return bool(clear_idle_tables())
