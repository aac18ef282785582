"""Display names. Any script is allowed, but no direction marks, and no name that looks like the house's."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, UnsetType

from blackjack_api.values.errors import InvalidValue
from blackjack_api.values.scalars import is_unprintable, parse_text

MAX_DISPLAY_NAME_LENGTH = 32

# Always sent. It is optional because a stored event has it only where it differs from the username.
DisplayName = Annotated[str, Meta(description="The name to show for this player. It is not unique.")] | UnsetType

_DIRECTION_MARKS = set("\u200e\u200f\u061c\u206a\u206b\u206c\u206d\u206e\u206f")  # besides those that no text may have
_BLANKS = set("\u115f\u1160\u3164\uffa0\u2800")  # they count as letters or symbols, and show nothing
# What reads as a letter of a reserved name: digits, Greek, Cyrillic, Armenian, Cherokee and small capitals.
_LOOK_ALIKES = {
    "a": "4@\u03b1\u0430\u0251\u1d00\u13aa",
    "d": "\u0501\u0111\u00f0\u1d05\u13a0",
    "e": "3\u03b5\u0435\u0454\u1d07\u13ac",
    "h": "\u03b7\u043d\u04bb\u0570\u029c\u13bb",
    "l": "1i|!\u0131\u0142\u03b9\u0456\u04cf\u01c0\u029f\u13de",
    "m": "\u043c\u1d0d\u13b7",
    "n": "\u0578\u0274",
    "p": "\u03c1\u0440\u1d18",
    "o": "0\u00f8\u03bf\u043e\u0585\u1d0f",
    "r": "\u0433\u0280\u13a1\u13d2",
    "s": "5$\u0455\ua731\u13da",
    "t": "7\u03c4\u0442\u1d1b\u13a2",
    "u": "\u03c5\u057d\u1d1c",
}
_AS_READ = str.maketrans({alike: letter for letter, alikes in _LOOK_ALIKES.items() for alike in alikes})
_HOUSE_NAMES = {article + name for article in ("", "the") for name in ("dealer", "house", "housedealer")}
ROLE_NAMES = ("admin", "administrator", "mod", "moderator", "operator", "staff", "support")
_ROLES_AS_READ = {(article + name).translate(_AS_READ) for article in ("", "the") for name in ROLE_NAMES}


def _letters(text: str) -> str:
    return "".join(each for each in text if each.isalnum() and each not in _BLANKS)


@lru_cache(maxsize=512)
def readings(name: str) -> frozenset[str]:
    """Return the letters that a name could be read as. Two names that share a reading look alike."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    # A symbol may stand for a letter or be a decoration, so both readings are tried.
    return frozenset([_letters(plain.translate(_AS_READ)), _letters(plain).translate(_AS_READ)]) - {""}


def passes_for_the_house(name: str) -> bool:
    return not _HOUSE_NAMES.isdisjoint(readings(name))


def passes_for_a_role(name: str) -> bool:
    """Return whether a name reads as "admin" or the like, also with a number after it."""
    return not _ROLES_AS_READ.isdisjoint(readings(name) | readings(name.rstrip("0123456789")))


def apart_from_staff(name: str) -> str:
    """Mark the name of someone who is not staff, if it passes for a role. They may have had it before the rule."""
    return f"{name[:23]} (player)" if passes_for_a_role(name) else name


def _is_invisible(name: str) -> bool:
    return all(unicodedata.category(each)[0] in "CMZ" or each in _BLANKS for each in name)


def parse_display_name(value: object) -> str:
    """Validate a display name. An empty one means that the username is shown."""
    if isinstance(value, str) and not (value := unicodedata.normalize("NFC", value).strip()):
        return ""
    name = parse_text(value, MAX_DISPLAY_NAME_LENGTH)
    if mark := next((each for each in name if each in _DIRECTION_MARKS), None):
        raise InvalidValue("unprintable", character=f"U+{ord(mark):04X}")
    if _is_invisible(name):
        raise InvalidValue("name_invisible")
    if passes_for_the_house(name):
        raise InvalidValue("name_reserved")
    return name


def clean_display_name(value: object) -> str:
    """Make a valid display name of any nickname. An app passes on what its users chose, and cannot ask for another."""
    if not isinstance(value, str):
        raise InvalidValue("not_a_string")
    start = value.strip()[: 10 * MAX_DISPLAY_NAME_LENGTH]  # normalizing a very long one would be slow
    line = re.sub(r"[\t\r\n]+", " ", start)
    kept = "".join(each for each in line if not is_unprintable(each) and each not in _DIRECTION_MARKS)
    name = unicodedata.normalize("NFC", kept).strip()[:MAX_DISPLAY_NAME_LENGTH].rstrip()
    return "" if _is_invisible(name) else _apart_from_the_house(name)


def _apart_from_the_house(name: str) -> str:
    return f"{name[:23]} (player)" if passes_for_the_house(name) else name


def shown_name(username: str, display_name: str) -> str:
    return display_name or _apart_from_the_house(username)


def isolated(name: str) -> str:
    """Wrap a name as HTML's <bdi> does, so that a right-to-left name does not reorder the words around it."""
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
