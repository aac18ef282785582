"""What `GET /service` says about the whole site, and the parsers of what an operator may put there."""

import re
from typing import Annotated, Any
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from blackjack_api.values.scalars import parse_text
from blackjack_api.values.seasons import Season
from blackjack_api.values.times import Timestamp

MAX_NAME_LENGTH = 40
MAX_URL_LENGTH = 500
MAX_NOTICE_LENGTH = 300
MAX_LINKS = 6
_HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*\.?")
_URL_HELP = "Give a whole http or https address with no spaces and no password, such as https://example.com/rules."


class SiteLink(Struct):
    name: str
    url: str


class Notice(Struct):
    """The operator's words to everyone. They are plain text. With `until`, the notice ends by itself then."""

    text: str
    until: Timestamp | None


class SignInProvider(Struct):
    id: str
    name: str
    url: str


class ServiceInfo(Struct):
    name: str
    logo: Annotated[str | None, Meta(description="The address of a picture.")]
    links: list[SiteLink]
    notice: Notice | None
    maintenance: Annotated[bool, Meta(description="While it is true, no table takes an opening bet.")]
    season: Season | None
    sign_in: Annotated[list[SignInProvider], Meta(description="The outside providers. Send a browser to a `url`.")]
    open_registration: Annotated[bool, Meta(description="Whether `POST /players` takes new players.")]


def origin_of(url: str) -> str:
    """Return the scheme, host and port of an http(s) address, in characters that are safe in a header."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise ValueError(_URL_HELP) from None
    # A browser reads a backslash as a slash, and would then find another host than we do.
    is_plain = "@" not in parts.netloc and not re.search(r"[\s\\]", url)
    if not (is_plain and parts.scheme in ("http", "https") and _HOST.fullmatch(host)):
        raise ValueError(_URL_HELP)
    return f"{parts.scheme}://{host}{'' if port is None else f':{port}'}"


def parse_url(value: object) -> str:
    origin_of(url := parse_text(value, MAX_URL_LENGTH))
    return url


def parse_name(value: object) -> str:
    return parse_text(value, MAX_NAME_LENGTH)


def parse_notice_text(value: object) -> str:
    return parse_text(value, MAX_NOTICE_LENGTH)


def parse_link(value: Any) -> dict[str, str]:
    """Accept an object with a `name` and a `url`, or a line with the name and then the address."""
    if isinstance(value, str) and len(words := value.rsplit(maxsplit=1)) == 2:
        value = {"name": words[0], "url": words[1]}
    if not isinstance(value, dict) or value.keys() != {"name", "url"}:
        raise ValueError("A link needs a name and then its url, such as: House rules https://example.com/rules")
    return {"url": parse_url(value["url"]), "name": parse_name(value["name"])}


def link_lines(text: str) -> list[str]:
    return [line for line in text.lstrip("\ufeff").splitlines() if line.strip()]
