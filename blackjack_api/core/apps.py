from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "blackjack_api.core"

    def ready(self) -> None:
        import blackjack_api.core.openapi  # noqa: F401  (registers its extensions)
