"""The names that a player cannot take: those of a role such as `admin`, of staff, and others' former usernames."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from accounts.models import FormerName, Player
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.names import ROLE_NAMES, passes_for_a_role, readings


def _staff_names() -> set[str]:
    staff = Player.objects.filter(is_staff=True).values_list("username", "display_name")
    return {name for names in staff for name in names if name}


def is_like_staff(name: str) -> bool:
    return passes_for_a_role(name) or any(readings(name) & readings(each) for each in _staff_names())


def require_unlike_staff(field: str, name: str) -> None:
    if name and is_like_staff(name):
        raise ServiceError("name_of_staff", field=field)


def named_like_staff() -> Q:
    """Match the public's players who have such a name all the same, since they had it first. Only case is ignored."""
    names = {*ROLE_NAMES, *(name.lower() for name in _staff_names())}
    players = Player.objects.alias(user=Lower("username"), shown=Lower("display_name"))
    return Q(pk__in=players.filter(Q(user__in=names) | Q(shown__in=names), is_staff=False, app=None).values("pk"))


def former_names(username: str) -> QuerySet[FormerName]:
    return FormerName.objects.alias(lowered=Lower("username")).filter(lowered=username.strip().lower())


def require_not_former(username: str, player_id: int) -> None:
    """Call this after writing the username: that waits for a rename under way, which this then sees."""
    if former_names(username).exclude(player=player_id).exists():
        raise ServiceError("username_taken", field="username", username=username)
