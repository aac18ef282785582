"""The subcommands of `blackjack`. Each module has `add_arguments` and `run`, and is imported only when it is called."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from blackjack_api.core.refusal import StartupError
from blackjack_api.core.scalars import parse_whole

T = TypeVar("T")


def parsed_by(parse: Callable[[str], T]) -> Callable[[str], T]:
    """An argument's type from one of our parsers, with its message."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def whole_number(low: int, high: int) -> Callable[[str], int]:
    return parsed_by(lambda text: parse_whole(text, low, high))


def printable(text: str) -> str:
    """A server's text, with nothing left in it that could steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


@contextmanager
def server_errors_as_one_line() -> Iterator[None]:
    from blackjack_api.client import ApiError, Unreachable

    try:
        yield
    except (ApiError, Unreachable) as error:
        raise StartupError(printable(str(error))) from None
