"""Addresses as the logs have them: with no username, external id or query. A deletion cannot reach a log."""

import logging
import re
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest
from django.urls import Resolver404, resolve

_MAX_LENGTH = 200
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\)")  # of a route, by `path` or by `re_path`
# A practice table's id is made from the name that its owner gave it. Its random end is enough to find it by.
_NAME_IN_TABLE_ID = re.compile(r".+(?=-[0-9a-f]{16}\Z)")
_URL = re.compile(r"(https?://[^/\s]+)/\S*")


def _shown(name: str, value: object) -> str:
    """Only what is known to name nobody, so that a new route is safe without being listed here."""
    if name == "id":
        return _NAME_IN_TABLE_ID.sub("*", str(value))
    is_number = isinstance(value, int) or (name == "object_id" and str(value).isdecimal())
    return str(value) if is_number else f"{{{name}}}"


def logged_path(request: HttpRequest, status: int) -> str:
    match = request.resolver_match
    if match is None:  # it was answered before any route was looked for, or there is none
        if status in (200, 304) and request.path_info.startswith(settings.STATIC_URL):
            return request.path_info[:_MAX_LENGTH]
        with suppress(Resolver404):
            match = resolve(request.path_info)
    if match is None:
        return "{unknown}"
    path = _PARAMETER.sub(lambda found: _shown(name := found[1] or found[2], match.kwargs.get(name)), match.route)
    return f"/{path.removesuffix('$')}"[:_MAX_LENGTH]


def message_without_addresses(record: logging.LogRecord) -> str:
    """Django's own lines about a request have its path, and after a failed CSRF check the page that it came from."""
    if not isinstance(request := getattr(record, "request", None), HttpRequest):
        return record.getMessage()
    path = request.path.encode("unicode_escape").decode()  # as Django has written it
    if record.getMessage().endswith(path):
        shown = logged_path(request, getattr(record, "status_code", 500))
        return _URL.sub(r"\1", record.getMessage().removesuffix(path)) + shown
    return _URL.sub(r"\1", record.getMessage())
