"""Migrations on every start; the seeded tables, the groups and the first operator once."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import DatabaseError, connection

from accounts.models import Player
from blackjack_api import environment
from blackjack_api.core.database import ON_POSTGRES, write_transaction
from blackjack_api.core.models import SetupStep
from blackjack_api.core.preflight import migrations_pending, require_database
from blackjack_api.core.refusal import StartupError
from tables.admin.groups import create_groups
from tables.models import Table
from tables.presets import PRESETS
from tables.services.opening import open_table

ADMIN = "admin"
_SETUP_LOCK = 21_21_21  # any number that nothing else in the database locks


def prepare_database() -> None:
    require_database()
    try:
        with _one_node_at_a_time():
            if migrations_pending():
                call_command("migrate", interactive=False, verbosity=0)
            seed_tables()
            seed_groups()
            create_admin()
    except DatabaseError as error:
        raise StartupError(f"Cannot set up the database: {str(error).splitlines()[0]}") from None


@contextmanager
def _one_node_at_a_time() -> Iterator[None]:
    if ON_POSTGRES:
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [_SETUP_LOCK])
    try:
        yield
    finally:
        # Ending the session frees the lock, and keeps its endless lock timeout away from requests.
        connection.close()
        if ON_POSTGRES:
            connection.close_pool()  # type: ignore[attr-defined]


def _is_first_time(step: str) -> bool:
    return SetupStep.objects.get_or_create(name=step)[1]


def seed_tables() -> None:
    with write_transaction():
        # Lists show the newest first, and the first preset belongs on top.
        for table_id, preset in reversed(PRESETS.items()):
            if _is_first_time(f"table {table_id}") and not Table.objects.filter(pk=table_id).exists():
                open_table(table_id=table_id, name=preset.name, variant=preset.variant, rules=preset.rules)


def seed_groups() -> None:
    with write_transaction():
        if _is_first_time("groups"):
            create_groups()


def create_admin() -> None:
    chosen = environment.text("BLACKJACK_ADMIN_PASSWORD")
    password = chosen or secrets.token_urlsafe(12)
    with write_transaction():
        if not _is_first_time("admin") or Player.objects.named(ADMIN).exists():
            return
        Player.objects.create_superuser(ADMIN, password)
    shown = "as in BLACKJACK_ADMIN_PASSWORD" if chosen else f"{password} (shown only this once)"
    print(f"Created the operator `{ADMIN}` with the password {shown}", flush=True)
