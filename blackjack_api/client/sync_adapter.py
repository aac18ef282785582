"""Lets one definition of a call serve both the blocking client and the async one.

A call is written as a coroutine. The async client hands it to its caller. The blocking client runs it to its end in one
step and without an event loop, which works because its transport blocks where the other would suspend.
"""

import functools
import inspect
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, Generic, ParamSpec, Protocol, TypeVar, cast, overload

P = ParamSpec("P")
Item = TypeVar("Item")
Plain = TypeVar("Plain")
Pending = TypeVar("Pending")
Result = TypeVar("Result", covariant=True)


class _Method(Protocol[P, Result]):
    """The type of an unbound method. With `Concatenate`, mypy would refuse one that takes any keyword."""

    def __call__(_, self: Any, *arguments: P.args, **keywords: P.kwargs) -> Result: ...


class Blocking:
    """Marks a class whose calls return their results."""


class Awaited:
    """Marks a class whose calls are awaited."""


class SyncAdapter(Generic[P, Plain, Pending]):
    """A descriptor for a method that returns `Plain` in a `Blocking` class, and `Pending` in an `Awaited` one."""

    def __init__(self, method: _Method[P, Pending], resolve: Callable[[Pending], Plain]) -> None:
        @functools.wraps(method)
        def blocking(*arguments: Any, **keywords: Any) -> Plain:
            return resolve(method(*arguments, **keywords))

        self._blocking, self._awaited = blocking, method

    @overload
    def __get__(self, instance: None, owner: type) -> Callable[..., Any]: ...
    @overload
    def __get__(self, instance: Blocking, owner: type) -> Callable[P, Plain]: ...
    @overload
    def __get__(self, instance: Awaited, owner: type) -> Callable[P, Pending]: ...
    def __get__(self, instance: object, owner: type) -> Any:
        function: Any = self._blocking if issubclass(owner, Blocking) else self._awaited
        return function.__get__(instance, owner)


async def result_of(returned: Any) -> Any:
    """Return the result of a function that may or may not be async."""
    return await returned if inspect.isawaitable(returned) else returned


def _run_to_end(coroutine: Coroutine[Any, Any, Item]) -> Item:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(Item, end.value)
    coroutine.close()
    raise RuntimeError("A call of the blocking client awaited something other than its transport.")


def _iterate(items: AsyncGenerator[Item, None]) -> Generator[Item, None, None]:
    try:
        while True:
            yield _run_to_end(items.asend(None))
    except StopAsyncIteration:
        return
    finally:
        _run_to_end(items.aclose())


def call(method: _Method[P, Coroutine[Any, Any, Item]]) -> SyncAdapter[P, Item, Coroutine[Any, Any, Item]]:
    """Adapt a coroutine method."""
    return SyncAdapter(method, _run_to_end)


def series(
    method: _Method[P, AsyncGenerator[Item, None]],
) -> SyncAdapter[P, Generator[Item, None, None], AsyncGenerator[Item, None]]:
    """Adapt an async generator method, for use with `for` or with `async for`."""
    return SyncAdapter(method, _iterate)
