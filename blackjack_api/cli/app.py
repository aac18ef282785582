import argparse
import json

import django
from django.core.management import call_command
from django.db import connection

from blackjack_api.cli.failures import failure_as_one_line
from blackjack_api.values.errors import ServiceError, StartupError
from blackjack_api.values.scalars import parse_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_subparsers(required=True, metavar="add").add_parser(
        "add", description="Add an app, and print its name, key and webhook secret as JSON. The key is shown only once."
    )
    add.add_argument("name", metavar="NAME")
    add.add_argument("--webhook", metavar="URL", default="", help="where to post its events")


def run(options: argparse.Namespace) -> None:
    with failure_as_one_line("The app was not added"):
        django.setup()
        from accounts.integrations.services.apps import add_app
        from accounts.models import MAX_APP_NAME_LENGTH
        from blackjack_api.core.db.preflight import (
            require_database,
            require_migrated_database,
            require_supported_database,
        )

        require_database()
        require_supported_database()
        if not connection.introspection.table_names():  # before the first start
            call_command("migrate", interactive=False, verbosity=0)
        require_migrated_database()
        try:
            app, key = add_app(parse_text(options.name, MAX_APP_NAME_LENGTH), options.webhook.strip())
        except ValueError as error:
            raise StartupError(f"The name will not do. {error}") from None
        except ServiceError as error:
            raise StartupError(" ".join(message for _, message in error.messages_by_field)) from None
        print(json.dumps({"name": app.name, "key": key, "webhook_secret": app.webhook_secret}))
