"""The order numbers that a bill quotes."""

import re

from invoices.content import BillContent
from invoices.names import digits_of

_MOST = 50


def quoted_numbers(bill: BillContent) -> dict[str, list[str]]:
    """Each field as it stands, and the numbers in it, in case it is a list."""
    fields = dict.fromkeys([bill.po_number, *(line.po_number for line in bill.lines)])
    return {whole.strip(): _parts(whole.strip()) for whole in list(fields)[:_MOST] if whole.strip()}


def _parts(field: str) -> list[str]:
    listed = re.split(r"[,;&+]| and | / ", field)
    parts = listed if len(listed) > 1 else re.split(r"[\s/]", field)
    return [part.strip() for part in parts if digits_of(part)][:_MOST]
