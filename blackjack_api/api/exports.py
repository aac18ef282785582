"""CSV that is streamed, and safe to open in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

CSV = "text/csv"
_FORMULA_STARTS = ("=", "+", "-", "@")


def money_cell(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def _cell(value: object) -> str:
    if isinstance(value, int | float | Decimal):
        return str(value)
    text = "" if value is None else str(value)
    could_run = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if could_run else text


def _encode(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def csv_response(
    filename: str, header: Sequence[str], pages: Iterable[Iterable[Sequence[object]]], *, for_spreadsheet: bool = False
) -> StreamingHttpResponse:
    """Numbers stay numbers; text that a spreadsheet would run as a formula gets a leading apostrophe.

    Each page may be pulled on another thread and connection, so each must be a query of its own.
    """

    def pieces() -> Iterator[bytes]:
        yield codecs.BOM_UTF8 * for_spreadsheet + _encode([header])  # without the mark, Excel misreads accents
        yield from map(_encode, pages)

    headers = {"Content-Disposition": content_disposition_header(True, filename), "Cache-Control": "private, no-store"}
    return StreamingHttpResponse(pieces(), content_type=f"{CSV}; charset=utf-8", headers=headers)
