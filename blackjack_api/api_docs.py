"""The OpenAPI document, and the page that shows it."""

from collections.abc import Iterable
from typing import Any

from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerView
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request


class _IgnoreAccept(BaseContentNegotiation):
    """Each answers in its own format, whatever the Accept header asks for."""

    def select_parser(self, request: Request, parsers: Iterable[Any]) -> Any:
        return next(iter(parsers))

    def select_renderer(self, request: Request, renderers: Iterable[Any], format_suffix: str | None = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


document = SpectacularJSONAPIView.as_view(content_negotiation_class=_IgnoreAccept)
page = SpectacularSwaggerView.as_view(content_negotiation_class=_IgnoreAccept)
