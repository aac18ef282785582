from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "blackjack_api.core"
    verbose_name = "Whole site"
