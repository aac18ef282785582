"""The errors that stop a restore from starting, shared by SQLite and Postgres."""

from blackjack_api.core.db.preflight import describe_database
from blackjack_api.values.errors import StartupError


def in_use() -> StartupError:
    return StartupError(
        f"The database is in use: {describe_database()}. Stop every `blackjack serve` and `blackjack clock` first."
    )


def holds_data() -> StartupError:
    return StartupError(f"A restore would replace the data in {describe_database()}. Add --force if you want that.")
