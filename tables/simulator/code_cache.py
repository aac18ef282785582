"""Keeps machine code between runs. A file that is missing, damaged or unwritable only costs another compilation."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import platformdirs

_CHECKSUM_BYTES = sha256().digest_size


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    yield Path(__file__).with_name("__pycache__")
    with suppress(RuntimeError):  # a user without a home
        yield platformdirs.user_cache_path("blackjack-api")


def _checksum(name: str, code: bytes) -> bytes:
    return sha256(name.encode() + code).digest()


def read(name: str) -> bytes | None:
    for folder in _folders():
        with suppress(OSError):
            content = (folder / name).read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == _checksum(name, code):
                return code
    return None


def write(name: str, code: bytes) -> None:
    """Write to the first folder that allows it. Runs may do so at once: `read` refuses a half-written file."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(_checksum(name, code) + code)
            return
