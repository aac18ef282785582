"""Classifies the lines of a CSV strategy chart as headers, titles, notes or rows of moves."""

from collections.abc import Iterator

from tables.simulator.reading import notation
from tables.simulator.reading.cells import ChartLine, is_yes_or_no, surrenders
from tables.simulator.reading.notation import CARDS, card_named, find_rows, kind_named, letters_named, plain

Columns = dict[int, str]  # column index -> the dealer's card

_MAX_SECTION_WORDS = 4
_NO_HEADER = "A chart needs a header such as: hand,2,3,4,5,6,7,8,9,10,A"


def sheet_lines(text: str) -> Iterator[ChartLine]:
    readings = (notation.split_lines(text, delimiter) for delimiter in notation.DELIMITERS)
    if not (lines := next((each for each in readings if any(_columns(cells) for _, cells in each)), None)):
        raise ValueError(f"No line names the dealer's cards. {_NO_HEADER}")
    sheet, margin = _Sheet(), _margin([cells for _, cells in lines])
    for number, cells in lines:
        with notation.errors_at(f"Line {number}"):
            line = sheet.read(cells[margin:])
        if line:
            yield line._replace(place=f"Line {number}, ")


def _margin(lines: list[list[str]]) -> int:
    """Count the columns to the left of the hands that are empty in every line."""
    first = min(place for cells in lines for place, cell in enumerate(cells) if cell)
    has_hands = any(find_rows("".join(cells[first : first + 1])) and not _columns(cells) for cells in lines)
    return first if has_hands else 0


def _columns(cells: list[str]) -> Columns:
    """Return the dealer's card for each column, or nothing unless this line is a header."""
    columns = {place: card for place, cell in enumerate(cells) if (card := card_named(cell))}
    if len(set(columns.values())) <= len(CARDS) // 2:
        return {}
    # Some programs leave out the header's first cell, which shifts the header one column to the left.
    return {place + 1: card for place, card in columns.items()} if 0 in columns else columns


def _is_move(cell: str) -> bool:
    return bool(letters_named(cell)) or is_yes_or_no(cell)


def _is_note(label: str, cells: list[str]) -> bool:
    """Return whether a line without a hand can be skipped: it has no move, or explains one, as `H,Hit` does."""
    filled = [cell for cell in cells if cell]
    if not any(map(_is_move, filled[bool(label) :])):
        return True
    sign, meaning = filled[:2] if _is_move(label) else ["", *filled][-2:]
    return (_is_move(label) or len(filled) <= 3) and _is_move(sign) and len(meaning) > len(sign)


class _Sheet:
    """Remembers what the headers and titles so far say about the rows below them."""

    def __init__(self) -> None:
        self._columns: Columns = {}
        self._kind, self._is_surrender, self._has_rows = "hard", False, False

    def read(self, cells: list[str]) -> ChartLine | None:
        if header := _columns(cells):
            if missing := [card for card in CARDS if card not in header.values()]:
                raise ValueError(f"The header has no column for the dealer's {', '.join(missing)}.")
            self._columns = header
            self._read_titles(cells[: min(header)])
            return None
        if not self._columns:
            if cells and find_rows(cells[0]) and any(map(_is_move, cells[1:])):
                raise ValueError(f"This row comes before the dealer's cards. {_NO_HEADER}")
            self._read_titles([", ".join(filter(None, cells))])
            return None
        *titles, hand = [cell for cell in cells[: min(self._columns)] if cell] or [""]
        self._read_titles(titles)
        by_card = [(card, "".join(cells[place : place + 1])) for place, card in self._columns.items()]
        if find_rows(hand, self._kind):
            return self._read_row(hand, by_card, cells) if any(cell for _, cell in by_card) else None
        if not _is_note(hand, cells):
            return self._read_row(hand, by_card, cells)  # this raises, since the line names no hand
        if not (_is_move(hand) and any(cell for _, cell in by_card)):  # a legend is no title
            self._read_titles([hand or ", ".join(filter(None, cells))])
        return None

    def _read_titles(self, titles: list[str]) -> None:
        for title in titles:
            # The title of the whole sheet often lists rules, such as "split pairs to four hands, late surrender".
            is_section = len(title.split()) <= _MAX_SECTION_WORDS and "," not in title
            if is_section and "surrender" in plain(title):
                self._kind, self._is_surrender = kind_named(title) or "hard", True
            elif (kind := kind_named(title)) and (is_section or self._has_rows or plain(title).startswith(kind[:4])):
                self._kind, self._is_surrender = kind, False

    def _read_row(self, hand: str, by_card: list[tuple[str, str]], cells: list[str]) -> ChartLine:
        if _is_move("".join(cells[max(self._columns) + 1 :][:1])):
            raise ValueError('It has a move too many. A hand with a comma needs quotes, as in "A,7".')
        rows, self._has_rows = notation.rows_named(hand, self._kind), True
        marks = [surrenders(cell, is_titled=self._is_surrender) for _, cell in by_card]
        if self._is_surrender and None in marks:  # "Late surrender" was the sheet's title, not a section's
            self._is_surrender = False
        has_gaps = not all(cell for _, cell in by_card)
        return ChartLine("", rows, by_card, self._is_surrender or (has_gaps and any(marks) and None not in marks))
