import argparse

import django

from blackjack_api.cli.failures import failure_as_one_line


def describe(tables: int, voided: int) -> str:
    return (
        f"Replaced the secret seeds of {tables} table{'s' * (tables != 1)},"
        f" and voided {voided} running round{'s' * (voided != 1)}."
    )


def run(options: argparse.Namespace) -> None:
    with failure_as_one_line("Not every table was reseeded, so run this again"):
        django.setup()
        from blackjack_api.backups import schema
        from blackjack_api.core.db.preflight import describe_database, require_database
        from tables.play.services.reseeding import notice_replaced_database, reseed_tables

        require_database()
        schema.require_known_data()
        schema.migrate_forward()
        notice_replaced_database()  # now, or the next start would have the new seeds replaced once more
        print(f"Reseeded {describe_database()}. {describe(*reseed_tables())}")
