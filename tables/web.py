"""The page of the browser table. All else that it needs is static files and the public API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from blackjack_api.core.problems import problem_response
from blackjack_api.core.refusal import Refusal

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


@csrf_exempt  # it changes nothing, and a POST should hear that its method is wrong
def page(request: HttpRequest) -> HttpResponse:
    if request.method not in ("GET", "HEAD"):
        refusal = Refusal("method_not_allowed", "This is a page for browsers. The API is under /api/v1.")
        response = problem_response(refusal)
        response["Allow"] = "GET, HEAD"
        return response
    response = render(request, "web/index.html")
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response["Cache-Control"] = "no-cache"
    return response
