"""Who is calling: a client behind a trusted proxy, or a program on this machine with no proxy in between."""

import ipaddress
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

ASGIApplication = Callable[[Any, Any, Any], Awaitable[None]]

_PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_", "HTTP_X_REAL_IP", "HTTP_VIA")


def _trusted_networks() -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    """A socket that listens on `::` sees the IPv4 address 10.0.0.1 as ::ffff:10.0.0.1, so both forms are listed."""
    given = [ipaddress.ip_network(each) for each in settings.TRUSTED_PROXIES]
    mapped = [f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in given if each.version == 4]
    return [*given, *map(ipaddress.ip_network, mapped)]


def behind_trusted_proxies(application: ASGIApplication) -> ASGIApplication:
    """Take the client's address and scheme from a trusted proxy's headers, whichever server runs the application."""
    networks = [str(each) for each in _trusted_networks()]
    return ProxyHeadersMiddleware(application, networks) if networks else application


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_direct_loopback(environ: Mapping[str, Any]) -> bool:
    """A proxy on this machine also connects from loopback, so any sign of one counts against the caller."""
    address = environ.get("REMOTE_ADDR", "")
    return (
        not any(name.startswith(_PROXY_HEADERS) for name in environ)
        and is_loopback(address)
        and not any(ipaddress.ip_address(address) in network for network in _trusted_networks())
        and is_loopback(split_domain_port(environ.get("HTTP_HOST", ""))[0])
        # Left to its defaults, nginx adds no header and rewrites Host, but speaks HTTP/1.0, which no scraper does.
        and environ.get("SERVER_PROTOCOL") != "HTTP/1.0"
    )
