import argparse

import django
from django.conf import settings

from blackjack_api.cli.failures import failure_as_one_line


def run(options: argparse.Namespace) -> None:
    with failure_as_one_line("The key was not changed"):
        django.setup()
        from blackjack_api.core.db.preflight import describe_database, require_migrated_database
        from blackjack_api.core.db.secret_key import is_database_key, record_key

        require_migrated_database()
        is_new = not is_database_key(settings.SECRET_KEY)
        record_key()
    if is_new:
        print(f"Changed the secret key of {describe_database()}. Start every node with this key.")
    else:
        print(f"This is already the secret key of {describe_database()}.")
