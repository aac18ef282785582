"""Helpers for parsing chart and index files: reading the text, and recognising the names of cards, hands and moves."""

import csv
import io
import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from blackjack_api.values.scalars import quote
from tables.simulator.plan import Row

MAX_BYTES = 1_000_000
MAX_LINES = 2000  # of a sheet, not counting empty ones
DELIMITERS = ",;\t| "
CARDS = "23456789TA"
ROWS = {"hard": [*map(str, range(4, 22))], "soft": [*map(str, range(12, 22))], "pairs": list(CARDS)}
OR_MORE, OR_LESS = r"\+|(?:or|and|&) (?:more|up|higher|above|over)", r"-|(?:or|and|&) (?:less|lower|below|under)"

_CARD = r"(10|11|[2-9tjqka])"
_OTHER_NAMES = {"10": "T", "J": "T", "Q": "T", "K": "T", "11": "A", "1": "A"}
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CARD_WORDS = {word: str(number) for number, word in enumerate(_NUMBERS, 2)} | {
    word: word[0] for word in ("jack", "queen", "king", "ace")
}
_CARD_WORD = re.compile(rf"\b({'|'.join(_CARD_WORDS)})(?=(?:e?s)?\b)")
_KINDS = {"h": "hard", "s": "soft", "p": "pairs"}
_LABELS = ROWS | {"hard": ["2", "3", *ROWS["hard"]]}
_MAX_RANGE_LENGTH = 40  # characters
_OPEN_RANGES: dict[str, Callable[[list[str], int], list[str]]] = {
    rf">= ?(.+)|(.+?) ?(?:{OR_MORE})": lambda labels, place: labels[place:],
    rf"<= ?(.+)|(.+?) ?(?:{OR_LESS})": lambda labels, place: labels[: place + 1],
    r"> ?(.+)": lambda labels, place: labels[place + 1 :],
    r"< ?(.+)": lambda labels, place: labels[:place],
}
_SPELLINGS = {
    "H": "hit h",
    "S": "stand stay stick st s",
    "D": "double dbl db dd d",
    "P": "split spl sp p",
    "R": "surrender surr sur su sr r",
    "": "down or else otherwise if not allowed possible",  # as in "double down if allowed, otherwise hit"
}
_LETTERS = {word: letter for letter, words in _SPELLINGS.items() for word in words.split()}
_MOVE_WORD = re.compile("|".join(sorted(_LETTERS, key=len, reverse=True)))


def is_file(path: str) -> bool:
    """Return whether the path exists. A pipe counts too."""
    return os.path.exists(os.path.expanduser(path))


def read_text(path: str) -> str:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"It cannot be read: {error.strerror}.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("This is a workbook. Save the sheet as CSV.")
    if len(data) > MAX_BYTES:
        raise ValueError(f"A file may have at most {MAX_BYTES:,} bytes.")
    return data.decode(json.detect_encoding(data), errors="replace")


def plain(text: str) -> str:
    """Normalise text: lower case, single spaces, and ASCII in place of typographic signs."""
    text = unicodedata.normalize("NFKC", text).lower().replace("≥", ">=").replace("≤", "<=")
    return " ".join(re.sub("[\u2010-\u2015\u2212]", "-", text).replace("\ufeff", "").replace("\u200b", "").split())


def split_lines(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """Return the number and the cells of each line that is not empty."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader if any(cells)]
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num}: {error}.") from None
    if sum(any(cell.strip(DELIMITERS) for cell in cells) for _, cells in lines) > MAX_LINES:
        raise ValueError(f"A sheet may have at most {MAX_LINES:,} lines.")
    return lines


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _shorten_card_names(text: str) -> str:
    """Turn card names into short form: `Ace-Seven` becomes `a-7`. A spreadsheet's `16.0` becomes `16`."""
    return _CARD_WORD.sub(lambda word: _CARD_WORDS[word[0]], plain(text).replace("_", " ")).removesuffix(".0")


def card_named(text: str) -> str | None:
    """Return the card in a text such as 10, T, King, vs 6, Dealer 6 or 10/J/Q/K, or None."""
    names = re.sub(r"^(?:(?:dealer|up ?card|vs?\.?) ?)+", "", _shorten_card_names(text)).upper().split("/")
    first, *others = {_OTHER_NAMES.get(name, name) for name in map(str.strip, names)}
    return first if first in ROWS["pairs"] and not others else None


def parse_up_card(text: str, hint: str = "") -> str:
    if not (card := card_named(text)):
        raise ValueError(f'"{quote(text)}" is no card. The dealer shows 2 to 9, T or A. {hint}'.rstrip())
    return card


def letters_named(text: str) -> str | None:
    """Return the letters of the moves in a text such as `Dh`, `Sr`, `double down/hit` or `DoubleOrStand`."""
    words = re.split("[ /_,()-]+", plain(text))
    if any(_MOVE_WORD.sub("", word) for word in words):
        return None
    letters = "".join(_LETTERS[part] for word in words for part in _MOVE_WORD.findall(word))
    return letters if letters and re.fullmatch("[DPR]{0,3}[HS]?", letters) else None


def kind_named(title: str) -> str | None:
    """Return the kind of hand in a title such as `Soft totals`. A rule such as `dealer hits soft 17` names none."""
    text = re.sub(r"soft[ -]?17|(?:after|re-?) ?split", "", plain(title).replace("_", " "))
    if found := re.search(r"\b(hard|soft|pair)|^split(s|ting)\b", text):
        return _KINDS[found[1][0]] if found[1] else "pairs"
    return None


def describe(row: Row) -> str:
    return f"pair {row[1]}" if row[0] == "pairs" else " ".join(row)


def rows_named(text: str, kind: str = "hard") -> list[Row]:
    if not (rows := find_rows(text, kind)):
        raise ValueError(f'"{quote(text)}" is no hand. Write a hard 4 to 21, soft 12 to 21 or pair as 16, A7 or 8-8.')
    return rows


def find_rows(text: str, kind: str = "hard") -> list[Row]:
    """Return the rows in a text such as 16, soft 18, A7, 8-8, 13-16, 17+ or A2-A3. A bare number is of `kind`.

    Hard 2 and 3 are accepted. No hand has those totals, but charts that a program wrote have their rows.
    """
    name = _shorten_card_names(text).strip("[]() ")
    if prefix := re.match(r"(hard|soft|pairs?(?: of)?|[hsp])[ :-]*(?=[0-9tjqka<>])", name):
        kind, name = _KINDS[prefix[1][0]], name[prefix.end() :]
    elif suffix := re.fullmatch(r"(1[2-9]|2[01]) ?(hard|soft|h|s)", name):
        kind, name = _KINDS[suffix[2][0]], suffix[1]
    if plural := re.fullmatch(f"{_CARD}(?:'?s|es)", name):
        kind, name = "pairs", plural[1]
    return [row] if (row := _one_row(name, kind)) else _rows_in_range(name, kind)


def _one_row(name: str, kind: str) -> Row | None:
    if two_cards := re.fullmatch(f"{_CARD}[ ,/-]*{_CARD}", name):
        first, second = (card_named(card) or "" for card in two_cards.groups())
        if first == second:
            return "pairs", first
        if "a" in two_cards.groups():  # not 11, since 9-11 is a range of totals
            return "soft", str(13 + CARDS.index((first + second).replace("A", "")))
    label = card_named(name) if kind == "pairs" else name
    return (kind, label) if label and label in _LABELS[kind] else None


def _rows_in_range(name: str, kind: str) -> list[Row]:
    if len(name) > _MAX_RANGE_LENGTH:
        return []
    for pattern, rows_from in _OPEN_RANGES.items():
        if (found := re.fullmatch(pattern, name)) and (end := _one_row(found[found.lastindex or 0], kind)):
            labels = _LABELS[end[0]]
            return [(end[0], label) for label in rows_from(labels, labels.index(end[1]))]
    if kind != "pairs" and (totals := re.fullmatch("([0-9]{1,2}) ?(?:-|to) ?([0-9]{1,2})", name)):
        return [(kind, total) for total in ROWS[kind] if int(totals[1]) <= int(total) <= int(totals[2])]
    for dash in re.finditer(" ?(?:-|to) ?", name):
        first, last = _one_row(name[: dash.start()], kind), _one_row(name[dash.end() :], kind)
        if first and last and first[0] == last[0]:
            labels = _LABELS[first[0]]
            return [(first[0], label) for label in labels[labels.index(first[1]) : labels.index(last[1]) + 1]]
    return []
