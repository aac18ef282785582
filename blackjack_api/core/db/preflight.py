"""Checks that a command makes before it starts, so that a problem is reported in one line, not a traceback."""

import logging
import sqlite3

import psycopg
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one, first_line, own_connection_parameters
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import printable

_WITHOUT_OPTIONS = ". Behind a pooler that refuses it, set BLACKJACK_STARTUP_OPTIONS=off."
_HELD_UP = "Postgres has no {} on this connection, so a table may be held up for ever."
_SETTINGS = (  # each with the value that does harm, the right one, and the harm
    ("lock_timeout", "0", "3s", _HELD_UP),
    ("idle_in_transaction_session_timeout", "0", "5s", _HELD_UP),
    ("jit", "on", "off", "Postgres has {} on for this connection, so moves slow down as history grows."),
)
_REMEDY = "%s Run: ALTER ROLE <the role in DATABASE_URL> SET %s = '%s'"
_OLDEST_SQLITE = (3, 33)  # for UPDATE ... FROM

logger = logging.getLogger(__name__)


def describe_database() -> str:
    """Describe the database for a message, without its password."""
    config = connection.settings_dict
    if not ON_POSTGRES:
        return printable(f"the SQLite file {config['NAME']}")
    addresses = zip(config["HOST"].split(","), config["PORT"].split(","), strict=True)
    servers = " or ".join(f"{host or 'the default host'}{port and ' port '}{port}" for host, port in addresses)
    return printable(f"the Postgres database {config['NAME']} at {servers}")


def require_database() -> None:
    try:
        if ON_POSTGRES:
            # Bypass the pool, which would try again and again and then report only that it gave up.
            with psycopg.connect(**own_connection_parameters(), autocommit=True) as database:
                for name, wrong, right, harm in _SETTINGS:
                    if database.execute(f"SHOW {name}").fetchone() == (wrong,):
                        logger.warning(_REMEDY, harm.format(name), name, right)
        else:
            connection.ensure_connection()
    except (psycopg.Error, DatabaseError) as error:
        where = "that DATABASE_URL names" if ON_POSTGRES else connection.settings_dict["NAME"]
        hint = _WITHOUT_OPTIONS if "startup parameter" in str(error) else ""
        raise StartupError(f"Cannot open the database {where}: {first_line(error)}{hint}") from None


def require_supported_database() -> None:
    """Check the encoding or version before serving or restoring. Backups and audits must work without this."""
    if ON_POSTGRES and (encoding := fetch_one("SHOW server_encoding")[0]) != "UTF8":
        raise StartupError(
            f"The encoding of {describe_database()} is {encoding}, which cannot hold every name. Make another with"
            " `createdb --encoding=UTF8 --template=template0`. `blackjack backup` and `restore` move any data to it."
        )
    if not ON_POSTGRES and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StartupError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and 3.33 or newer is needed."
            " Use a newer Python or SQLite, or set DATABASE_URL to a Postgres."
        )


def migrations_pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def require_migrated_database() -> None:
    require_database()
    if migrations_pending():
        raise StartupError(
            f"The database is not set up for this version: {describe_database()}."
            " Start `blackjack serve` once, to migrate it."
        )
