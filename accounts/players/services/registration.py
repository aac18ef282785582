"""Creating players. A sign-up can be repeated, since a lost response would take the only token with it."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import reduce
from itertools import count, islice
from operator import or_
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError
from django.utils import timezone
from django.utils.text import slugify

from accounts.models import MAX_USERNAME_LENGTH, USERNAME_PATTERN, Player, Policy
from accounts.players.services.credentials import issue_token
from accounts.players.services.passwords import require_strong_password
from accounts.players.services.reserved_names import is_like_staff, require_not_former, require_unlike_staff
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.names import clean_display_name, passes_for_the_house


def register(*, username: str, password: str | None = None, bot: bool = False) -> Player:
    return _create_player(username, _hash_new_password(username, password), bot=bot)


def usernames_for(name: str, seed: str | None = None) -> Iterator[str]:
    """Yield usernames that suit a name in any script, without end. The first is the nearest, and any may be taken.

    The same seed gives the same usernames.
    """
    stem = slugify(name).replace("-", "_")[: MAX_USERNAME_LENGTH - 8]
    if stem and not is_like_staff(stem) and not passes_for_the_house(stem):
        yield stem
    else:
        stem = "player"
    seed = seed or secrets.token_hex()
    for attempt in count():
        suffix = hashlib.sha256(f"{seed} {attempt}".encode()).hexdigest()
        yield f"{stem}_{suffix[: min(4 + attempt, 7)]}"  # longer each time, in case the short ones run out


def register_named(name: str) -> Player:
    """Create a player without a password for a name that they did not choose here, and so cannot be refused."""
    shown = clean_display_name(name)
    for username in usernames_for(shown):
        with suppress(ServiceError):  # it is taken
            player = register(username=username)
            break
    if shown != username and not is_like_staff(shown):
        player.display_name = shown
        player.save(update_fields=["display_name"])
    return player


def _hash_new_password(username: str, password: str | None) -> str:
    # A taken name is the error to report: its owner may be trying an old, weak password, and can sign in with that.
    if password is not None and not Player.objects.named(username).exists():
        require_strong_password(password, Player(username=username))
    return make_password(password)


def _create_player(username: str, hashed_password: str, *, bot: bool, display_name: str = "") -> Player:
    try:
        with write_transaction():
            player = Player.objects.create(
                username=username, password=hashed_password, is_bot=bot, display_name=display_name
            )
            require_not_former(username, player.pk)
            return player
    except IntegrityError:
        raise ServiceError("username_taken", field="username", username=username) from None


MIN_KEY_LENGTH = 20  # repeating the key gets a token, so it must be hard to guess
REPEATABLE_FOR = timedelta(minutes=10)
MADE_USERNAMES_TRIED = 8


class SignedUp(NamedTuple):
    player: Player
    token: str
    is_repeat: bool


def sign_up(
    *, username: str = "", display_name: str = "", password: str | None = None, bot: bool = False, key: str = ""
) -> SignedUp:
    """Create a player and a token. While that token exists, a repeat with the same key gets another.

    Without a username, one is made from the display name.
    """
    if not (username or display_name):
        raise ServiceError("field_required", field="username")
    request = f"{username} {bot} {key}" + (f"\n{display_name}" if display_name else "")
    digest = hashlib.sha256(request.encode()).hexdigest() if len(key) >= MIN_KEY_LENGTH else None
    # A repeat tries the same usernames in the same order, so even one that races the first finds its player.
    usernames = [username] if username else _usernames_to_try(display_name, digest)
    if repeat := _repeat(usernames, password, digest):
        return repeat
    if not Policy.current().open_registration:
        raise ServiceError("registration_closed")
    require_unlike_staff("display_name", display_name)
    if username and not Player.objects.named(username).exists():  # whoever has it is told so, and signs in
        require_unlike_staff("username", username)
    if not username and password is not None:
        require_strong_password(password, Player(username=usernames[0]))
    hashed = _hash_new_password(usernames[0], password)  # slow by design, so before the transaction
    for each in usernames:
        try:
            with write_transaction():  # one transaction, so a repeat that finds the name taken finds the token too
                player = _create_player(
                    each, hashed, bot=bot, display_name="" if display_name == each else display_name
                )
                return SignedUp(player, issue_token(player, sign_up_digest=digest), is_repeat=False)
        except ServiceError as error:
            if error.reason != "username_taken":
                raise
        if repeat := _repeat([each], password, digest):
            return repeat
    if key and not digest:
        raise ServiceError("username_taken_short_key", field="username", username=usernames[0], min=MIN_KEY_LENGTH)
    raise ServiceError("username_taken", field="username", username=usernames[0])


def _usernames_to_try(display_name: str, seed: str | None) -> list[str]:
    as_typed = [display_name] if re.fullmatch(USERNAME_PATTERN, display_name) else []
    return [*as_typed, *islice(usernames_for(display_name, seed), MADE_USERNAMES_TRIED)]


def _repeat(usernames: list[str], password: str | None, digest: str | None) -> SignedUp | None:
    """Issue another token, if this same request has just created a player under one of these usernames."""
    if digest is None:
        return None
    named = reduce(or_, map(Player.objects.named, usernames))
    recent = {"tokens__sign_up_digest": digest, "tokens__created_at__gte": timezone.now() - REPEATABLE_FOR}
    player = named.filter(is_active=True, **recent).first()
    # The password is not in the digest, where it would be quick to guess.
    if player and (player.check_password(password) if password else not player.has_usable_password()):
        return SignedUp(player, issue_token(player), is_repeat=True)
    return None
