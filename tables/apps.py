from django.apps import AppConfig
from django.db.models.signals import post_save


class TablesConfig(AppConfig):
    name = "tables"

    def ready(self) -> None:
        from blackjack_api.core.service_settings import maintenance_ended
        from tables.tournaments.services.interruptions import cancel_for_season, move_times

        post_save.connect(cancel_for_season, sender="accounts.Season")
        maintenance_ended.connect(move_times)
