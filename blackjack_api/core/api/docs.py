"""The OpenAPI document, and the page that shows it."""

import threading
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

from blackjack_api.core.api.problems import only_get
from blackjack_api.core.api.routing import scheduled

_building = threading.Lock()  # drf-spectacular loads its extensions at first use, which two threads cannot do at once


@cache
def _document() -> bytes:
    return bytes(OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), renderer_context={}))


@scheduled(pool="heavy")
@only_get
def document(request: HttpRequest) -> HttpResponse:
    with _building:
        return HttpResponse(_document(), OpenApiJsonRenderer.media_type)


@only_get
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "core/api_docs.html")
