"""Makes untrusted text safe for a terminal, and picks the name to show for a player."""

import re
import sys
import unicodedata
from contextlib import suppress

from blackjack_api.values.names import shown_name
from blackjack_api.values.views import DealerView, SeatView, TableView

DEALER = 0  # the dealer's seat number in the API
ISOLATE = "\u2068"
END_ISOLATE = "\u2069\u200e"  # with a left-to-right mark, for terminals that know marks and no isolates
# A closed isolate changes nothing around it, so it may pass whoever made it.
_ISOLATED = re.compile(f"{ISOLATE}([^{ISOLATE}{END_ISOLATE}]*){END_ISOLATE}")
_PART_OF_A_GLYPH = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")  # joiners, and the tags of a flag


def is_safe(character: str) -> bool:
    """Whether a character is safe to print. Unlike `isprintable`, it passes joiners, all spaces and new emoji."""
    category = unicodedata.category(character)
    return category not in ("Cc", "Cf", "Cs", "Zl", "Zp") or bool(_PART_OF_A_GLYPH.match(character))


def _without_controls(words: str) -> str:
    return "".join(each if is_safe(each) else "" if unicodedata.category(each) == "Cf" else "?" for each in words)


def sanitize(words: str) -> str:
    parts = map(_without_controls, _ISOLATED.split(words))
    return "".join(f"{ISOLATE}{part}{END_ISOLATE}" if place % 2 else part for place, part in enumerate(parts))


def with_isolates_closed(words: str) -> str:
    """Close any bidirectional isolate that was left open when the text was cut short."""
    return words + END_ISOLATE * (words.count(ISOLATE) - words.count(END_ISOLATE[0]))


def _can_encode(words: str) -> bool:
    with suppress(UnicodeError):
        words.encode(sys.stdout.encoding or "utf-8")
        return True
    return False


def isolated(name: str) -> str:
    """Wrap a right-to-left name in a bidirectional isolate, or it would reorder the numbers beside it."""
    name = _without_controls(name).strip("\u200d")  # or it would join what stands beside it
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in name)
    return f"{ISOLATE}{name}{END_ISOLATE}" if is_right_to_left and _can_encode(ISOLATE) else name


def player_name(username: str, display_name: object) -> str:
    """Return the display name, or the username if there is none or this terminal cannot encode it."""
    if isinstance(display_name, str) and _can_encode(_without_controls(display_name)):
        return isolated(display_name)
    return isolated(shown_name(username, ""))


def name_of(who: SeatView | DealerView) -> str:
    return player_name(who.player or "", who.display_name)


def names_by_seat(view: TableView) -> dict[int, str]:
    dealer = {DEALER: name_of(view.dealer)} if view.dealer.player else {}
    return dealer | {seat.seat: name_of(seat) for seat in view.seats}
