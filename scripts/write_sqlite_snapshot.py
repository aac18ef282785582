"""Migrates an empty SQLite database, and prints it as SQL for blackjack_api/server/sqlite_snapshot.sql."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

HEADER = "-- Written by scripts/write_sqlite_snapshot.py. Do not edit."


def migrated_database(folder: str) -> Path:
    manage = Path(__file__).resolve().parent.parent / "manage.py"
    # None of the caller's settings are passed on, so that no other database can be migrated.
    environment = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_"))}
    environment["PYTHONHASHSEED"] = "0"  # Django words a constraint on JSON in the order of a set
    command = [sys.executable, str(manage), "migrate", "--verbosity=0"]
    subprocess.run(command, env=environment | {"BLACKJACK_DATA_DIR": folder}, check=True)
    return Path(folder, "blackjack.sqlite3")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(migrated_database(folder))) as database:
        database.execute("UPDATE django_migrations SET applied = ''")  # filled in when the snapshot is loaded
        _begin, *statements, _commit = database.iterdump()  # it is loaded in a transaction of Django's
    print(HEADER, *statements, sep="\n")


if __name__ == "__main__":
    main()
