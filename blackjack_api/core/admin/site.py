"""The admin site, on which each form takes effect once, however often it is submitted.

Each form has a key, which `core/admin-forms.js` also puts into the page's URL. The Back button then requests that
URL and is told that the form was sent, instead of getting a fresh form with the old values filled in.
"""

import re
import secrets
import time
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, QueryDict
from django.template.response import TemplateResponse
from django.utils import timezone

from blackjack_api.core import idempotency
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord, Service

FIELD = "form_key"
_KEY = re.compile(r"(?P<shown_at>\d{1,12})-[0-9a-f]{32}", re.ASCII)
_IN_PROGRESS = 0  # a record's status while its form is being handled
_WAIT_SECONDS = 5


def _key_in(request: HttpRequest) -> re.Match[str] | None:
    return _KEY.fullmatch((request.POST if request.method == "POST" else request.GET).get(FIELD, ""))


def _is_expired(key: re.Match[str]) -> bool:
    """Return whether a key is so old that its record may be gone. Nobody can then tell whether it was used."""
    return time.time() - int(key["shown_at"]) > idempotency.KEPT_FOR.total_seconds()


def key_for(request: HttpRequest) -> str:
    key = _key_in(request)
    return key[0] if key and not _is_expired(key) else f"{int(time.time())}-{secrets.token_hex(16)}"


def _claim(record: QuerySet[IdempotencyRecord], **identity: Any) -> IdempotencyRecord | None:
    """Claim a form's key and return None, or wait for the request that holds it and return that one's record."""
    blank = {"fingerprint": "form", "status": _IN_PROGRESS, "body": "", "created_at": timezone.now()}
    give_up_at = time.monotonic() + _WAIT_SECONDS
    while True:
        with write_transaction():
            earlier, is_first = record.get_or_create(**identity, defaults=blank)
        if is_first:
            return None
        if earlier.status != _IN_PROGRESS or time.monotonic() > give_up_at:
            return earlier
        time.sleep(0.1)


def _without_key(address: str) -> str:
    """Take a used key out of a redirect. After "Save and continue editing", Django repeats the page's whole query."""
    parts = urlsplit(address)
    query = QueryDict(parts.query, mutable=True)
    return parts._replace(query=query.urlencode()).geturl() if query.pop(FIELD, None) else address


def shown_once(page: HttpResponse, afterwards: str) -> HttpResponse:
    """Mark a page as the result of a successful form. A repeat does not see it, and is sent to `afterwards`."""
    page.status_code, page["Location"] = 201, afterwards
    return page


def respond_once(
    request: HttpRequest, view: Callable[[], HttpResponseBase], page: Callable[[HttpRequest], dict[str, Any]]
) -> HttpResponseBase:
    """Call `view` unless the form's key was used. `page` gives the admin's context. A Location marks success."""
    if not (key := _key_in(request)):
        return view()
    identity = {"player_id": request.user.pk, "key": idempotency.digest_of(f"admin/{key[0]}")}
    record = IdempotencyRecord.objects.filter(**identity)

    def refuse(title: str, earlier: IdempotencyRecord | None) -> HttpResponseBase:
        context = {"title": title, "result": earlier and earlier.body, "is_unsure": earlier and not earlier.body}
        return TemplateResponse(request, "admin/form_was_sent.html", page(request) | context)

    if request.method != "POST":
        return refuse("This form has already been sent", earlier) if (earlier := record.first()) else view()
    if _is_expired(key):
        return refuse("This form is more than a day old", None)
    if (earlier := _claim(record, **identity)) and earlier.body:
        messages.warning(request, "That form had already been sent. Only its first sending was carried out.")
        return HttpResponseRedirect(earlier.body)
    if earlier:
        return refuse("This form has already been sent", earlier)
    response = view()  # if this fails, the change may have been made, so the key stays taken
    with write_transaction():
        if response.has_header("Location"):
            response["Location"] = _without_key(response["Location"])
            record.update(status=302, body=response["Location"].partition("?")[0])  # a search may name a player
        else:
            record.delete()
    return response


class Site(admin.AdminSite):
    index_title = "The floor"

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        service = Service.current()
        branding = {"service": service, "site_header": service.name, "site_title": service.name}
        return super().each_context(request) | branding | {"form_key": key_for(request)}

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def once(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            return respond_once(request, lambda: view(request, *args, **kwargs), self.each_context)

        return super().admin_view(once, cacheable)
