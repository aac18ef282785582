import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blackjack_api.settings")
django.setup()

from blackjack_api.server.gateway import Gateway  # noqa: E402  (needs the apps loaded)

application = Gateway()
