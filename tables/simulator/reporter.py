"""How a run tells its caller what it is doing."""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext


class Reporter:
    """The quiet one, for Python programs. The command line has a subclass that shows progress."""

    def note(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)

    def narrate(self, text: str) -> None:
        print(text)

    def progress(self, title: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        """Surround a long step. The function is told how much of `total` is done."""
        return nullcontext(lambda done: None)

    def compiling(self) -> AbstractContextManager[object]:
        return nullcontext()
