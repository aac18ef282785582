import argparse
from datetime import UTC, datetime

import django

from blackjack_api.cli.failures import failure_as_one_line
from blackjack_api.values import dates
from blackjack_api.values.times import format_datetime


def _past_time(text: str) -> str:
    try:
        moment = dates.parse_start(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if moment > datetime.now(UTC):
        raise argparse.ArgumentTypeError("That time is in the future. Without an offset, it is in UTC.")
    return format_datetime(moment)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "the time that the data was put back to; each app then gets a `restored` event"
    parser.add_argument("--restored-to", metavar="TIME", type=_past_time, help=about)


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
        print(f"Reseeded {describe_database()}. {describe(*reseed_tables(options.restored_to))}")
