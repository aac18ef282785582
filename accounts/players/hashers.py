"""Hashing a password is slow by design, so a process does one at a time, and gives way to all else meanwhile."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from blackjack_api.core.cores import use_any_core


def _give_way() -> None:
    use_any_core()
    if sys.platform == "linux":  # elsewhere this would slow the whole process, and not one thread
        os.nice(5)


@cache
def _hashing(process_id: int) -> ThreadPoolExecutor:
    """One for each process, since a forked worker has none of its parent's threads."""
    return ThreadPoolExecutor(1, "hashing", _give_way)


class BackgroundHasher(PBKDF2PasswordHasher):
    """Django's default, with the same hashes."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        return _hashing(os.getpid()).submit(super().encode, password, salt, iterations).result()
