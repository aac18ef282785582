"""Checks that a command makes before it starts, so that a fault is one line and no traceback."""

import psycopg
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from blackjack_api.core.database import ON_POSTGRES, first_line, own_connection_parameters
from blackjack_api.core.refusal import StartupError


def require_database() -> None:
    try:
        if ON_POSTGRES:
            # Past the pool, which would try again and again and then report only that it gave up.
            psycopg.connect(**own_connection_parameters()).close()
        else:
            connection.ensure_connection()
    except (psycopg.Error, DatabaseError) as error:
        where = "that DATABASE_URL names" if ON_POSTGRES else connection.settings_dict["NAME"]
        raise StartupError(f"Cannot open the database {where}: {first_line(error)}") from None


def migrations_pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def require_migrated_database() -> None:
    require_database()
    if migrations_pending():
        raise StartupError("The database is not set up for this version. Start `blackjack serve` once, to migrate it.")
