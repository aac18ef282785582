"""Django's settings. docs/configuration.md lists the environment variables."""

import warnings
from datetime import timedelta
from importlib.metadata import version

from django.conf import global_settings

from blackjack_api import environment

DEBUG = False  # Django's debug pages would show the shoe
PRIVATE_GAME = False  # see blackjack_api.server.private_settings
SECRET_KEY = environment.secret_key()
ALLOWED_HOSTS = [*environment.words("ALLOWED_HOSTS"), "localhost", "127.0.0.1", "[::1]"]

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = environment.boolean("BLACKJACK_HTTPS", default=False)
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# HSTS has no `includeSubDomains` or `preload`. They would bind hosts that are not ours, and take months to undo.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
if _OWN_CALL := environment.text("_BLACKJACK_OWN_CALL"):  # the demo's bots, whose calls never leave this machine
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_OWN_CALL", _OWN_CALL)
TRUSTED_PROXIES = environment.networks("BLACKJACK_TRUSTED_PROXIES")
METRICS_TOKEN = environment.text("BLACKJACK_METRICS_TOKEN")

# Pages elsewhere sign in with a token. Cookies are never accepted from them.
# `accounts.players.api.cors` adds the origins that apps list.
_ORIGINS = environment.origins("BLACKJACK_CORS_ORIGINS")
CORS_ALLOW_ALL_ORIGINS = "*" in _ORIGINS
CORS_ALLOWED_ORIGINS = [origin for origin in _ORIGINS if origin != "*"]
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-none-match",
    "last-event-id",
    "x-request-id",
]
CORS_EXPOSE_HEADERS = ["content-disposition", "etag", "idempotent-replayed", "retry-after", "x-request-id"]

_SIGN_INS = environment.integer("BLACKJACK_SIGN_INS_PER_MINUTE", 30, 1, 10**8)
RATE_LIMITS = {
    "registrations": environment.integer("BLACKJACK_REGISTRATIONS_PER_MINUTE", 100, 1, 10**8),
    "sign-ins": _SIGN_INS,
    "sign-ins for one name": 2 * _SIGN_INS,  # more than one address may use, so one alone cannot lock a player out
    "requests to providers": 3 * _SIGN_INS,  # a sign-in takes three
    "rule sets' odds": 15,
    "long periods' leaderboards": 15,
    "changes of name": 20,
    "changes of currency": 10,  # each one rewrites all of the app's tables
    "requests": environment.integer("BLACKJACK_REQUESTS_PER_MINUTE", 3000, 1, 10**8),
}
OPEN_LIMITS = {
    "streams and long polls": environment.integer("BLACKJACK_STREAMS_PER_CALLER", 200, 1, 10**8),
    "downloads": 4,
}
if not environment.boolean("BLACKJACK_RATE_LIMITS", default=True):
    RATE_LIMITS, OPEN_LIMITS = {}, {}

EVENTS_KEPT_FOR = timedelta(days=environment.integer("BLACKJACK_EVENT_DAYS", 7, 1, 3650))
LOCK_TIMEOUT_SECONDS = 3
REQUEST_THREADS = environment.integer("BLACKJACK_THREADS", 3, 1, 64)
SPARE_THREADS = 3  # beyond those, for the times when requests wait for a locked table
# Each thread keeps a connection. Two worker pools have those threads, and the others six in all. The scheduler has
# seven, and the hub of streams two. One is left for a thread that needs it briefly.
_CONNECTIONS = 2 * (REQUEST_THREADS + SPARE_THREADS) + 16
DATABASES = {"default": environment.database(lock_timeout=LOCK_TIMEOUT_SECONDS, connections=_CONNECTIONS)}
DIRECT_DATABASE = environment.direct_database()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "blackjack_api.cli",  # its `runserver` takes the place of that of staticfiles
    "blackjack_api.core",
    "accounts",
    "tables",
    "accounts.sign_in.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "allauth.socialaccount.providers.google",
    "allauth.socialaccount.providers.openid_connect",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
# A request with a token may skip these, and no others.
BROWSER_MIDDLEWARE = (
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "blackjack_api.core.api.middleware.CompressMoves",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "blackjack_api.core.admin.time_zones.operator_zone",
    "allauth.account.middleware.AccountMiddleware",
)
MIDDLEWARE = [
    "blackjack_api.core.api.middleware.observe",
    "corsheaders.middleware.CorsMiddleware",
    "blackjack_api.core.api.middleware.RequestGuard",
    "django.middleware.security.SecurityMiddleware",
    "blackjack_api.core.api.middleware.token_shortcut",
    *BROWSER_MIDDLEWARE,
]
SCHEDULED_JOBS = [
    "blackjack_api.core.jobs.JOBS",
    "accounts.integrations.jobs.JOBS",
    "accounts.ledger.jobs.JOBS",
    "accounts.players.jobs.JOBS",
    "tables.play.jobs.JOBS",
    "tables.players.jobs.JOBS",
    "tables.audit.jobs.JOBS",
    "tables.lobby.jobs.JOBS",
    "tables.stats.jobs.JOBS",
    "tables.tournaments.jobs.JOBS",
]
ROOT_URLCONF = "blackjack_api.urls"
CSRF_FAILURE_VIEW = "blackjack_api.core.api.problems.csrf_failure"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

AUTH_USER_MODEL = "accounts.Player"
AUTHENTICATION_BACKENDS = ["accounts.backends.RateLimitedBackend"]  # stored sessions name this path
PASSWORD_HASHERS = ["accounts.players.hashers.BackgroundHasher", *global_settings.PASSWORD_HASHERS[1:]]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_REDIRECT_URL = "/admin/"

# django-allauth gives outside providers, passkeys and second factors. No mail address is asked for, stored or used.
ACCOUNT_ADAPTER = "accounts.sign_in.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_SIGNUP_REDIRECT_URL = "/"
ACCOUNT_USER_MODEL_EMAIL_FIELD = None
MFA_ADAPTER = "accounts.sign_in.adapters.MFAAdapter"
MFA_FORMS = {"add_webauthn": "accounts.sign_in.passkeys.PasskeyForm"}
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_RATE_LIMITS = {"webauthn_login": f"{2 * _SIGN_INS}/m/ip"}  # a sign-in takes two requests
MFA_SUPPORTED_TYPES = ["recovery_codes", "totp", "webauthn"]
MFA_TOTP_TOLERANCE = 1  # a code that is typed as its 30 seconds end still counts
SOCIALACCOUNT_ADAPTER = "accounts.sign_in.providers.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS = {
    "discord": {"SCOPE": ["identify"]},
    "google": {"SCOPE": ["openid", "profile"], "OAUTH_PKCE_ENABLED": True},
    "openid_connect": {"SCOPE": ["openid", "profile"], "OAUTH_PKCE_ENABLED": True},
}
# allauth counts wrong codes and remembers used ones in the cache, so all workers must share it.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "core_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 1_000_000},  # beyond this, Django would drop counts that are still in force
    }
}

TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # straight from the installed packages, so that `collectstatic` is optional
STATIC_ROOT = environment.data_path() / "static"
warnings.filterwarnings("ignore", "No directory at", UserWarning)  # WhiteNoise's, if it has not been run

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.players.api.authentication.TokenAuthentication",
        "accounts.players.api.authentication.SessionAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "blackjack_api.core.api.problems.handle_api_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Blackjack API",
    "DESCRIPTION": (
        "Shared blackjack tables for play money. Register with `POST /players`, send the token as"
        " `Authorization: Bearer <token>` (on this page, paste it under Authorize), and bet at `/tables/@me`."
        " `you.actions` in each answer lists your moves."
    ),
    "VERSION": version("blackjack-api"),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_PATCH": False,
    "SORT_OPERATIONS": False,
    "POSTPROCESSING_HOOKS": [
        "blackjack_api.core.api.schema.add_reasons",
        "tables.schema.add_rules_and_events",
        "blackjack_api.core.api.schema.tidy_types",
    ],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            "token": {"type": "http", "scheme": "bearer", "description": "A player's `token`, or an app's key."},
            "userOfApp": {
                "type": "apiKey",
                "in": "header",
                "name": "Blackjack-Player",
                "description": "With an app's key: the external id of the user to act for.",
            },
            "session": {
                "type": "apiKey",
                "in": "cookie",
                "name": "sessionid",
                "description": "For browsers. A change also needs the `csrftoken` cookie's value in `X-CSRFToken`.",
            },
        }
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "blackjack_api.core.logs.LogFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "blackjack.requests": {
            "level": "INFO" if environment.boolean("BLACKJACK_LOG_REQUESTS", default=True) else "ERROR"
        },
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
