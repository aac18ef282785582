"""The errors that every layer raises to say no, and the codes that clients can rely on."""

from collections.abc import Mapping

FieldErrors = Mapping[str, "list[str] | FieldErrors"]

STATUS_BY_CODE = {
    "invalid": 400,
    "not_authenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "not_seated": 409,
    "already_seated": 409,
    "seat_taken": 409,
    "not_your_turn": 409,
    "illegal_move": 409,
    "stale_turn": 409,
    "betting_closed": 409,
    "already_bet": 409,
    "insufficient_funds": 409,
    "dealer_cannot_cover": 409,
    "table_closed": 409,
    "limit_reached": 409,
    "too_large": 413,
    "idempotency_mismatch": 422,
    "rate_limited": 429,
    "server_error": 500,
    "busy": 503,
}


class ServiceError(Exception):
    """A request that is not carried out. `detail` tells a person what to do about it."""

    def __init__(
        self, code: str, detail: str, errors: FieldErrors | None = None, retry_after: int = 1, *, status: int = 0
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.errors = errors
        self.retry_after = retry_after
        self.status = status or STATUS_BY_CODE[code]


class StartupError(Exception):
    """A reason not to start, fit to be printed as it is."""


def invalid(errors: FieldErrors) -> ServiceError:
    """Refuse input, naming each field at fault."""
    return ServiceError("invalid", " ".join(_sentences(errors)), errors)


def invalid_field(field: str, message: str) -> ServiceError:
    return invalid({field: [message]})


def _sentences(errors: FieldErrors, prefix: str = "") -> list[str]:
    sentences = []
    for field, fault in errors.items():
        if isinstance(fault, Mapping):
            sentences += _sentences(fault, f"{prefix}{field}.")
        else:
            sentences += [f"{prefix}{field}: {message}" for message in fault]
    return sentences
