"""Whether a reading is good enough, or a dearer way of reading should be tried."""

from invoices.reading.values import Reading

# What a page is taken for when nothing on it is recognised.
UNRECOGNISED = ("letter", "blank page")


def adds_up(bill: Reading) -> bool:
    if bill.total is None or bill.net is None:
        return False
    return bill.net + (bill.tax or 0) + (bill.rounding or 0) == bill.total


def lines_add_up(bill: Reading) -> bool:
    parts = [*(line.net for line in bill.lines), *(charge.net for charge in bill.charges)]
    return bool(bill.lines) and sum(parts) == bill.net


def gaps(bill: Reading) -> int:
    """How many of the things that every bill has were not found, or do not add up."""
    if bill.other_kind and bill.other_kind not in UNRECOGNISED:
        return 0
    missing = sum(each is None for each in (bill.supplier, bill.date, bill.total))
    return missing + (not adds_up(bill))
