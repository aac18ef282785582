from corsheaders.signals import check_request_enabled
from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_save, pre_save


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from allauth.mfa.signals import authenticator_added, authenticator_used

        from accounts.integrations.services.allowed_origins import allowed_origins
        from accounts.ledger.services.bankrolls import open_bankroll
        from accounts.players.api.cors import is_from_an_apps_page
        from accounts.players.services.second_factor import note_passed
        from accounts.players.services.sessions import make_room_for_session, note_sign_in, unlink_token

        post_save.connect(open_bankroll, sender="accounts.Player")  # also for Django's own createsuperuser
        pre_save.connect(make_room_for_session, sender="sessions.Session")  # also for the admin's own views
        user_logged_in.connect(unlink_token)
        user_logged_in.connect(note_sign_in)
        authenticator_added.connect(note_passed)
        authenticator_used.connect(note_passed)
        check_request_enabled.connect(is_from_an_apps_page)
        post_save.connect(allowed_origins.expire, sender="accounts.App")
