"""Reading settings from the environment. A bad one is named in one line."""

import difflib
import ipaddress
import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs

from blackjack_api.values import scalars
from blackjack_api.values.refusals import StartupError

_CHECKOUT = Path(__file__).resolve().parent.parent
_PREFIX = "BLACKJACK_"
_PREFIXED = """ADMIN_PASSWORD CORS_ORIGINS DATA_DIR DIRECT_DATABASE_URL EVENT_DAYS HTTPS LOG_REQUESTS METRICS_TOKEN
    PIN_WORKERS PREPARED_STATEMENTS RATE_LIMITS REGISTRATIONS_PER_MINUTE REQUESTS_PER_MINUTE SIGN_INS_PER_MINUTE
    STARTUP_OPTIONS STREAMS_PER_CALLER THREADS TRUSTED_PROXIES"""
_SEVERAL_HOSTS = re.compile(r"[^/]*//([^/?]*@)?(?P<hosts>[^/?@]*,[^/?@]*)[/?]")
_FAILOVER = {"target_session_attrs": "read-write", "connect_timeout": 2}
# Postgres ends the transaction of a node that has gone silent, and so frees its table.
_SILENCE = "-c idle_in_transaction_session_timeout=5s -c tcp_user_timeout=6s -c tcp_keepalives_idle=5s"
# The planner takes a convoy for a hundred moves. On large tables it would compile its statements anew for every call.
_NO_COMPILING = "-c jit=off"
SETTINGS = ("ALLOWED_HOSTS", "DATABASE_URL", "SECRET_KEY", *(_PREFIX + name for name in _PREFIXED.split()))


def supervisor() -> int:
    """The id of the process that runs this worker and its fellows. 0 for a worker that is alone."""
    return int(text("_BLACKJACK_SUPERVISOR", "0"))


def misspellings() -> list[str]:
    """A warning for each variable that looks like ours and is not."""
    by_stem, warnings = {name.removeprefix(_PREFIX): name for name in SETTINGS}, []
    for name in sorted(os.environ.keys() - SETTINGS):
        if name.upper().startswith(_PREFIX):
            (nearest,) = difflib.get_close_matches(name.upper().removeprefix(_PREFIX), by_stem, n=1, cutoff=0)
            warnings.append(f"{scalars.quote(name)} is no setting, and is ignored. The nearest is {by_stem[nearest]}.")
    return warnings


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str, *, default: bool) -> bool:
    try:
        return scalars.parse_flag(text(name, str(default)))
    except ValueError:
        raise StartupError(f"{name} must be on or off, not {text(name)!r}.") from None


def whole(name: str, default: int, low: int, high: int) -> int:
    try:
        return scalars.parse_whole(text(name, str(default)), low, high)
    except ValueError:
        raise StartupError(f"{name} must be a whole number from {low} to {high}, not {text(name)!r}.") from None


def networks(name: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(word)) for word in words(name)]
    except ValueError as error:
        raise StartupError(f"{name} must list addresses or networks, such as 10.0.0.0/8: {error}.") from None


def origins(name: str) -> list[str]:
    listed = [word.removesuffix("/").lower() for word in words(name)]
    for origin in listed:
        if not re.fullmatch(r"\*|https?://[^/?#*@]+", origin):
            raise StartupError(f"{name} must list origins such as https://example.org, or *, not {origin!r}.")
    return listed


def own_folder(usual: Path, inside: str = "") -> Path:
    """A folder for this user's eyes only. BLACKJACK_DATA_DIR takes the place of `usual`."""
    folder = Path(text("BLACKJACK_DATA_DIR", str(usual))).expanduser().absolute() / inside
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StartupError(f"BLACKJACK_DATA_DIR: cannot use the folder {folder}: {error.strerror}.") from None
    return folder


def data_dir() -> Path:
    in_checkout = (_CHECKOUT / "manage.py").exists() and (_CHECKOUT / "pyproject.toml").exists()
    return own_folder(_CHECKOUT / ".data" if in_checkout else platformdirs.user_data_path("blackjack-api"))


def secret_key() -> str:
    if key := text("SECRET_KEY"):
        return key
    path = data_dir() / "secret_key"
    try:
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    except OSError as error:
        raise StartupError(f"Cannot keep a secret key in {path}: {error.strerror}. Set SECRET_KEY.") from None
    if not key:
        raise StartupError(f"The secret key in {path} is empty. Delete the file, or set SECRET_KEY.")
    return key


def _create_once(path: Path, content: str) -> None:
    """Of processes that start together, one wins, and none reads a half-written file."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


def _postgres(name: str, without: str) -> dict[str, Any]:
    # The value stays out of the message: it holds a password.
    fault = StartupError(
        f"{name} must look like postgres://user:password@host:5432/name, with special characters"
        f" percent-encoded. Leave it unset for {without}."
    )
    url, addresses = text(name), []
    try:
        if several := _SEVERAL_HOSTS.match(url):
            addresses = [urlsplit(f"//{each.strip()}") for each in several["hosts"].split(",")]
            url = url[: several.start("hosts")] + url[several.end("hosts") :]
        config: dict[str, Any] = dict(dj_database_url.parse(url))
        if addresses:
            config["HOST"] = ",".join(each.hostname or "" for each in addresses)
            config["PORT"] = ",".join(str(each.port or 5432) for each in addresses)
            config["OPTIONS"] = _FAILOVER | config.get("OPTIONS", {})
    except ValueError:
        raise fault from None
    if not all(each.hostname for each in addresses):
        raise fault
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise fault
    return config


def direct_database() -> dict[str, Any] | None:
    """psycopg's parameters for a way past a connection pooler, if one is given."""
    if not text("BLACKJACK_DIRECT_DATABASE_URL"):
        return None
    config = _postgres("BLACKJACK_DIRECT_DATABASE_URL", "the one in DATABASE_URL")
    address = {name.lower(): config[name] for name in ("USER", "PASSWORD", "HOST", "PORT") if config[name]}
    return {"dbname": config["NAME"], "connect_timeout": 5, **address, **config.get("OPTIONS", {})}


def database(*, lock_timeout: int, connections: int) -> dict[str, Any]:
    if not text("DATABASE_URL"):
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data_dir() / "blackjack.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": lock_timeout, "init_command": pragmas},
        }
    from blackjack_api.core.connections import WatchedConnection  # the terminal game needs no psycopg

    config = _postgres("DATABASE_URL", "SQLite")
    given = config.get("OPTIONS", {})
    config["OPTIONS"] = {
        "connect_timeout": 5,
        "prepare_threshold": 2 if flag("BLACKJACK_PREPARED_STATEMENTS", default=True) else None,
        **given,
        "server_side_binding": True,
        # Left alone, the pool would wait longer and longer between attempts, and so be slow to notice a return.
        "pool": {"min_size": 1, "max_size": connections, "timeout": lock_timeout, "reconnect_timeout": 1},
    }
    config["OPTIONS"]["pool"]["connection_class"] = WatchedConnection
    if flag("BLACKJACK_STARTUP_OPTIONS", default=True):
        options = f"-c lock_timeout={lock_timeout}s {_SILENCE} {_NO_COMPILING} {given.get('options', '')}"
        config["OPTIONS"]["options"] = options.strip()  # PgBouncer is strict
    # The admin's forms would open them outside a transaction, where a pooler moves on to another connection.
    config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config
