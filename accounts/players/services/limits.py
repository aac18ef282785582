"""The limits that players set on themselves. A tighter one applies at once, and a looser one after a day."""

from collections.abc import Mapping

from accounts.models import Limits, Player
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import format_instant

WAIT_MS = 24 * 3_600_000
MAX_BREAK_DAYS = 3660


def limits_of(player: int, now: int) -> Limits:
    """Return a player's limits as of `now`: pending changes that are due apply, and a finished break is gone."""
    limits = Limits.objects.filter(player=player).first() or Limits(player_id=player)
    for name, (value, since) in list(limits.pending.items()):
        if since <= now:
            setattr(limits, name, value)
            del limits.pending[name]
    if (limits.break_until or 0) <= now:
        limits.break_until = None
    return limits


def set_limits(player: Player, changes: Mapping[str, int | None]) -> Limits:
    """Change a player's limits. A value of None removes a limit."""
    with write_transaction():
        lock_player(player.pk)
        limits = limits_of(player.pk, now := read_clock())
        for name in changes.keys() & Limits.AMOUNTS:
            wanted, present, waiting = changes[name], getattr(limits, name), limits.pending.pop(name, None)
            if present is None or (wanted is not None and wanted <= present):
                setattr(limits, name, wanted)
            else:  # asking again for the same does not start the wait anew
                limits.pending[name] = waiting if waiting and waiting[0] == wanted else [wanted, now + WAIT_MS]
        if "break_until" in changes:
            limits.break_until = _longer_break(limits.break_until, changes["break_until"], now)
        limits.save()
        player.has_limits = any(getattr(limits, name) for name in (*Limits.AMOUNTS, "break_until"))
        player.save(update_fields=["has_limits"])
    return limits


def _longer_break(present: int | None, wanted: int | None, now: int) -> int | None:
    if present and (wanted or 0) < present:
        raise ServiceError("break_cannot_shorten", field="break_until", until=format_instant(present))
    if wanted is not None and not now < wanted <= now + MAX_BREAK_DAYS * WAIT_MS:
        raise ServiceError("break_out_of_range", field="break_until", days=MAX_BREAK_DAYS)
    return wanted
