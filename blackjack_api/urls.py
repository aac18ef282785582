from django.contrib import admin
from django.urls import include, path

from blackjack_api.core.admin.time_zones import zone_view
from blackjack_api.core.api import docs
from blackjack_api.server import health
from tables.overview.admin.first_page import parts_view
from tables.overview.admin.search import search_view
from tables.web import trainer_api, views

urlpatterns = [
    path("api/v1/", include("accounts.urls")),
    path("api/v1/", include("tables.urls")),
    path("api/v1/schema", docs.document, name="schema"),
    path("api/v1/trainer", trainer_api.MaterialEndpoint.as_view()),
    path("api/v1/trainer/indices", trainer_api.PastedIndicesEndpoint.as_view()),
    path("accounts/", include("accounts.sign_in.urls")),
    path("docs", docs.page),
    path("readyz", health.readiness),
    path("metrics", health.metrics),
    path("admin/overview/", admin.site.admin_view(parts_view), name="admin_overview"),
    path("admin/search/", admin.site.admin_view(search_view), name="admin_search"),
    path("admin/zone/", admin.site.admin_view(zone_view), name="admin_zone"),
    path("admin/", admin.site.urls),
    path("cards/<str:code>.svg", views.card_image),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("", views.page),
]

handler400 = "blackjack_api.core.api.problems.bad_request"
handler403 = "blackjack_api.core.api.problems.forbidden"
handler404 = "blackjack_api.core.api.problems.not_found"
handler500 = "blackjack_api.core.api.problems.server_error"
