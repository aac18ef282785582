"""What `simulate` and `indices` share: the flags for the game and the count, and reporting to a terminal."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Any

from blackjack_api.cli.arguments import add_count_flags, add_rule_flags
from blackjack_api.values.errors import StartupError
from tables.engine.variants import DEFAULT_VARIANT
from tables.simulator.counts import COUNTS
from tables.simulator.options import RULES, SIMULATED, OptionError
from tables.simulator.reporter import Reporter


def add_game_and_count(parser: argparse.ArgumentParser, note: str = "") -> None:
    parser.add_argument("--variant", type=str.lower, choices=list(SIMULATED), default=DEFAULT_VARIANT, help="the game")
    add_count_flags(parser, f"{', '.join(COUNTS)}, or ten tags for the ace and then 2 to 10")
    add_rule_flags(parser, RULES.values(), f"The defaults are blackjack's. {note}".strip())


def keywords(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("variant", *names, *RULES) if name in options}


@contextmanager
def errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise StartupError(error.with_flags) from None
    except BrokenExecutor:
        raise StartupError("A worker process was killed, so the simulation has no result.") from None


class TerminalReporter(Reporter):
    def __init__(self, *, narrates: bool = False, prints_json: bool = False) -> None:
        self._shows_progress = sys.stderr.isatty() and not narrates
        self._narration = sys.stderr if prints_json else sys.stdout

    def note(self, text: str) -> None:
        print(f"blackjack: note: {text}", file=sys.stderr)

    def narrate(self, text: str) -> None:
        print(text, file=self._narration)

    @contextmanager
    def progress(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        if not self._shows_progress:
            yield lambda done: None
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task(title, total=total)
            yield lambda done: progress.update(task, completed=done)

    @contextmanager
    def compiling(self) -> Iterator[None]:
        # LLVM calls back into Python, where a KeyboardInterrupt would be printed and then ignored.
        on_interrupt = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
