import argparse

import django

from blackjack_api.cli.failures import failure_as_one_line
from blackjack_api.values.errors import StartupError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("username", help="a member of staff, such as admin")
    parser.add_argument(
        "--new-password", action="store_true", help="also replace their password, and print the new one"
    )


def run(options: argparse.Namespace) -> None:
    with failure_as_one_line("Nobody was unlocked"):
        django.setup()
        from accounts.models import Player
        from accounts.players.services.unlocking import unlock
        from blackjack_api.core.db.preflight import require_migrated_database

        require_migrated_database()
        if not (player := Player.objects.named(options.username).filter(is_staff=True).first()):
            raise StartupError(f"No member of staff is called {options.username!r}.")
        password = unlock(player, new_password=options.new_password)
    print(f"{player.username} is enabled, has no second factor, and can sign in at /admin/.")
    if password:
        print(f"Their new password: {password}")
