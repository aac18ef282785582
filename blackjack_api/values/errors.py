"""The errors that every layer raises to refuse a request or a start."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from blackjack_api.values.reasons import CODE_BY_REASON, MESSAGES, STATUS_BY_CODE, STATUS_BY_REASON

STARTUP_FAILURE = 3  # an exit status; with it, uvicorn and gunicorn do not start a worker again and again


class ServiceError(Exception):
    """An error that rejects a request. `reason` names a message in `reasons`, and `params` fill that in.

    With the parameter `field`, the message is also listed under that field in `errors`.
    """

    def __init__(self, reason: str, *, retry_after: int = 1, **params: Any) -> None:
        self.reason, self.params, self.retry_after = reason, params, retry_after
        self.code = CODE_BY_REASON[reason]
        self.status = STATUS_BY_REASON.get(reason) or STATUS_BY_CODE[self.code]
        self.detail = MESSAGES[self.code][reason].format(**params).strip()
        field = params.get("field")
        self.messages_by_field = [] if field is None else [(field, self.detail.removeprefix(f"{field}: "))]

    def __str__(self) -> str:
        return self.detail

    @property
    def errors(self) -> dict[str, Any]:
        """The messages by field. Those of a field such as `rules.decks` are nested under `rules`."""
        errors: dict[str, Any] = {}
        may_nest = all(field != "rules" for field, _ in self.messages_by_field)
        for field, message in self.messages_by_field:
            if may_nest and field.startswith("rules."):
                errors.setdefault("rules", {}).setdefault(field.removeprefix("rules."), []).append(message)
            else:
                errors.setdefault(field, []).append(message)
        return errors


class InvalidValue(ValueError):
    """A parser's error, with a `reason`. The parser does not know the field; `invalid_field` adds that."""

    def __init__(self, reason: str, **params: Any) -> None:
        super().__init__(MESSAGES["invalid"][reason].removeprefix("{field}: ").format(**params))
        self.reason, self.params = reason, params


class StartupError(Exception):
    """An error that stops a command or the server from starting. Its message is printed as it is."""


@contextmanager
def on_os_error(what_failed: str, advice: str = "") -> Iterator[None]:
    """Turn an OSError in the block into a StartupError."""
    try:
        yield
    except OSError as error:
        raise StartupError(f"{what_failed}: {error.strerror}. {advice}".rstrip()) from None


def invalid_field(field: str, error: ValueError | str) -> ServiceError:
    if isinstance(error, InvalidValue):
        return ServiceError(error.reason, field=field, **error.params)
    return ServiceError("invalid_value", field=field, message=str(error))


def combined(errors: Iterable[ServiceError]) -> ServiceError:
    """Return one error that names every invalid field. Its `reason` and `params` are those of the first."""
    first, *others = errors
    for other in others:
        first.detail += f" {other.detail}"
        first.messages_by_field += other.messages_by_field
    return first
