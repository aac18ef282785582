"""Downloads that are streamed: CSV that is safe to open in a spreadsheet, and ZIP."""

import codecs
import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

CSV, ZIP = "text/csv", "application/zip"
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
    """Stream a CSV file. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    Each page may be pulled on another thread and connection, so each must be a query of its own.
    """
    # Without the byte-order mark, Excel misreads accents.
    start = [codecs.BOM_UTF8] if for_spreadsheet else []
    # A generator, because Django closes one with the response. That frees the pages at once if the reader hangs up.
    pieces = (piece for piece in chain(start, csv_pieces(header, pages)))
    return _download(filename, f"{CSV}; charset=utf-8", pieces)


def csv_pieces(header: Sequence[str], pages: Iterable[Iterable[Sequence[object]]]) -> Iterator[bytes]:
    return map(_encode, chain([[header]], pages))


class _Pipe:
    """A file that buffers what is written until it is taken. It cannot seek, so `zipfile` never goes back."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: bytes) -> int:
        self._pieces.append(piece)
        return len(piece)

    def flush(self) -> None:
        pass

    close = flush

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def zip_response(filename: str, files: Mapping[str, Iterable[bytes]]) -> StreamingHttpResponse:
    def pieces() -> Iterator[bytes]:
        with zipfile.ZipFile(pipe := _Pipe(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                with archive.open(name, "w", force_zip64=True) as file:
                    for piece in content:
                        file.write(piece)
                        yield pipe.take()
        yield pipe.take()

    return _download(filename, ZIP, pieces())


def _download(filename: str, content_type: str, pieces: Iterator[bytes]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename), "Cache-Control": "private, no-store"}
    return StreamingHttpResponse(pieces, content_type=content_type, headers=headers)
