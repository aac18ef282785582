"""Anyone's words as text that cannot steer a terminal, and the name to show for a player."""

import re
import sys
import unicodedata
from contextlib import suppress

from blackjack_api.values.names import shown_name
from blackjack_api.values.views import DealerView, SeatView, TableView
from tables.engine.state import DEALER

ISOLATE = "\u2068"
END_ISOLATE = "\u2069\u200e"  # with a left-to-right mark, for terminals that know marks and no isolates
# A closed isolate changes nothing around it, so it may pass whoever made it.
_ISOLATED = re.compile(f"{ISOLATE}([^{ISOLATE}{END_ISOLATE}]*){END_ISOLATE}")
_PART_OF_A_GLYPH = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")  # joiners, and the tags of a flag


def is_harmless(character: str) -> bool:
    """Unlike `isprintable`, it passes joiners, the spaces of all scripts, and emoji newer than this Python."""
    category = unicodedata.category(character)
    return category not in ("Cc", "Cf", "Cs", "Zl", "Zp") or bool(_PART_OF_A_GLYPH.match(character))


def _plain(words: str) -> str:
    return "".join(each if is_harmless(each) else "" if unicodedata.category(each) == "Cf" else "?" for each in words)


def harmless(words: str) -> str:
    parts = map(_plain, _ISOLATED.split(words))
    return "".join(f"{ISOLATE}{part}{END_ISOLATE}" if place % 2 else part for place, part in enumerate(parts))


def with_isolates_closed(words: str) -> str:
    """For words that may have been cut short."""
    return words + END_ISOLATE * (words.count(ISOLATE) - words.count(END_ISOLATE[0]))


def _can_be_written(words: str) -> bool:
    with suppress(UnicodeError):
        words.encode(sys.stdout.encoding or "utf-8")
        return True
    return False


def isolated(name: str) -> str:
    """A name from right to left would otherwise draw the numbers beside it into its own order."""
    name = _plain(name).strip("\u200d")  # or it would join what stands beside it
    runs_leftwards = any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in name)
    return f"{ISOLATE}{name}{END_ISOLATE}" if runs_leftwards and _can_be_written(ISOLATE) else name


def shown(username: str, display_name: object) -> str:
    """The username stands in where the server has no display names, or this terminal lacks the name's letters."""
    if not isinstance(display_name, str):
        return isolated(username)
    if _can_be_written(_plain(display_name)):
        return isolated(display_name)
    return isolated(shown_name(username, ""))


def name_of(who: SeatView | DealerView) -> str:
    return shown(who.player or "", who.display_name)


def names_by_seat(view: TableView) -> dict[int, str]:
    dealer = {DEALER: name_of(view.dealer)} if view.dealer.player else {}
    return dealer | {seat.seat: name_of(seat) for seat in view.seats}
