"""Finding a request's view before Django runs it, and how a view asks the server to schedule its requests."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from django.urls import Resolver404, ResolverMatch, resolve

View = TypeVar("View")

_MAY_HOLD_PASSWORD = re.compile(rb"password|[%\\\0]", re.IGNORECASE)  # the word may also be written in escapes


class Scheduling(NamedTuple):
    """A view's `scheduling` attribute. A view without one runs on the general pool."""

    pool: Literal["moves", "general", "streams", "heavy", "passwords", "providers"] = "general"
    changes_table: bool = False  # its writes wait in the queue of the table `id`, and then run on the pool for moves
    group_commit: bool = False  # it keeps the rules in `blackjack_api.core.db.group_commit`
    read_only: bool = False  # its POST changes nothing

    def is_write(self, environ: Mapping[str, Any]) -> bool:
        return not self.read_only and environ["REQUEST_METHOD"] not in ("GET", "HEAD", "OPTIONS")

    def pool_for(self, environ: Mapping[str, Any]) -> str:
        if self.changes_table and self.is_write(environ):
            return "moves"
        if self.pool == "passwords" and not _MAY_HOLD_PASSWORD.search(environ["wsgi.input"].getvalue()):
            return "general"  # a guest need not wait while other people's passwords are hashed
        return self.pool


DEFAULT_SCHEDULING = Scheduling()


def scheduled(**options: Any) -> Callable[[View], View]:
    """Set `scheduling` on a view that is a function."""

    def decorate(view: View) -> View:
        vars(view)["scheduling"] = Scheduling(**options)
        return view

    return decorate


@lru_cache(maxsize=1024)
def resolve_path(path: str) -> tuple[str, ResolverMatch | None]:
    """Return the path that has a view, and its match. A trailing slash is dropped if only that makes it match.

    So the API takes both spellings without a redirect, which would turn a POST into a GET.
    """
    for candidate in dict.fromkeys([path, path.removesuffix("/")]):
        with suppress(Resolver404):
            match = resolve(candidate)
            match.tried = []  # only Django's debug page reads this list, which would take most of the cache's memory
            return candidate, match
    return path, None
