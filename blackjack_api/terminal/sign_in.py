"""Signs the player in: with the saved token while it works, or else with a new one."""

import secrets
from pathlib import Path

from blackjack_api.client import ApiError, Client
from blackjack_api.terminal import storage
from blackjack_api.terminal.errors import explain, ignoring
from blackjack_api.terminal.screen import Screen

PRIVATE_NAME = "Player"
_BANNED = ("banned", "banned_until")
_NAME_TAKEN = ("username_taken", "username_taken_short_key")


def resume(client: Client, token_file: Path) -> bool:
    """Give the client the token that is saved in a file. Returns whether there is one and it works."""
    client.token = storage.read_secret(token_file)
    if client.token:
        try:
            client.me()
        except ApiError as error:
            # A ban ends the game with its message. A new name would replace the token, which a guest needs afterwards.
            if error.code != "not_authenticated" or error.reason in _BANNED:
                raise
        else:
            return True
    client.token = None
    return False


def sign_in(screen: Screen, client: Client) -> None:
    token_file = storage.token_file(client.url)
    if resume(client, token_file):
        return
    if token_file.exists():
        screen.say("The server no longer accepts your token. Sign in again, or choose a new name.", "yellow")
    while client.token is None:
        try:
            if name := screen.ask("Your name").strip():
                _try_name(screen, client, name)
        except ApiError as error:
            if error.code not in ("invalid", "not_authenticated"):
                raise
            screen.say(explain(error), "red")
    storage.write_secret(token_file, client.token)


def _register(screen: Screen, client: Client, name: str) -> None:
    """Try the name as a username first, since whoever has that one may want to sign in."""
    with ignoring("bad_username"):
        client.register(name)
    if client.token is None:
        client.register(display_name=name)
        screen.say(f"Your username is {client.me()['username']}.")


def _try_name(screen: Screen, client: Client, name: str) -> None:
    try:
        _register(screen, client, name)
    except ApiError as error:
        if error.reason not in (*_NAME_TAKEN, "registration_closed"):
            raise
        screen.say(explain(error), "yellow")
        if password := screen.ask("Its password, or Enter for another name", secret=True):
            with ignoring("second_factor_missing"):
                client.sign_in(name, password)
            if client.token is None:
                client.sign_in(name, password, screen.ask("The code of your second factor").strip())


def sign_in_privately(client: Client) -> None:
    """Sign in to the private game. Its token and password are kept with its data, so they work on any port."""
    folder = storage.private_game_folder()
    if resume(client, folder / "token"):
        return
    # The password gets a new token if the saved one is revoked.
    if not (password := storage.read_secret(folder / "password")):
        storage.write_secret(folder / "password", password := secrets.token_urlsafe())
    with ignoring(*_NAME_TAKEN):
        client.register(PRIVATE_NAME, password)
    if client.token is None:
        client.sign_in(PRIVATE_NAME, password)
    storage.write_secret(folder / "token", str(client.token))
