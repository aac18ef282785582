"""Serves the browser table's page, its manifest and the card pictures. All else is static files and the API."""

from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static

from blackjack_api.core.api.problems import only_get
from blackjack_api.core.models import Service
from blackjack_api.values.service import origin_of
from tables.engine.cards import parse_card
from tables.web.presenters.card_art import BACK, card_svg

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src {pictures}; connect-src 'self';"
    " manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'"
)
THEME_COLOR = "#0d1412"  # `--night` in base.css
ICON_SIZES = (192, 512)


@only_get
def page(request: HttpRequest) -> HttpResponse:
    try:
        service = Service.current()
    except (DatabaseError, InterfaceError):  # the page itself can say that the server is in trouble
        service = Service()
    response = render(request, "web/index.html", {"name": service.name, "theme_color": THEME_COLOR})
    pictures = f"'self' {origin_of(service.logo)}" if service.logo else "'self'"
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.format(pictures=pictures)
    response["Cache-Control"] = "no-cache"
    return response


@only_get
def manifest(request: HttpRequest) -> HttpResponse:
    """Describe the page to a browser that installs it. There is no service worker, so no old code is ever served."""
    icons = [
        {"src": static(f"web/icons/{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in ICON_SIZES
        for purpose in ("any", "maskable")
    ]
    description = {
        "name": Service.current().name,
        "start_url": "/",
        "display": "standalone",
        "background_color": THEME_COLOR,
        "theme_color": THEME_COLOR,
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json", headers={"Cache-Control": "no-cache"})


@only_get
def card_image(request: HttpRequest, code: str) -> HttpResponse:
    try:
        svg = card_svg(BACK if code == BACK else parse_card(code))
    except ValueError:
        raise Http404 from None
    return HttpResponse(svg, "image/svg+xml", headers={"Cache-Control": "public, max-age=86400"})
