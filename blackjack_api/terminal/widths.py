"""Keeps columns straight, although terminals disagree on how wide joined emoji and marks are.

Such text gets room for its greatest possible width, and the cursor is then sent to the column where the line goes on.
"""

import unicodedata
from collections.abc import Iterator

from rich.cells import cell_len
from rich.segment import ControlType, Segment
from rich.text import Text

from blackjack_api.terminal.names import with_isolates_closed

_AS_EMOJI = "\ufe0f"  # widens the character before it
_PADDING = "\u2800"  # a blank that Rich does not strip from the end of a line, as it does a space
_NO_WRAP, _WRAP = "\x1b[?7l", "\x1b[?7h"


def _max_cells(character: str) -> int:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return int(character == _AS_EMOJI)
    return 2 if category == "Cn" or unicodedata.east_asian_width(character) in "WF" else max(cell_len(character), 1)


def extra_width(words: str) -> int:
    """Return how many more cells than Rich counts a terminal may use for this text."""
    return max(0, sum(map(_max_cells, words)) - cell_len(words))


def fit_label(label: Text, max_width: int, ending: str = "") -> Text:
    """Cut and pad a label to fit `max_width` cells in any terminal. Its `ending` is never cut."""
    kept = label.plain
    words = kept + ending
    while kept and cell_len(words) + extra_width(words) > max_width:
        kept = kept[:-1].rstrip("\u200d")
        words = with_isolates_closed(kept + "…") + ending
    return Text(words + _PADDING * extra_width(words), label.style)


def _has_uncertain_width(words: str) -> bool:
    return bool(extra_width(words)) or any(unicodedata.category(each)[0] in "MC" or each > "\uffff" for each in words)


def _control(code: str) -> Segment:
    return Segment(code, None, [(ControlType.CURSOR_MOVE_TO_COLUMN, 0)])  # the kind only marks it as taking no room


def aligned(line: list[Segment]) -> Iterator[Segment]:
    """Yield a line and its line break, and put the cursor right after any text of uncertain width."""
    if not any(_has_uncertain_width(segment.text) for segment in line):
        yield from line
    else:
        column = 0
        yield _control(_NO_WRAP)  # the spare room may reach past the window's edge
        for segment in line:
            column += segment.cell_length
            yield Segment(with_isolates_closed(segment.text.replace(_PADDING, " ")), segment.style)
            if _has_uncertain_width(segment.text):
                yield _control(f"\x1b[{column + 1}G")
        yield _control(_WRAP)
    yield Segment.line()
