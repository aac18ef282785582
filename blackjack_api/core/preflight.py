"""Checks that a command makes before it starts, so that a fault is one line and no traceback."""

import psycopg
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from blackjack_api.core.database import ON_POSTGRES
from blackjack_api.core.refusal import StartupError


def require_database() -> None:
    try:
        if ON_POSTGRES:
            # Past the pool, which would try again and again and then report only that it gave up.
            psycopg.connect(**connection.get_connection_params()).close()
        else:
            connection.ensure_connection()
    except (psycopg.Error, DatabaseError) as error:
        where = "that DATABASE_URL names" if ON_POSTGRES else connection.settings_dict["NAME"]
        reason = str(error).strip().partition("\n")[0]
        raise StartupError(f"Cannot open the database {where}: {reason}") from None


def migrations_pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def require_migrated_database() -> None:
    require_database()
    if migrations_pending():
        raise StartupError("The database is not set up for this version. Start `blackjack serve` once, to migrate it.")
