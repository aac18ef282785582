from django.contrib import admin
from django.urls import include, path

from blackjack_api import api_docs
from tables import web
from tables.api.cards import card_image

urlpatterns = [
    path("api/v1/", include("accounts.api.urls")),
    path("api/v1/", include("tables.api.urls")),
    path("api/v1/schema", api_docs.document, name="schema"),
    path("docs", api_docs.page),
    path("admin/", admin.site.urls),
    path("cards/<str:code>.svg", card_image),
    path("", web.page),
]

handler400 = "blackjack_api.core.problems.bad_request"
handler403 = "blackjack_api.core.problems.forbidden"
handler404 = "blackjack_api.core.problems.not_found"
handler500 = "blackjack_api.core.problems.server_error"
