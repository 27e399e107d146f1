"""What a business's reviewers have corrected, kept for its suppliers' next documents."""

import json
from dataclasses import asdict
from itertools import pairwise

from django.db import transaction

from invoices.models import Bill, StoredLesson
from invoices.reading.fields import Lesson, learn
from invoices.reading.isolation import isolated
from tenants.models import Business

# A bill's names for the fields that can be taught, and the reader's.
TEACHABLE = {"supplier_name": "supplier"} | {
    name: name
    for name in (
        *("supplier_tax_number", "addressee", "number", "date", "due_date", "po_number"),
        *("currency", "net", "tax", "total", "paid", "iban", "bank_account"),
    )
}
MOST_LESSONS = 5000


def lessons_of(business: Business) -> list[Lesson]:
    """Oldest first, because a later lesson overrules an earlier one."""
    newest = StoredLesson.objects.filter(business=business).order_by("-pk")[:MOST_LESSONS]
    return [Lesson(**row.lesson) for row in newest][::-1]


def teach_from(bill: Bill) -> None:
    """Replaces the bill's lessons, so that a correction that is taken back teaches nothing."""
    if not bill.reading or not bill.document:
        return
    pages = [page.as_read() for page in bill.document.pages.filter(number__in=bill.reading.pages)]
    corrections = _corrections(bill)
    lessons = [
        # As it will come back from the database.
        json.loads(json.dumps(asdict(lesson)))
        for field, value in corrections.items()
        if pages and (lesson := isolated(learn, pages, bill.reading, field, value))
    ]
    with transaction.atomic():
        # A later correction has a job of its own, which may have finished first.
        if _corrections(Bill.objects.lock(bill.pk)) != corrections:
            return
        # One that stands keeps its place, or it would overrule what newer bills have taught.
        stored = {row.pk: row.lesson for row in bill.lessons.all()}
        bill.lessons.filter(pk__in=[pk for pk in stored if stored[pk] not in lessons]).delete()
        StoredLesson.objects.bulk_create(
            StoredLesson(business_id=bill.business_id, bill=bill, lesson=lesson)
            for lesson in lessons
            if lesson not in stored.values()
        )


def _corrections(bill: Bill) -> dict[str, object]:
    """What people changed last. What Ledgerlane filled in, or a ledger changed, is no evidence."""
    revisions = [(each.author_id, each.content()) for each in bill.revisions.all()]
    authors = {
        name: author
        for (_, before), (author, after) in pairwise(revisions)
        for name in (*TEACHABLE, "other_date")
        if getattr(before, name) != getattr(after, name)
    }
    (_, first), (_, last) = revisions[0], revisions[-1]
    wrong = {x for x in authors if authors[x] and getattr(last, x) != getattr(first, x)}
    # Saying which of two dates was meant teaches the supplier's order of day and month.
    if "other_date" in wrong and authors.get("date", True):
        wrong.add("date")
    return {field: getattr(last, name) for name, field in TEACHABLE.items() if name in wrong}
