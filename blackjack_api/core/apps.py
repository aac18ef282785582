from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class CoreConfig(AppConfig):
    name = "blackjack_api.core"
    default = True

    def ready(self) -> None:
        import blackjack_api.core.openapi  # noqa: F401  (registers its extensions)


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "blackjack_api.core.admin_site.Site"
