"""Bans: setting and lifting one, ending it when its time is up, and telling the player of it."""

from datetime import datetime

from django.utils import timezone

from accounts.models import Ban, Player
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import format_datetime

NO_BAN, UNRECORDED_BAN = "none", "unrecorded"
ENDED_AT_A_TIME = 100


def ban_version(player_id: int) -> str:
    """Return a word that differs for each ban, so that a form can say which one it is about."""
    if Player.objects.filter(pk=player_id, is_active=True).exists():
        return NO_BAN
    return str(Ban.objects.filter(player=player_id).values_list("pk", flat=True).first() or UNRECORDED_BAN)


def _take_away(player_id: int, version: str) -> None:
    lock_player(player_id)
    if ban_version(player_id) != version:
        raise ServiceError("ban_changed")
    Ban.objects.filter(player=player_id).delete()


def ban(player_id: int, *, replacing: str, message: str, until: datetime | None) -> None:
    with write_transaction():
        _take_away(player_id, replacing)
        Ban.objects.create(player_id=player_id, message=message, until=until)
        Player.objects.filter(pk=player_id).update(is_active=False)


def lift(player_id: int, version: str) -> None:
    with write_transaction():
        _take_away(player_id, version)
        Player.objects.filter(pk=player_id).update(is_active=True)


def _end_if_over(player_id: int) -> bool:
    """Lift a ban whose time is up. Returns whether the player is enabled now."""
    row = Player.objects.filter(pk=player_id, deleted_at=None)
    with write_transaction():
        # The player's row is locked first, as it is by a new ban or a deletion, neither of which may be undone.
        is_present = bool(row.select_for_update(no_key=True).values("pk"))
        if Ban.objects.filter(player=player_id, until__lte=timezone.now()).delete()[0] and is_present:
            row.update(is_active=True)
        return row.filter(is_active=True).exists()


def end_expired_bans() -> int:
    """End the bans of those who have not come back by themselves. Returns how many that was."""
    expired = list(Ban.objects.filter(until__lte=timezone.now()).values_list("player", flat=True)[:ENDED_AT_A_TIME])
    for player_id in expired:
        _end_if_over(player_id)
    return len(expired)


def refusal(player: Player, *, forbidden: bool = False) -> ServiceError | None:
    """Return the error that tells a player of their ban, or None if they may come in, which costs no query.

    Call it only for someone who has shown that player's credential. The status is 401, or with `forbidden` 403.
    """
    if player.is_active:
        return None
    found = Ban.objects.filter(player=player.pk).first() or Ban()
    if found.until and found.until <= timezone.now() and _end_if_over(player.pk):
        player.is_active = True
        return None
    if found.until is None:
        return ServiceError("player_disabled" if forbidden else "banned", why=found.message)
    reason = "player_disabled_until" if forbidden else "banned_until"
    return ServiceError(reason, why=found.message, until=format_datetime(found.until))


def require_not_banned(player: Player, *, forbidden: bool = False) -> None:
    if error := refusal(player, forbidden=forbidden):
        raise error
