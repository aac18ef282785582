"""The admin's site, on which each form acts once, however often it is sent.

A form has a key, which `core/admin-forms.js` also puts into the page's address. Back asks for the page again with that
address, and so is told that the form was sent, where it would have got a new one with the old values typed in.
"""

import re
import secrets
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils import timezone

from blackjack_api.core import idempotency
from blackjack_api.core.api.routing import scheduled
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord

FIELD = "form_key"
_KEY = re.compile(r"(?P<shown_at>\d{1,12})-[0-9a-f]{32}", re.ASCII)
_UNDER_WAY = 0  # a record's status until its form has been answered
_PATIENCE_SECONDS = 5


def _key_in(request: HttpRequest) -> re.Match[str] | None:
    return _KEY.fullmatch((request.POST if request.method == "POST" else request.GET).get(FIELD, ""))


def _is_expired(key: re.Match[str]) -> bool:
    """Then its record may have been pruned, and nobody can tell whether it was sent."""
    return time.time() - int(key["shown_at"]) > idempotency.KEPT_FOR.total_seconds()


def key_for(request: HttpRequest) -> str:
    key = _key_in(request)
    return key[0] if key and not _is_expired(key) else f"{int(time.time())}-{secrets.token_hex(16)}"


def _claim(record: QuerySet[IdempotencyRecord], **identity: Any) -> IdempotencyRecord | None:
    """None if this request is the first. A double click's second half waits here for the outcome of the first."""
    blank = {"fingerprint": "form", "status": _UNDER_WAY, "body": "", "created_at": timezone.now()}
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while True:
        with write_transaction():
            earlier, is_first = record.get_or_create(**identity, defaults=blank)
        if is_first:
            return None
        if earlier.status != _UNDER_WAY or time.monotonic() > give_up_at:
            return earlier
        time.sleep(0.1)


def shown_once(page: HttpResponse, afterwards: str) -> HttpResponse:
    """Mark a page as the answer to a form that was carried out. Only `afterwards` is kept, for a second sending."""
    page.status_code, page["Location"] = 201, afterwards
    return page


def answer_once(
    request: HttpRequest, answer: Callable[[], HttpResponseBase], page: Callable[[HttpRequest], dict[str, Any]]
) -> HttpResponseBase:
    """`page` gives the admin's context. Only a form that was carried out is answered with a location."""
    if not (key := _key_in(request)):
        return answer()
    identity = {"player_id": request.user.pk, "key": idempotency.digest_of(f"admin/{key[0]}")}
    record = IdempotencyRecord.objects.filter(**identity)

    def refuse(title: str, earlier: IdempotencyRecord | None) -> HttpResponseBase:
        context = {"title": title, "result": earlier and earlier.body, "is_unsure": earlier and not earlier.body}
        return TemplateResponse(request, "admin/form_was_sent.html", page(request) | context)

    if request.method != "POST":
        return refuse("This form has already been sent", earlier) if (earlier := record.first()) else answer()
    if _is_expired(key):
        return refuse("This form is more than a day old", None)
    if (earlier := _claim(record, **identity)) and earlier.body:
        messages.warning(request, "That form had already been sent. Only its first sending was carried out.")
        return HttpResponseRedirect(earlier.body)
    if earlier:
        return refuse("This form has already been sent", earlier)
    response = answer()  # if this fails, the deed may have been done, so the key stays taken
    with write_transaction():
        if response.has_header("Location"):
            record.update(status=302, body=response["Location"].partition("?")[0])  # a search may name a player
        else:
            record.delete()
    return response


class Site(admin.AdminSite):
    site_header = site_title = "Blackjack"

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {"form_key": key_for(request)}

    @scheduled(pool="passwords")
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().login(request, extra_context)

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def once(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            return answer_once(request, lambda: view(request, *args, **kwargs), self.each_context)

        return super().admin_view(once, cacheable)
