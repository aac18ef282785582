"""Parsing the web origins that may call the API for an app."""

import re
from contextlib import suppress
from ipaddress import IPv6Address

MAX_ORIGINS = 20  # for one app
_DEFAULT_PORTS = {"http": 80, "https": 443}
_ORIGIN = re.compile(
    r"(https?)://(?:((?:[a-z0-9_-]{1,63}\.){0,15}[a-z0-9_-]{1,63})|\[([0-9a-f:]+)\])(?::([0-9]{1,5}))?/?"
)


def parse_origin(value: object) -> str:
    """Return an origin as a browser spells it in the Origin header, so that the two can be compared as text."""
    if isinstance(value, str) and (found := _ORIGIN.fullmatch(value.strip().lower())):
        scheme, name, address, given_port = found.groups()
        port = int(given_port or _DEFAULT_PORTS[scheme])
        with suppress(ValueError):
            host = name or f"[{IPv6Address(address)}]"
            if 0 < port < 2**16:
                return f"{scheme}://{host}" + ("" if port == _DEFAULT_PORTS[scheme] else f":{port}")
    raise ValueError(
        "Give an origin such as https://example.com or http://localhost:5173: in ASCII, with no path and no wildcard."
    )


def split_origins(text: str) -> list[str]:
    return re.findall(r"[^\s,]+", text)
