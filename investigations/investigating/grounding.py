"""The ground check. It is code, and it treats every drafter alike."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal

from investigations.investigating import amount_causes, bill_causes
from investigations.investigating.claims import Cited, Draft, Grounded, Support
from investigations.investigating.pack import Pack, Record
from investigations.reconciling.values import Cause, Item, Line, Paid

TESTS: dict[Cause, Callable[[Cited], Support | None]] = {
    Cause.PARTIAL_PAYMENT: amount_causes.partial_payment,
    Cause.MISSING_REFERENCE: bill_causes.missing_reference,
    Cause.DUPLICATE_PAYMENT: bill_causes.duplicate_payment,
    Cause.TIMING: bill_causes.timing,
    Cause.FX_ROUNDING: amount_causes.fx_rounding,
    Cause.DISPUTE: amount_causes.dispute,
    Cause.BANK_FEE: amount_causes.bank_fee,
    Cause.EARLY_DISCOUNT: amount_causes.early_discount,
    Cause.CREDIT_APPLIED: amount_causes.credit_applied,
    Cause.MISSING_BILL: bill_causes.missing_bill,
}
MOST_HYPOTHESES = 3
_FIGURE = re.compile(r"\d[\d,]*\.\d\d(?![\d.]*\d)")


def ground(draft: Draft, pack: Pack, stored: Collection[str]) -> Grounded | None:
    """`stored` holds those of the citations that are records of this business."""
    evidence = tuple(dict.fromkeys(draft.evidence))
    if not evidence or draft.cause not in TESTS or not draft.statement.strip():
        return None
    if not all(each in stored and each in pack.records for each in evidence):
        return None
    records = [pack.records[each] for each in evidence]
    support = TESTS[draft.cause](Cited(pack, records))
    if support is None:
        return None
    known = {*_figures(support.statement), *_amounts([pack.line, *records])}
    if not known.issuperset(_figures(draft.statement)):
        return None
    # A drafter may be less sure than the figures allow, and never more.
    confidence = min(draft.confidence, support.confidence) if draft.confidence > 0 else 0.0
    return Grounded(draft.cause, draft.statement, confidence, evidence, support.settlement)


def rank(hypotheses: Iterable[Grounded]) -> tuple[Grounded, ...]:
    """The surest first. Two that would do the same thing for the same cause are one."""
    distinct: dict[object, Grounded] = {}
    for each in sorted(hypotheses, key=lambda each: -each.confidence):
        distinct.setdefault((each.cause, each.settlement), each)
    return tuple(distinct.values())[:MOST_HYPOTHESES]


def _figures(text: str) -> list[Decimal]:
    return [Decimal(each.replace(",", "")) for each in _FIGURE.findall(text)]


def _amounts(records: Sequence[Record]) -> list[Decimal]:
    totals = [total for each in records if isinstance(each, Item) for total in each.totals]
    return totals + [each.amount for each in records if isinstance(each, Line | Paid)]
