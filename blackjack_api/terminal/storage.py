"""The files of the terminal game: its tokens and its private server's data, which only this user can read."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import platformdirs

from blackjack_api.environment import own_folder
from blackjack_api.values.errors import StartupError


def private_game_folder() -> Path:
    return own_folder(platformdirs.user_data_path("blackjack-api"), "private-game")


def token_file(server: str) -> Path:
    return own_folder(platformdirs.user_config_path("blackjack-api"), "tokens") / quote(server, safe="")


def read_secret(path: Path) -> str | None:
    """Return the token or password in a file, or None if the file is missing or corrupt."""
    with suppress(OSError, UnicodeError):
        secret = path.read_text("utf-8-sig").strip()
        if secret and secret.isascii() and secret.isprintable():
            return secret
    return None


def write_secret(path: Path, secret: str) -> None:
    try:
        descriptor, temporary = tempfile.mkstemp(dir=path.parent)  # with the mode 0600
        with open(descriptor, "w") as file:
            file.write(secret)
        os.replace(temporary, path)
    except OSError as error:
        raise StartupError(f"Cannot write {path}: {error.strerror}.") from None
