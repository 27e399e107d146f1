"""Fills in how a paid document was paid, where the page and the past agree on it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from invoices.content import BillContent, PaidWith
from invoices.models import Bill, DocumentPage

WORDS = {
    PaidWith.CARD: re.compile(
        r"visa|mastercard|amex|maestro|eftpos|contactless|card|debit|girocard|karte|carte|tarjeta"
    ),
    PaidWith.CASH: re.compile(r"cash|bar|espèces|contant|efectivo"),
}
# A card may be the owner's own, which only the earlier receipts can tell.
PRECEDENTS = 2


def tender_in(words: Iterable[str]) -> PaidWith | None:
    """None if the page names both ways, or neither."""
    plain = {re.sub(r"\W", "", word.casefold()) for word in words}
    named = [way for way, pattern in WORDS.items() if any(map(pattern.fullmatch, plain))]
    return named[0] if len(named) == 1 else None


def with_tender(content: BillContent, bill: Bill) -> BillContent:
    if content.paid_with or not (content.looks_paid and content.supplier_id and bill.reading):
        return content
    earlier = Bill.objects.filter(supplier=content.supplier_id, state=Bill.State.PUBLISHED)
    ways = earlier.exclude(paid_with=None).order_by("-pk").values_list("paid_with", flat=True)
    pages = DocumentPage.objects.filter(
        document=bill.document_id or 0, number__in=bill.reading.pages
    )
    way = tender_in(word.text for page in pages for word in page.as_read().words)
    return (
        replace(content, paid_with=way)
        if list(ways[:PRECEDENTS]) == [way] * PRECEDENTS
        else content
    )
