"""Whether a reading is good enough, or a dearer way of reading should be tried."""

from invoices.reading.values import Reading, Source

# What a page is taken for when nothing on it is recognised.
UNRECOGNISED = ("letter", "blank page")
LEAST_CONFIDENCE = 0.6


def adds_up(bill: Reading) -> bool:
    if bill.total is None or bill.net is None:
        return False
    return bill.net + (bill.tax or 0) + (bill.rounding or 0) == bill.total


def lines_add_up(bill: Reading) -> bool:
    parts = [*(line.net for line in bill.lines), *(charge.net for charge in bill.charges)]
    return bool(bill.lines) and sum(parts) == bill.net


def is_gap(bill: Reading, name: str) -> bool:
    """Not found, or only guessed at on a scan."""
    found = bill.evidence.get(name)
    is_faint = found and found.source == Source.OCR and found.confidence < LEAST_CONFIDENCE
    return getattr(bill, name) is None or bool(is_faint)


def gaps(bill: Reading) -> int:
    """How many of the things that every bill has were not found, or do not add up."""
    if bill.other_kind and bill.other_kind not in UNRECOGNISED:
        return 0
    return sum(is_gap(bill, name) for name in ("supplier", "date", "total")) + (not adds_up(bill))
