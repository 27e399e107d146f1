"""A reviewer's say on which pages make which bills."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from django.db import transaction

from invoices import jobs
from invoices.bills import move
from invoices.models import Bill, Document
from invoices.reading import limits
from tenants import audit, live
from tenants.models import Member
from tenants.refusals import Conflict, Refusal


def pages_of(bill: Bill) -> list[int]:
    return list(bill.reading.pages) if bill.reading else []


def current_bills(document: Document) -> list[Bill]:
    return list(document.bills.exclude(state=Bill.State.REJECTED).order_by("pk"))


@transaction.atomic
def resplit(*, document_id: int, starts: Collection[int], by: Member) -> None:
    """A bill starts on page 1 and on each of `starts`. One whose pages do not change is kept."""
    document = _locked(document_id)
    count = document.pages.count()
    if not all(1 <= start <= count for start in starts):
        raise Refusal(f"The document's pages are numbered from 1 to {count}.")
    groups = [list(range(*pair)) for pair in pairwise([*sorted({1, *starts}), count + 1])]
    bills = current_bills(document)
    was = sorted(map(pages_of, bills))
    if groups == was:
        raise Refusal("That is how the document is split already.")
    _withdraw(
        (bill for bill in bills if pages_of(bill) not in groups), by, "Its pages were split anew."
    )
    document.split, document.state, document.reason = groups, Document.State.RECEIVED, ""
    document.save()
    before, after = {"pages": _in_words(was)}, {"pages": _in_words(groups)}
    audit.record("split", document, by=by, before=before, after=after)
    jobs.read_document.enqueue(document.business, document.pk)
    live.announce("documents", document.business_id)


@transaction.atomic
def merge(*, first_id: int, second_id: int, by: Member) -> Document:
    """Two files of one bill, such as photos of its two sides, become a new document."""
    if first_id == second_id:
        raise Refusal("Choose another document to add to this one.")
    locked = {pk: _locked(pk) for pk in sorted((first_id, second_id))}
    first, second = locked[first_id], locked[second_id]
    count = first.pages.count() + second.pages.count()
    if count > limits.PAGES:
        raise Refusal(f"Together they would pass the limit of {limits.PAGES} pages.")
    merged = Document.objects.create(
        business=first.business,
        name=f"{first.name[:120]} and {second.name[:120]}.pdf",
        size=0,
        sender=by,
        split=[list(range(1, count + 1))],
    )
    for document in (first, second):
        _withdraw(current_bills(document), by, f"Its pages were merged into {merged}.")
    audit.record("merged", merged, by=by)
    jobs.merge_documents.enqueue(merged.business, merged.pk, [first.pk, second.pk])
    live.announce("documents", merged.business_id)
    return merged


def _locked(document_id: int) -> Document:
    document = Document.objects.select_for_update().get(pk=document_id)
    if document.state == Document.State.RECEIVED:
        raise Conflict(f"{document} is still being read. Try again in a moment.")
    if not document.pages.exists():
        raise Refusal(f"{document} has no pages.")
    return document


def _withdraw(bills: Iterable[Bill], by: Member, why: str) -> None:
    for each in bills:
        if each.state not in Bill.UNSETTLED:
            raise Conflict(f"{each} is already approved, so its pages must stay as they are.")
        bill = Bill.objects.unsettled().lock(each.pk)
        move(bill, Bill.State.REJECTED)
        audit.record("withdrew", bill, by=by, note=why)


def _in_words(groups: Iterable[list[int]]) -> str:
    return ", ".join(f"{g[0]}–{g[-1]}" if len(g) > 1 else str(g[0]) for g in groups if g)
