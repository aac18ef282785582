"""Migrations on every start; the seeded tables, the groups and the first operator once."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DatabaseError, connection

from accounts.models import Player
from blackjack_api import environment
from blackjack_api.core.database import ON_POSTGRES, first_line, own_connection_parameters, write_transaction
from blackjack_api.core.models import SetupStep
from blackjack_api.core.preflight import migrations_pending, require_database
from blackjack_api.core.uptime import start_pulse
from blackjack_api.values.refusals import StartupError
from tables.admin.groups import create_groups
from tables.models import Table
from tables.services.opening import PRESETS, open_table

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
            start_pulse()
    except (DatabaseError, psycopg.Error) as error:
        reason = first_line(error)
        if "prepared statement" in reason:
            reason += ". Behind a pooler that does not keep them, set BLACKJACK_PREPARED_STATEMENTS=off."
        raise StartupError(f"Cannot set up the database: {reason}") from None
    # This thread needs no more connections, and a supervisor of workers none at all.
    connection.close()
    if ON_POSTGRES:
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def _one_node_at_a_time() -> Iterator[None]:
    """The lock belongs to a transaction of its own. A session's would stay behind in a pooler's connection."""
    if not ON_POSTGRES:
        yield
        return
    with psycopg.connect(**own_connection_parameters()) as holder:
        holder.execute("SET LOCAL lock_timeout = 0")
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        holder.execute(f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})")
        yield


def _is_first_time(step: str) -> bool:
    return SetupStep.objects.get_or_create(name=step)[1]


def seed_tables() -> None:
    """Only a new installation's. An upgrade puts nothing on an operator's floor."""
    with write_transaction():
        if not _is_first_time("table classic"):  # the step's name in every release
            return
        # Lists show the newest first, and the first preset belongs on top.
        for table_id, preset in reversed(PRESETS.items()):
            if not Table.objects.filter(pk=table_id).exists():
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
        try:
            Player.objects.create_superuser(ADMIN, password)
        except ValidationError as error:
            raise StartupError(f"Choose another BLACKJACK_ADMIN_PASSWORD. {' '.join(error.messages)}") from None
    shown = "as in BLACKJACK_ADMIN_PASSWORD" if chosen else f"{password} (shown only this once)"
    print(f"Created the operator `{ADMIN}` with the password {shown}", flush=True)
