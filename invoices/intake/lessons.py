"""What a business's reviewers have corrected, kept for its suppliers' next documents."""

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
        *("currency", "net", "tax", "total", "paid", "iban"),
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
    lessons = [
        lesson
        for field, value in _corrections(bill).items()
        if pages and (lesson := isolated(learn, pages, bill.reading, field, value))
    ]
    with transaction.atomic():
        # A later edit has a job of its own, which may have finished first.
        if Bill.objects.select_for_update().filter(pk=bill.pk, revision=bill.revision):
            bill.lessons.all().delete()
            StoredLesson.objects.bulk_create(
                StoredLesson(business_id=bill.business_id, bill=bill, lesson=asdict(lesson))
                for lesson in lessons
            )


def _corrections(bill: Bill) -> dict[str, object]:
    """What people changed. What Ledgerlane filled in for itself is no evidence."""
    revisions = [(each.author_id, each.content()) for each in bill.revisions.all()]
    touched = {
        name
        for (_, before), (author, after) in pairwise(revisions)
        for name in (*TEACHABLE, "other_date")
        if author and getattr(before, name) != getattr(after, name)
    }
    first = revisions[0][1]
    wrong = {name for name in touched if getattr(bill, name) != getattr(first, name)}
    # Saying which of two dates was meant teaches the supplier's order of day and month.
    wrong |= {"date"} if "other_date" in wrong else set()
    return {field: getattr(bill, name) for name, field in TEACHABLE.items() if name in wrong}
