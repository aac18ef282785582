"""The exceptions of the client."""

from decimal import Decimal
from typing import Any

import httpx

from blackjack_api.client.addresses import BASE_PATH, without_invite

RETRY_STATUSES = (408, 429, 502, 503, 504)


def _describe(response: httpx.Response) -> str:
    """Describe a response that did not come from the API itself."""
    url = without_invite(response.url)
    if response.has_redirect_location:
        target = without_invite(response.url.join(response.headers["Location"]))
        if BASE_PATH in target:
            return f"This server has moved, or wants HTTPS. Use the address {target.partition(BASE_PATH)[0]}"
        return f"{url} redirects to {target}, which is not the API."
    if response.status_code in (401, 403, 407, *RETRY_STATUSES):
        return f"A proxy on the way to {url} answered {response.status_code} {response.reason_phrase}."
    return f"{url} answered {response.status_code}, and is no blackjack API."


class ApiError(Exception):
    """An error response. `code` and the finer `reason` are stable, and `params` has the figures in the message.

    The message is for people, and its words may change. `errors` has the messages by field.
    `final` says that a request with `pay` can never be played, so the app may give the money back.
    """

    def __init__(self, response: httpx.Response) -> None:
        problem = response.json() if response.headers.get("Content-Type") == "application/problem+json" else {}
        super().__init__(problem.get("detail") or _describe(response))
        self.status = response.status_code
        self.code: str = problem.get("code", "unexpected")
        self.reason: str = problem.get("reason", "unexpected")
        self.params: dict[str, Any] = problem.get("params") or {}
        self.errors: dict[str, Any] = problem.get("errors") or {}
        self.final: bool = problem.get("final") is True


class Unreachable(Exception):
    """No response came in time, or none can. A change may or may not have been made."""


class NotEnoughCoins(Exception):
    """A wallet's `debit` returned False, so nothing was staked. `cost` is what it was asked for."""

    def __init__(self, cost: int | Decimal) -> None:
        super().__init__(f"That costs {cost}, which is more than you have.")
        self.cost = cost


class AlreadyPaid(Exception):
    """A wallet has seen this key before, so it did nothing."""
