"""Checking that a secret key is this database's. A node with another would sign out every browser that reaches it."""

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.db import connection
from django.utils import timezone
from django.utils.crypto import salted_hmac

from blackjack_api.core.models import Installation

_SESSIONS_TRIED = 100


def _digest(key: str) -> str:
    return salted_hmac("blackjack.secret_key", "", secret=key, algorithm="sha256").hexdigest()


def _has_signed(key: str, session_data: str) -> bool:
    try:
        signing.loads(session_data, key=key, salt=SessionStore().key_salt, fallback_keys=[])
    except signing.BadSignature:
        return False
    return True


def is_database_key(key: str) -> bool:
    """Compare with the recorded key. Until there is one, accept a key that signed a recent session, or any if none."""
    is_migrated = Installation._meta.db_table in connection.introspection.table_names()
    if is_migrated and (recorded := Installation.objects.values_list("key_digest", flat=True).first()):
        return recorded == _digest(key)
    sessions = Session.objects.filter(expire_date__gt=timezone.now()).order_by("-expire_date")[:_SESSIONS_TRIED]
    return not sessions or any(_has_signed(key, session.session_data) for session in sessions)


def record_key() -> None:
    """Make this process's key the database's."""
    installation, digest = Installation.objects.get_or_create(pk=1)[0], _digest(settings.SECRET_KEY)
    if installation.key_digest != digest:  # a node may start while the database is read-only
        installation.key_digest = digest
        installation.save(update_fields=["key_digest"])
