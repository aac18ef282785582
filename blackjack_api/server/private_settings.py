"""Django's settings for the private server of `blackjack play`. It starts sooner without what only browsers need."""

from blackjack_api import settings as _usual
from blackjack_api.settings import *  # noqa: F403

PRIVATE_GAME = True
ROOT_URLCONF = "blackjack_api.server.private_urls"
# The admin's log is still a table of the database, but its pages are not loaded.
INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig" if app.endswith(".AdminConfig") else app
    for app in _usual.INSTALLED_APPS
]
MIDDLEWARE = [name for name in _usual.MIDDLEWARE if not name.startswith("whitenoise.")]  # it lists every static file
