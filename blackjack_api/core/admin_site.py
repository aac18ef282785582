"""The admin's site: what holds for all its pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase

from blackjack_api.core import form_keys


class Site(admin.AdminSite):
    site_header = site_title = "Blackjack"

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {"form_key": form_keys.key_for(request)}

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def once(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            return form_keys.answer_once(request, lambda: view(request, *args, **kwargs), self.each_context)

        return super().admin_view(once, cacheable)
