"""The stored records that citations stand for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from investigations.models import BankLine
from invoices.models import Bill, Note, Payment, Supplier
from tenants.models import Business

MODELS: dict[str, Any] = {
    "line": BankLine,
    "supplier": Supplier,
    "bill": Bill,
    "payment": Payment,
    "note": Note,
}
_MOST_DIGITS = 18


def records(business: Business, citations: Iterable[str]) -> dict[str, Any]:
    """By citation. What is not a record of this business is left out."""
    return {
        f"{kind}:{each.pk}": each
        for kind, ids in _by_kind(citations).items()
        for each in MODELS[kind].objects.filter(business=business, pk__in=ids)
    }


def _by_kind(citations: Iterable[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for kind, _, digits in (each.partition(":") for each in citations):
        if kind in MODELS and digits.isascii() and digits.isdigit() and len(digits) <= _MOST_DIGITS:
            found[kind].append(int(digits))
    return found
