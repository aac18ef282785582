"""Which migrations a database has had, which tables those made, and migrating it."""

from collections.abc import Iterable
from typing import Any

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from blackjack_api.core.db.preflight import describe_database
from blackjack_api.values.errors import StartupError

Migration = tuple[str, str]  # its app, and its name


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown(migrations: Iterable[Migration]) -> set[Migration]:
    return set(migrations) - set(MigrationLoader(None).graph.nodes)


def require_known_data() -> list[Migration]:
    """Return the applied migrations. Raise if there are none, or if a newer version applied some."""
    if not (migrations := applied()):
        raise StartupError(f"The database is empty: {describe_database()}. Check DATABASE_URL and BLACKJACK_DATA_DIR.")
    if unknown(migrations):
        raise StartupError("This database was set up by a newer version. Run this command with that version.")
    return migrations


def models_after(migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    """Return the models as these migrations leave them, by table name."""
    state = MigrationLoader(None).project_state(list(migrations))
    models: list[Any] = [*state.apps.get_models(include_auto_created=True), MigrationRecorder.Migration]
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def migrate_to(migrations: Iterable[Migration]) -> None:
    """Apply those of these migrations that are missing, and undo none."""
    executor = MigrationExecutor(connection, _after_each)
    wanted = set(migrations) - set(applied())
    in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(each, False) for each, _ in in_order if (each.app_label, each.name) in wanted]
    executor.migrate(list(wanted), plan)


def _after_each(action: str, *details: object) -> None:
    # Within one transaction, Postgres alters no table whose rows still have checks pending.
    if action == "apply_success" and connection.in_atomic_block:
        connection.check_constraints()


def migrate_forward() -> None:
    migrate_to(MigrationLoader(None).graph.nodes)
    call_command("migrate", interactive=False, verbosity=0)  # only creates the permissions of new models
