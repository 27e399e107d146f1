"""Gathers what the bill's page shows."""

from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low
from typing import Any

from django.db.models import Count, Max, Sum

from automation.models import OutboxEntry
from automation.postings import NotPostable
from automation.preview import fingerprint, preview, steps
from autopilot import authority, handling
from autopilot.models import Decision
from autopilot.policy.versions import policy_for
from autopilot.workbench.bill_form import READ_AS, BillForm
from autopilot.workbench.filters import BillFilter
from invoices.models import Bill, DocumentPage, Note, Payment, Question, Supplier
from invoices.models.notes import about
from matching.findings import Code
from tenants.access import MemberRequest
from tenants.models import Ability, AuditEvent

RECENT_BILLS = 12
LATEST_EVENTS = 30
ABOUT_A_TWIN = {Code.DUPLICATE, Code.POSSIBLE_DUPLICATE}
# The scenarios that a reviewer settles by comparing, more than by looking at the fields.
COMPARED = ABOUT_A_TWIN | {
    Code.AWAITING_RECEIPT,
    Code.OVERBILLING,
    Code.PRICE_VARIANCE,
    Code.QUANTITY_VARIANCE,
    Code.UNIT_MISMATCH,
    Code.UNORDERED_LINE,
}


@dataclass(frozen=True)
class SupplierRecord:
    bills: int
    usual: Decimal | None
    payments: dict[str, Any]
    last_correction: AuditEvent | None


def page_context(
    request: MemberRequest, bill: Bill, form: BillForm, *, editing: bool
) -> dict[str, Any]:
    decision = bill.review.decision if hasattr(bill, "review") else None
    may_review = request.member.may(Ability.REVIEW)
    if editing:
        form.mark_unsure(bill)
    return {
        "bill": bill,
        "business": bill.business,
        "decision": decision,
        "form": form,
        "editing": editing,
        "version": version_of(bill),
        "pages": pages_of(bill),
        "boxes": _boxes(bill, form),
        "suppliers": Supplier.objects.current().values_list("name", flat=True) if editing else (),
        "reviewers": handling.reviewers_of(bill.business) if may_review else (),
        "record": bill.supplier and supplier_record(bill.supplier, bill.currency),
        "twin": _twin(decision),
        "compares_first": decision and bill.review.scenario in COMPARED,
        "events": AuditEvent.objects.about(bill).select_related("actor__user")[:LATEST_EVENTS],
        **_neighbours(request, bill),
        **_action(bill),
    }


def version_of(bill: Bill) -> str:
    """Changes whenever the page would."""
    review = getattr(bill, "review", None)
    decision = review and (
        review.decision_id,
        review.assignee_id,
        hasattr(review.decision, "wording"),
    )
    questions = Question.objects.filter(**about(bill)).aggregate(Count("pk"), Max("closed_at"))
    counts = bill.verdicts.count(), Note.objects.filter(**about(bill)).count(), *questions.values()
    return " ".join(map(str, (bill.revision, bill.state, decision, *counts)))


def pages_of(bill: Bill) -> list[DocumentPage]:
    pages = DocumentPage.objects.filter(document=bill.document_id or 0).defer("words")
    own = bill.reading.pages if bill.reading else ()
    return list(pages.filter(number__in=own) if own else pages)


def supplier_record(supplier: Supplier, currency: str) -> SupplierRecord:
    booked = Bill.objects.filter(supplier=supplier, state=Bill.State.PUBLISHED)
    recent = booked.filter(currency=currency, kind__in=["invoice", "receipt"]).exclude(net=None)
    nets = list(recent.order_by("-date").values_list("net", flat=True)[:RECENT_BILLS])
    corrections = AuditEvent.objects.filter(
        subject_type=Bill._meta.label_lower,
        subject_id__in=booked.filter(revision__gt=0).values("pk"),
        action="corrected",
    )
    payments = Payment.objects.filter(supplier=supplier, currency=currency)
    return SupplierRecord(
        bills=booked.count(),
        usual=median_low(net for net in nets if net is not None) if nets else None,
        payments=payments.aggregate(count=Count("pk"), total=Sum("amount"), last=Max("date")),
        last_correction=corrections.select_related("actor__user").first(),
    )


def _boxes(bill: Bill, form: BillForm) -> dict[str, Any]:
    """Where each of the form's values is on the page."""
    evidence = bill.reading.evidence if bill.reading else {}
    found = {name: evidence.get(READ_AS.get(name, name)) for name in form.header.fields}
    boxes = {name: each.box for name, each in found.items() if each}
    return boxes | {f"line-{at}": line.box for at, line in enumerate(form.was.lines)}


def _twin(decision: Decision | None) -> dict[str, Any] | None:
    if decision is None:
        return None
    suspected = (x for x in decision.findings if x.code in ABOUT_A_TWIN)
    ids = [pk for finding in suspected for pk in finding.bill_ids]
    ids += filter(None, [decision.inputs.rejected_twin])
    twin = Bill.objects.select_related("business", "document").filter(pk__in=ids[:1]).first()
    return {"bill": twin, "pages": pages_of(twin)} if twin else None


def _neighbours(request: MemberRequest, bill: Bill) -> dict[str, Any]:
    """The bills on either side in the list that the reviewer came from."""
    chosen = BillFilter(request.GET, request.member)
    rows = chosen.bills().values_list("pk", "business__slug")
    if not chosen.is_queue:
        before, after = rows.filter(pk__gt=bill.pk).last(), rows.filter(pk__lt=bill.pk).first()
        return {"filter": chosen, "previous": before, "next": after}
    queue, here = list(rows), (bill.pk, bill.business.slug)
    if here not in queue:
        return {"filter": chosen, "next": next(iter(queue), None)}
    at = queue.index(here)
    return {
        "filter": chosen,
        "place": f"{at + 1:,} of {len(queue):,}",
        "previous": queue[at - 1] if at else None,
        # After the last, round to any that were passed over.
        "next": queue[(at + 1) % len(queue)] if len(queue) > 1 else None,
    }


def _action(bill: Bill) -> dict[str, Any]:
    """The preview while the bill waits, and afterwards what was approved."""
    if bill.state not in Bill.UNSETTLED:
        entry = bill.outbox_entries.standing().filter(kind=OutboxEntry.Kind.BILL).first()
        return {"posting": entry and entry.booked}
    action: dict[str, Any] = {}
    if hasattr(bill, "review"):
        needed = authority.approvals_needed(bill, policy_for(bill.business).policy)
        action = {"approvers": authority.approvers(bill), "approvals_needed": needed}
    try:
        posting = preview(bill)
    except NotPostable as refusal:
        return action | {"problems": refusal.problems}
    return action | {
        "posting": posting,
        "steps": steps(bill, posting),
        "previewed": fingerprint(posting),
    }
