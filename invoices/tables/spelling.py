"""Text with the differences that people do not mean taken out."""

import re
import unicodedata
from functools import cache

from babel import Locale, UnknownLocaleError

from invoices.tables.sheets import Cell

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))
# What a pound sign becomes when an export is opened in the wrong encoding.
_GARBLED_POUND = re.compile(r"Ã‚Â£|Â£|¬£|┬ú|ï¿½|\ufffd|(?<![^\W\d])[œúŁ?](?=[-\d)])")
_JOINED = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)")


def text(cell: Cell) -> str:
    words = str(cell)
    if not words.isascii():
        words = unicodedata.normalize("NFC", words.translate(_INVISIBLE))
    if words.startswith('="') and words.endswith('"'):  # How exports keep leading zeros.
        words = words[2:-1]
    return " ".join(words.split())


def mended(cell: Cell) -> str:
    """An amount or its heading, with its pound sign back."""
    return _GARBLED_POUND.sub("£", text(cell))


def folded(words: str) -> str:
    """In lower case, without accents."""
    return unicodedata.normalize("NFKD", words.casefold()).encode("ascii", "ignore").decode()


def plain(heading: str) -> str:
    """`*InvoiceNo. (£)` is `invoice no`."""
    spaced = re.sub(
        r"[\W_]+", " ", _JOINED.sub(" ", heading).replace("#", " no ").replace("%", " rate ")
    )
    return " ".join(folded(spaced).split())


@cache
def locale_of(country: str | None) -> Locale | None:
    if not country:
        return None
    try:
        locale = Locale.parse(f"und_{country}")
    except (UnknownLocaleError, ValueError):
        return None
    return locale if locale.territory == country else None
