"""Files that only their owner may read, and that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

DRAFT = ".blackjack-draft-"


def put_in_place(draft: Path, path: Path) -> None:
    """Rename `draft` to `path`, with syncs so that even a power cut leaves the old file or the new one."""
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file that replaces `path` if the block succeeds."""
    descriptor, name = tempfile.mkstemp(prefix=DRAFT, dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            yield file
        put_in_place(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """Yield an empty file in a temporary folder, which also holds the files that SQLite puts beside it."""
    with tempfile.TemporaryDirectory(prefix=DRAFT, dir=folder) as own:
        (path := Path(own, "draft")).touch(0o600)
        yield path
