"""Reads index plays, the moves that depend on the count, from lines such as `16,T,stand,>=0`."""

import re
from typing import NamedTuple

from blackjack_api.values.scalars import quote
from tables.odds.strategy import MOVES
from tables.simulator.plan import INSURANCE_ROW, IndexPlay
from tables.simulator.reading import notation
from tables.simulator.reading.betting import parse_count
from tables.simulator.reading.notation import card_named, errors_at, find_rows, kind_named, letters_named, plain

MAX_PLAYS = 1000

# Don Schlesinger's, for Hi-Lo and a shoe whose dealer stands on soft 17.
ILLUSTRIOUS_18 = """
    insurance,A,take,>=3
    16,T,stand,>=0
    15,T,stand,>=4
    TT,5,split,>=5
    TT,6,split,>=4
    10,T,double,>=4
    12,3,stand,>=2
    12,2,stand,>=3
    11,A,double,>=1
    9,2,double,>=1
    10,A,double,>=4
    9,7,double,>=3
    16,9,stand,>=5
    13,2,hit,<-1
    12,4,hit,<0
    12,5,hit,<-2
    12,6,hit,<-1
    13,3,hit,<-2
"""
NAMED = {"illustrious-18": ILLUSTRIOUS_18}
AUTO = "auto"  # in place of a name: the plays are worked out for the count and the rules

_FORM = "Write the hand, the dealer's card, the move and the count, as in 16,T,stand,>=0."
_MAX_TITLE_LENGTH = 80
# Patterns for the title of each field. They are tried in this order, and a column is assigned to only one field.
_TITLES = {
    "ignored": ("basic|default|normal|usual|^(#|no|nr|id|rank|order|notes?|comments?|description)$",),
    "dealer": (r"^(?!.*\b(hand|player)\b.*\bvs?\b).*(dealer|up ?card)|^(up|vs)$",),
    "condition": (r"index|count|\btc\b|threshold|condition",),
    "kind": (r"\b(type|kind)\b",),
    "move": ("deviation", "move|action|decision", r"\bplay\b"),
    "hand": ("hand|player|total|situation|scenario", r"\bplay\b"),
}
# Neither `#` as the title of a column nor a spreadsheet's error, such as `#REF!`, begins a comment.
_COMMENT = re.compile(r"#(?! *[,;\t|]|N/A|[A-Z/0]+[!?])[^\r\n]*")
_VERSUS = re.compile(r"(.{1,80}?) ?(?:vs?\.?|versus|against) ?(\w{1,20}(?:-\w{1,20})?)")
# Text that looks like part of a play. In an unknown column it is an error, since ignoring it could change the play.
_PART_OF_A_PLAY = re.compile(
    r"[<>=0-9 .+-]+|(at )?(or |and )?(above|below|over|under|more|less|higher|lower)|[gl]te?|true|yes|hard|soft|pairs?"
)


class _Cells(NamedTuple):
    hand: str
    dealer: str
    move: str
    condition: str
    kind: str = ""


Header = dict[int, str]  # column index -> the field that it holds


def is_for_hi_lo(name_or_path: str) -> bool:
    """Return whether the plays are known to be for the Hi-Lo count: all named sets are, and a file does not say."""
    return plain(name_or_path) in NAMED


def read_indices(name_or_path: str) -> tuple[IndexPlay, ...]:
    if plain(name_or_path) not in NAMED and not notation.is_file(name_or_path):
        raise ValueError(f"There is no file {name_or_path}. Give a file, {AUTO} or {', '.join(NAMED)}.")
    return parse_indices(NAMED.get(plain(name_or_path)) or notation.read_text(name_or_path))


def parse_indices(text: str) -> tuple[IndexPlay, ...]:
    text = _COMMENT.sub("", text)
    readings = (notation.split_lines(text, each) for each in notation.DELIMITERS.strip(" "))
    lines = max(readings, key=lambda lines: sum(_is_play_line(cells) and len(cells) > 2 for _, cells in lines))
    plays: list[IndexPlay] = []
    header, kind = Header(), "hard"
    for number, cells in lines:
        with errors_at(f"Line {number}"):
            if _is_play_line(cells):
                plays += _plays(_by_header(cells, header) if header else _by_position(cells), kind, bool(header))
            elif found := _header(cells):
                header = found
            elif re.fullmatch(r"(hard|soft|pair).*|\S+( \S+){0,2}", title := plain(" ".join(cells))):  # a section
                kind = kind_named(title) or "hard"
            if len(plays) > MAX_PLAYS:
                raise ValueError(f"There may be at most {MAX_PLAYS:,} plays.")
    if not plays:
        raise ValueError(f"It has no plays. {_FORM}")
    return tuple(plays)


def _is_play_line(cells: list[str]) -> bool:
    """Return whether a line is meant as a play, however faulty. The others are titles, headers, legends and notes."""
    filled = [plain(cell) for cell in cells if cell]
    if re.search(r"[<>]=? ?[+-]?[0-9]|^insur.*[0-9]|^\S*[0-9ta] (vs?\.? )?([0-9]+|[ta])\b.*[0-9]", " ".join(filled)):
        return True
    figures = sum(bool(re.match(r"[+-]?[0-9]+[+-]?$|[0-9].* vs?\b", cell) or find_rows(cell)) for cell in filled)
    return figures + any(map(letters_named, filled)) > 1


def _header(cells: list[str]) -> Header:
    """Return the columns of a header, or nothing unless the line names the hand, the move and the count."""
    header: Header = {}
    for column, patterns in _TITLES.items():
        places = [
            place
            for pattern in patterns
            for place, cell in enumerate(cells)
            if place not in header and re.search(pattern, plain(cell[:_MAX_TITLE_LENGTH]).replace("_", " "))
        ]
        header |= dict.fromkeys(places if column == "ignored" else places[:1], column)
    return header if {"hand", "move", "condition"} <= set(header.values()) else {}


def _by_header(cells: list[str], header: Header) -> _Cells:
    for place, cell in enumerate(cells):
        if place not in header and _PART_OF_A_PLAY.fullmatch(plain(cell)):
            raise ValueError(f'Column {place + 1} has "{quote(cell)}", but no title that is known here. {_FORM}')
    found = {column: "".join(cells[place : place + 1]) for place, column in header.items() if column != "ignored"}
    if "dealer" not in found and (versus := _VERSUS.fullmatch(plain(found["hand"]))):
        found["hand"], found["dealer"] = versus.groups()
    return _Cells(**{"dealer": ""} | found)


def _by_position(cells: list[str]) -> _Cells:
    cells = [cell for cell in cells if cell]
    if versus := _VERSUS.fullmatch(plain(cells[0])):
        cells[:1] = versus.groups()
    # A fifth cell may be a note, but not text that looks like part of the play.
    if len(cells) < 4 or (len(cells) > 4 and _PART_OF_A_PLAY.fullmatch(plain(cells[4]))):
        raise ValueError(f'It has {len(cells)} cells, not 4. {_FORM} A hand with a comma needs quotes, as in "A,7".')
    return _Cells(*cells[:4])


def _plays(cells: _Cells, kind: str, has_header: bool) -> list[IndexPlay]:
    if re.fullmatch("insur(e|ance)", plain(cells.hand)):
        takes = re.fullmatch("(take|buy)( insurance)?|insur(e|ance)|y|yes", plain(cells.move))
        if not takes or (card_named(cells.dealer) != "A" and cells.dealer not in ("", "-")):
            raise ValueError("Insurance is written as in insurance,A,take,>=3.")
        return [IndexPlay(INSURANCE_ROW, "A", "take", *_condition(cells.condition, "take", has_header))]
    up_card, hole_card = _dealers_cards(cells.dealer)
    if cells.kind and not kind_named(cells.kind):
        raise ValueError(f'"{quote(cells.kind)}" is no kind of hand. Write hard, soft or pair.')
    rows, letters = notation.rows_named(cells.hand, kind_named(cells.kind) or kind), letters_named(cells.move)
    if not letters:
        raise ValueError(f'"{quote(cells.move)}" is no move. Choose one of: {", ".join(MOVES.values())}.')
    move = MOVES[letters[0]]  # where it is not legal, the chart says what else to do
    if move == "split" and rows[0][0] != "pairs":
        raise ValueError("Only a pair can be split. Write it as 8-8 or TT.")
    threshold, below = _condition(cells.condition, move, has_header)
    return [IndexPlay(row, up_card, move, threshold, below, hole_card=hole_card) for row in rows]


def _dealers_cards(cell: str) -> tuple[str, str]:
    """Return the up card, and the hole card if the cell names both, as `T-6` does."""
    first, _, second = plain(cell).partition("-")
    if (up_card := card_named(first)) and (hole_card := card_named(second)):
        return up_card, hole_card
    return notation.parse_up_card(cell, _FORM), ""


def _condition(cell: str, move: str, has_header: bool) -> tuple[int, bool]:
    """Return the threshold, and whether the play is made below it."""
    text = re.sub("^(tc|true count|count) ?", "", plain(cell))
    if found := re.fullmatch("([<>]=?)(.+)", text):
        return parse_count(found[2]) + (found[1] in (">", "<=")), found[1].startswith("<")
    if found := re.fullmatch(f"(.*[0-9]) ?(?:{notation.OR_MORE}|({notation.OR_LESS}))", text):
        return parse_count(found[1]) + bool(found[2]), bool(found[2])
    if has_header and re.fullmatch("[+-]?[0-9.]+", text):
        # By custom one hits below an index, and stands, doubles, splits, surrenders or insures from it up.
        return parse_count(text), move == "hit"
    raise ValueError(f'"{quote(cell)}" is no condition. Write >=, >, <= or < before the count, as in >=0.')
