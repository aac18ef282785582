"""The routes of the private server of `blackjack play`: only the API."""

from django.urls import include, path

from blackjack_api.core.api import problems

urlpatterns = [path("api/v1/", include("accounts.urls")), path("api/v1/", include("tables.urls"))]

handler400, handler403 = problems.bad_request, problems.forbidden
handler404, handler500 = problems.not_found, problems.server_error
