from django.apps import AppConfig
from django.db.models.signals import post_save


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts.services.bankrolls import open_bankroll

        post_save.connect(open_bankroll, sender="accounts.Player")  # also for Django's own createsuperuser
