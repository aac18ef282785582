"""Chooses the proxy and the trusted certificates for a server, from the environment.

Left to itself, httpx sets up every proxy and NO_PROXY entry in the environment, and fails on one it cannot read.
"""

import ipaddress
import ssl
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import httpx

from blackjack_api.values.errors import StartupError

try:
    from socksio import SOCKSError

    _SOCKS_ERRORS: tuple[type[Exception], ...] = (SOCKSError,)
except ImportError:  # the client's own wheel does not require it
    _SOCKS_ERRORS = ()

_LOOPBACK = ["127.0.0.0/8", "::1"]  # a proxy could not reach it
# Each long poll holds a connection, so with a cap, enough of them would keep every move waiting.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)
_Transport = TypeVar("_Transport", httpx.HTTPTransport, httpx.AsyncHTTPTransport)


def _is_in(host: str, network: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(network.strip(" []"), strict=False)
    return False


def proxy_for(url: httpx.URL) -> str | None:
    proxies = urllib.request.getproxies()
    bypassed = [each.strip().rpartition("://")[2] for each in proxies.get("no", "").split(",")]
    if url.host == "localhost" or "*" in bypassed or any(_is_in(url.host, each) for each in _LOOPBACK + bypassed):
        return None
    if urllib.request.proxy_bypass_environment(url.netloc.decode(), {"no": ",".join(bypassed)}):  # type: ignore[attr-defined]
        return None
    if not (proxy := proxies.get(url.scheme) or proxies.get("all")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@contextmanager
def socks_errors() -> Iterator[None]:
    try:
        yield
    except _SOCKS_ERRORS as error:  # httpx lets this one through
        raise httpx.ProxyError(f"the proxy does not answer in SOCKS5 ({error})") from error


def transport_to(url: httpx.URL, kind: type[_Transport]) -> _Transport:
    try:
        return kind(proxy=proxy_for(url), trust_env=url.scheme == "https", limits=_LIMITS)
    except (ValueError, httpx.InvalidURL):  # the value stays out of the message: it may hold a password
        names = f"{url.scheme.upper()}_PROXY or ALL_PROXY"
        raise StartupError(f"{names} must look like http://host:3128 or socks5://host:1080.") from None
    except ImportError:
        raise StartupError("A SOCKS proxy needs one more package: pip install 'httpx[socks]'") from None
    except OSError as error:
        raise StartupError(f"Cannot read the certificates that SSL_CERT_FILE names: {error.strerror}.") from None


def permanent_failure(error: BaseException) -> str | None:
    """Describe a failure that retrying cannot mend, or return None for any other."""
    cause: BaseException | None = error
    while cause is not None:
        match cause:
            case ssl.SSLCertVerificationError():
                return f"Its certificate is not trusted ({cause.verify_message}). SSL_CERT_FILE can name one to trust."
            case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
                return "It does not speak HTTPS on that port."
            case httpx.ProxyError() if str(cause).startswith(("403", "405", "407", "Invalid username", "Requested")):
                return f"The proxy refuses: {cause}."
            case httpx.LocalProtocolError():
                return "A header, such as the token, holds a character that HTTP does not allow."
        cause = cause.__cause__ or cause.__context__
    return None
