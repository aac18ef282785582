"""Hashing a password is slow by design, so a process does one at a time, at a low priority."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from django.contrib.auth.hashers import PBKDF2PasswordHasher


def _lower_priority() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process, and not one thread
        os.nice(5)


@cache
def _executor(process_id: int) -> ThreadPoolExecutor:
    """Return this process's hashing thread. A forked worker has none of its parent's threads."""
    return ThreadPoolExecutor(1, "hashing", _lower_priority)


class BackgroundHasher(PBKDF2PasswordHasher):
    """Django's default hasher, run on the hashing thread. The hashes are the same."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        return _executor(os.getpid()).submit(super().encode, password, salt, iterations).result()
