"""Arranging a stored table as no request could: older, or with known cards at a real table."""

from datetime import timedelta

import msgspec

from tables.models import Table
from tables.play.store.states import state_of


def table_id(path):
    return path.rpartition("/")[2]


def stored_state(path):
    return state_of(Table.objects.get(pk=table_id(path)))


def _save(state, **columns):
    Table.objects.filter(pk=state.id).update(state=msgspec.to_builtins(state), **columns)


def stack_cards(path, cards):
    state = stored_state(path)
    state.script = "".join(cards.split())
    _save(state)


def let_pass(path, seconds):
    """Move every instant that the table remembers into the past."""
    state, wake_at = stored_state(path), Table.objects.get(pk=table_id(path)).wake_at
    for name in ("deadline", "bets_close_at", "pause_ends_at", "betting_since"):
        if getattr(state, name) is not None:
            setattr(state, name, getattr(state, name) - int(1000 * seconds))
    if state.inheritance and state.inheritance.emptied_at:
        state.inheritance.emptied_at -= int(1000 * seconds)
    for applicant in state.queue:
        applicant.seen_at -= int(1000 * seconds)
    _save(state, wake_at=wake_at and wake_at - timedelta(seconds=seconds))


def real_table(staff, cards="", **options):
    """A table that plays for bankrolls, and deals these cards first."""
    table = staff.open_table(practice=False, **options)
    stack_cards(table, cards)
    return table
