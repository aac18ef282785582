"""Reading settings from the environment. A bad value raises a one-line StartupError that names the setting."""

import difflib
import io
import ipaddress
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs

from blackjack_api.values import scalars
from blackjack_api.values.errors import StartupError, on_os_error

_CHECKOUT = Path(__file__).resolve().parent.parent
_PREFIX, _FILE = "BLACKJACK_", "_FILE"
_PREFIXED = """ADMIN_PASSWORD CORS_ORIGINS DATA_DIR DIRECT_DATABASE_URL EVENT_DAYS HTTPS LOG_REQUESTS METRICS_TOKEN
    PREPARED_STATEMENTS PRINT_ADMIN_PASSWORD RATE_LIMITS REGISTRATIONS_PER_MINUTE REQUESTS_PER_MINUTE
    SIGN_INS_PER_MINUTE STARTUP_OPTIONS STREAMS_PER_CALLER THREADS TRUSTED_PROXIES"""
_SEVERAL_HOSTS = re.compile(r"[^/]*//([^/?]*@)?(?P<hosts>[^/?@]*,[^/?@]*)[/?]")
_FAILOVER = {"target_session_attrs": "read-write", "connect_timeout": 2}
# Postgres ends the transaction of a node that has gone silent, and so frees its table.
_SILENT_NODE_TIMEOUTS = "-c idle_in_transaction_session_timeout=5s -c tcp_user_timeout=6s -c tcp_keepalives_idle=5s"
# The planner assumes a hundred moves in each group commit, so on large tables it would JIT-compile every call.
_NO_JIT = "-c jit=off"
SETTINGS = ("ALLOWED_HOSTS", "DATABASE_URL", "SECRET_KEY", *(_PREFIX + name for name in _PREFIXED.split()))


def supervisor() -> int:
    """Return the id of the process that supervises the workers, or 0 if this is the only worker."""
    return int(text("_BLACKJACK_SUPERVISOR", "0"))


def misspellings() -> list[str]:
    """Return a warning for each variable that looks like one of our settings and is not."""
    by_stem, warnings = {name.removeprefix(_PREFIX): name for name in SETTINGS}, []
    by_stem |= {stem + _FILE: name + _FILE for stem, name in by_stem.items()}
    for name in sorted(os.environ.keys() - by_stem.values()):
        if name.upper().startswith(_PREFIX) or name.upper() in by_stem.values():
            (nearest,) = difflib.get_close_matches(name.upper().removeprefix(_PREFIX), by_stem, n=1, cutoff=0)
            warnings.append(f"{scalars.quote(name)} is no setting, and is ignored. The nearest is {by_stem[nearest]}.")
    return warnings


def _read_file(path: str, named_by: str) -> str:
    with on_os_error(named_by), suppress(UnicodeDecodeError):
        if "\0" not in (content := Path(os.path.expanduser(path)).read_text(encoding="utf-8-sig")):
            return content
    raise StartupError(f"{named_by}: The file is not UTF-8 text.")


def load_env_file(path: str) -> None:
    """Put a file's variables into the environment, in place of any that are set there."""
    from dotenv.parser import parse_stream  # `load_dotenv` would skip a line that it cannot read

    named_by, variables = f"--env-file {scalars.printable(path)}", {}
    for name, value, (source, first_line), is_invalid in parse_stream(io.StringIO(_read_file(path, named_by))):
        if is_invalid or (name and (value is None or not name.isidentifier())):
            # The source begins with the blank lines above it. It stays out of the message: it may hold a password.
            line = first_line + source.removesuffix(source.lstrip()).count("\n")
            raise StartupError(f"{named_by}: Line {line} must look like NAME=value.")
        if name and value is not None:
            variables[name] = value
    if not variables:
        raise StartupError(f"{named_by}: The file sets nothing.")
    for name in SETTINGS:
        if variables.keys() & {name, name + _FILE}:
            os.environ.pop(name, None)
            os.environ.pop(name + _FILE, None)
    os.environ.update(variables)


def text(name: str, default: str = "") -> str:
    """Return a setting's value, from the variable `name` or from the file that `name_FILE` names."""
    value = os.environ.get(name, "").strip()
    if not (path := os.environ.get(name + _FILE, "").strip()):
        return value or default
    # The path stays out of the messages: it may be the secret itself, put into the wrong variable.
    if not (from_file := _read_file(path, name + _FILE).strip()):
        raise StartupError(f"{name}{_FILE}: The file is empty.")
    if value and value != from_file:
        raise StartupError(f"{name} and {name}{_FILE} are both set, and differ. Unset one.")
    return from_file


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def boolean(name: str, *, default: bool) -> bool:
    try:
        return scalars.parse_boolean(text(name, str(default)))
    except ValueError:
        raise StartupError(f"{name} must be on or off, not {text(name)!r}.") from None


def integer(name: str, default: int, low: int, high: int) -> int:
    try:
        return scalars.parse_integer(text(name, str(default)), low, high)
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


def _chosen_folder(default: Path) -> Path:
    return Path(text("BLACKJACK_DATA_DIR", str(default))).expanduser().absolute()


def own_folder(default: Path, inside: str = "") -> Path:
    """Create and return a folder that only this user can read. BLACKJACK_DATA_DIR overrides `default`."""
    folder = _chosen_folder(default) / inside
    with on_os_error(f"BLACKJACK_DATA_DIR: cannot use the folder {folder}"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def data_path() -> Path:
    """Return the data folder's path without creating it. A node on Postgres may have no disk to write to."""
    in_checkout = (_CHECKOUT / "manage.py").exists() and (_CHECKOUT / "pyproject.toml").exists()
    return _chosen_folder(_CHECKOUT / ".data" if in_checkout else platformdirs.user_data_path("blackjack-api"))


def data_dir() -> Path:
    return own_folder(data_path())


def _keep_private(path: Path) -> None:
    """Take away other users' access to a file, if it exists. The data folder may be one that they can enter."""
    with on_os_error(f"Cannot make {path} private", "Run `chmod 600` on it."), suppress(FileNotFoundError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _sqlite_file() -> Path:
    """Return the database's path, creating it as a private file. SQLite gives its other files the same mode."""
    path = data_dir() / "blackjack.sqlite3"
    if not path.exists():  # touching an existing file could close it, which drops this process's locks on it
        with on_os_error(f"BLACKJACK_DATA_DIR: cannot create {path}"):
            path.touch(0o600)
    for suffix in ("", "-wal", "-shm", "-journal"):
        _keep_private(Path(f"{path.resolve()}{suffix}"))
    return path


def key_file() -> Path:
    return data_dir() / "secret_key"


def secret_key() -> str:
    if key := text("SECRET_KEY"):
        return key
    path = key_file()
    with on_os_error(f"Cannot keep a secret key in {path}", "Set SECRET_KEY."):
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    if not key:
        raise StartupError(f"The secret key in {path} is empty. Delete the file, or set SECRET_KEY.")
    _keep_private(path)
    return key


def _create_once(path: Path, content: str) -> None:
    """Create a file atomically. If several processes try at once, one wins, and none reads half a file."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)


def _postgres(name: str, without: str) -> dict[str, Any]:
    # The value stays out of the message: it holds a password.
    invalid = StartupError(
        f"{name} must look like postgres://user:password@host:5432/name, with special characters"
        f" percent-encoded. Leave it unset for {without}."
    )
    url, addresses = text(name), []
    try:
        if several := _SEVERAL_HOSTS.match(url):
            addresses = [urlsplit(f"//{each.strip()}") for each in several["hosts"].split(",")]
            url = url[: several.start("hosts")] + url[several.end("hosts") :]
        config: dict[str, Any] = dict(dj_database_url.parse(url))
        _normalize_hosts(config, addresses)
    except ValueError:
        raise invalid from None
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise invalid
    return config


def _normalize_hosts(config: dict[str, Any], addresses: list[SplitResult]) -> None:
    """Move the hosts and ports to HOST and PORT, with a port for each host. The URL's query may name them too."""
    options = config.get("OPTIONS", {})
    query_hosts, query_ports = str(options.pop("host", "")), str(options.pop("port", ""))
    hosts = [each.hostname or "" for each in addresses] or (config.get("HOST") or query_hosts).split(",")
    ports = str(config.get("PORT") or query_ports).split(",")
    if len(hosts) > 1:
        ports = ports * len(hosts) if len(ports) == 1 else ports
        if addresses:
            ports = [str(each.port or port) for each, port in zip(addresses, ports, strict=True)]
        hosts, ports = [host.strip() for host in hosts], [str(int(port or 5432)) for port in ports]
        config["OPTIONS"] = _FAILOVER | options
    if len(hosts) != len(ports) or (len(hosts) > 1 and not all(hosts)):
        raise ValueError("The hosts and the ports do not pair up.")
    config["HOST"], config["PORT"] = ",".join(hosts), ",".join(ports)


def direct_database() -> dict[str, Any] | None:
    """Return psycopg's parameters for a connection that bypasses the pooler, if one is configured."""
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
            "NAME": _sqlite_file(),
            "CONN_MAX_AGE": None,
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": lock_timeout, "init_command": pragmas},
        }
    from blackjack_api.core.db.connections import WatchedConnection  # the terminal game needs no psycopg

    config = _postgres("DATABASE_URL", "SQLite")
    # psycopg reads times in no other style. libpq sends this as a parameter of its own, which poolers pass on.
    os.environ["PGDATESTYLE"] = "ISO"
    given = config.get("OPTIONS", {})
    config["OPTIONS"] = {
        "connect_timeout": 5,
        "prepare_threshold": 2 if boolean("BLACKJACK_PREPARED_STATEMENTS", default=True) else None,
        **given,
        "server_side_binding": True,
        # Without `reconnect_timeout` the pool would back off further and further, and notice a recovery late.
        "pool": {"min_size": 1, "max_size": connections, "timeout": lock_timeout, "reconnect_timeout": 1},
    }
    config["OPTIONS"]["pool"]["connection_class"] = WatchedConnection
    if boolean("BLACKJACK_STARTUP_OPTIONS", default=True):
        options = f"-c lock_timeout={lock_timeout}s {_SILENT_NODE_TIMEOUTS} {_NO_JIT} {given.get('options', '')}"
        config["OPTIONS"]["options"] = options.strip()  # PgBouncer is strict
    # The admin would open server-side cursors outside a transaction, where a pooler may switch connections.
    config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config
