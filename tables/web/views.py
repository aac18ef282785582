"""Serves the browser table's page and the card pictures. Everything else is static files and the public API."""

from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from blackjack_api.core.api.problems import only_get
from blackjack_api.core.models import Service
from blackjack_api.values.service import origin_of
from tables.engine.cards import parse_card
from tables.web.presenters.card_art import BACK, card_svg

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src {pictures}; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


@only_get
def page(request: HttpRequest) -> HttpResponse:
    try:
        service = Service.current()
    except (DatabaseError, InterfaceError):  # the page itself can say that the server is in trouble
        service = Service()
    response = render(request, "web/index.html", {"name": service.name})
    pictures = f"'self' {origin_of(service.logo)}" if service.logo else "'self'"
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.format(pictures=pictures)
    response["Cache-Control"] = "no-cache"
    return response


@only_get
def card_image(request: HttpRequest, code: str) -> HttpResponse:
    try:
        svg = card_svg(BACK if code == BACK else parse_card(code))
    except ValueError:
        raise Http404 from None
    return HttpResponse(svg, "image/svg+xml", headers={"Cache-Control": "public, max-age=86400"})
