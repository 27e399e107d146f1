"""Measures the parts of a Word or Excel file a piece at a time, before anything loads them."""

import re
import zipfile
from collections.abc import Iterator

PIECE_BYTES = 4 * 1024 * 1024
# Past column T or row 999,999. A sheet with no such cell is within every limit.
_FAR_CELL = re.compile(rb' r="(?:[U-Z]|[A-Z]{2}|[A-Z]\d{7})')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,9})(\d{1,12})"[^<>]*(?<!/)>')


def pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Each ends where a tag does."""
    with archive.open(name) as part:
        rest = b""
        while piece := part.read(PIECE_BYTES):
            whole, end, rest = (rest[-PIECE_BYTES:] + piece).rpartition(b">")
            yield whole + end


def far_extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    """The rows and columns that a large sheet's filled cells reach.

    A sheet is loaded as a full grid, so one stray cell far away would exhaust the memory. Its
    stated size is no guide: that counts cells that are only coloured, and may be wrong.
    """
    for name in archive.namelist():
        if "worksheets/" in name and any(map(_FAR_CELL.search, pieces(archive, name))):
            letters, height = {b"A"}, 0
            for piece in pieces(archive, name):
                for column, row in _FILLED_CELL.findall(piece):
                    letters.add(column)
                    height = max(height, int(row))
            yield height, max(map(_column_number, letters))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
