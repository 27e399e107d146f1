"""The built-in investigator: it tries each cause on each set of records that could bear it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from investigations.investigating.amount_causes import DISCOUNT, DISPUTE, INSTALMENTS
from investigations.investigating.claims import Cited, Draft
from investigations.investigating.grounding import MOST_HYPOTHESES, TESTS
from investigations.investigating.pack import Pack, Record, citation
from investigations.reconciling.settling import groups_paying
from investigations.reconciling.values import Cause, Item

_NOTES = {
    Cause.DISPUTE: DISPUTE,
    Cause.EARLY_DISCOUNT: DISCOUNT,
    Cause.PARTIAL_PAYMENT: INSTALMENTS,
}
_ABOUT_BILLS: list[Cause] = [
    each for each in TESTS if each not in (Cause.DUPLICATE_PAYMENT, Cause.MISSING_BILL)
]
# A runner-up that is far behind only distracts.
_WORTH_SHOWING = 0.3
_RIVALRY = 0.02


def draft(pack: Pack, rejected: Sequence[Draft] = ()) -> list[Draft]:
    drafts = [found for cause, records in _trials(pack) if (found := _try(cause, pack, records))]
    drafts = [each for each in _less_sure_among_rivals(drafts) if each not in rejected]
    drafts.sort(key=lambda each: -each.confidence)
    floor = drafts[0].confidence - _WORTH_SHOWING if drafts else 0
    return [each for each in drafts if each.confidence >= floor][:MOST_HYPOTHESES]


def _try(cause: Cause, pack: Pack, records: list[Record]) -> Draft | None:
    if pack.remarks and cause in _NOTES:
        records = [*records, *Cited(pack, [*records, *pack.remarks]).notes_saying(_NOTES[cause])]
    support = TESTS[cause](Cited(pack, records))
    if support is None:
        return None
    return Draft(cause, support.statement, support.confidence, tuple(map(citation, records)))


def _trials(pack: Pack) -> Iterator[tuple[Cause, list[Record]]]:
    for items in dict.fromkeys(_sets_of_bills(pack)):
        for cause in _ABOUT_BILLS:
            yield cause, list(items)
    alike = [each for each in pack.payments if each.amount == pack.line.amount]
    unbanked = [each for each in alike if not each.is_banked]
    for cause, payments in ((Cause.DUPLICATE_PAYMENT, alike), (Cause.TIMING, unbanked)):
        for payment in payments[:1]:
            yield cause, [payment, *(each for each in pack.items if each.id in payment.bill_ids)]
    for party in pack.parties:
        earlier = [each for each in pack.payments if each.party == party.key][:2]
        if party.key in pack.clues.parties and (party.id or earlier):
            yield Cause.MISSING_BILL, [party, *earlier] if party.id else [*earlier]
    yield Cause.BANK_FEE, [pack.line]
    yield Cause.MISSING_BILL, [pack.line]


def _sets_of_bills(pack: Pack) -> Iterator[tuple[Item, ...]]:
    still_open = [each for each in pack.items if each.is_open]
    for party in pack.parties:
        theirs = [each for each in still_open if each.party == party.key]
        quoted = tuple(each for each in theirs if each.id in pack.clues.quoted)
        if len(quoted) > 1:
            yield quoted
        # Among equals the one nearest its due date comes first, and so stays first.
        theirs_by_day = sorted(theirs, key=lambda e: abs(pack.line.date - (e.due_date or e.date)))
        yield from ((each,) for each in theirs_by_day if len(quoted) < 2 or each not in quoted)
        yield from ((each,) for each in quoted if pack.line.amount + each.settled in each.totals)
        same_currency = [each for each in theirs if each.currency == pack.line.currency]
        yield from groups_paying(same_currency, pack.line.amount)[:MOST_HYPOTHESES]


def _less_sure_among_rivals(drafts: Sequence[Draft]) -> Iterator[Draft]:
    for each in drafts:
        rivals = sum(o.cause == each.cause and o.confidence >= each.confidence for o in drafts) - 1
        yield replace(each, confidence=round(each.confidence - _RIVALRY * min(rivals, 3), 2))
