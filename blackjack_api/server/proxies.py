"""Finds a client's real address behind trusted proxies, and recognises direct calls from this machine."""

import ipaddress
import logging
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port

_PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_", "HTTP_X_REAL_IP", "HTTP_VIA")
_MAX_WARNINGS = 10  # since anyone can send the header

logger = logging.getLogger(__name__)
_warned_of: set[str] = set()


def _parse_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text.strip("[]"))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address  # a socket on `::` sees 10.0.0.1 as ::ffff:10.0.0.1


def _is_trusted(host: str) -> bool:
    address = settings.TRUSTED_PROXIES and _parse_address(host)
    return bool(address) and any(address in ipaddress.ip_network(each) for each in settings.TRUSTED_PROXIES)


def apply_proxy_headers(environ: dict[str, Any]) -> None:
    """Take the client's address and scheme from the headers of a trusted proxy, whichever server runs us."""
    peer, forwarded = environ["REMOTE_ADDR"].removeprefix("::ffff:"), environ.get("HTTP_X_FORWARDED_FOR", "")
    if _is_trusted(peer):
        if (scheme := environ.get("HTTP_X_FORWARDED_PROTO")) in ("http", "https"):
            environ["wsgi.url_scheme"] = scheme
        # Each proxy appends its own caller, so the client is the last one that is not a trusted proxy.
        hops = [split_domain_port(hop)[0].strip("[]") or hop for hop in forwarded.replace(",", " ").split()] or [peer]
        environ["REMOTE_ADDR"] = next((hop for hop in reversed(hops) if not _is_trusted(hop)), hops[0])
    elif forwarded and peer not in forwarded and peer not in _warned_of and len(_warned_of) < _MAX_WARNINGS:
        _warned_of.add(peer)  # inside a container, an operator can hardly guess which address the proxy has
        message = "X-Forwarded-For from %s is ignored. If that is your proxy, add it to BLACKJACK_TRUSTED_PROXIES."
        logger.warning(message, peer)


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _parse_address(host)) else host == "localhost"


def is_direct_loopback(environ: Mapping[str, Any]) -> bool:
    """Return whether the caller is on this machine. A local proxy also uses loopback, so any sign of one means no."""
    address = environ.get("REMOTE_ADDR", "")
    return (
        not any(name.startswith(_PROXY_HEADERS) for name in environ)
        and is_loopback(address)
        and not _is_trusted(address)
        and is_loopback(split_domain_port(environ.get("HTTP_HOST", ""))[0])
        # Left to its defaults, nginx adds no header and rewrites Host, but speaks HTTP/1.0, which no scraper does.
        and environ.get("SERVER_PROTOCOL") != "HTTP/1.0"
    )
