"""What a reviewer can decide about a bill."""

from dataclasses import replace

from django.db import transaction

from automation import outbox
from automation.postings import NotPostable
from automation.preview import preview
from autopilot.models import Verdict
from invoices import bills
from invoices.models import Bill
from invoices.suppliers import add_supplier
from matching.identity import identify
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Refusal


@transaction.atomic
def approve(*, bill: Bill, revision: int | None, reviewer: Member, note: str = "") -> Verdict:
    take_turn(bill.business)
    bill = Bill.objects.awaiting_verdict().lock(bill.pk, revision=revision)
    if bill.state == Bill.State.BLOCKED:
        raise Refusal(" ".join(["This bill is blocked.", *bill.review.decision.reasons]))
    _confirm_supplier(bill, reviewer)
    try:
        outbox.add(bill, preview(bill))
    except NotPostable as problems:
        raise Refusal(str(problems)) from problems
    return _record(Verdict.Kind.APPROVE, bill, reviewer, note)


@transaction.atomic
def reject(*, bill: Bill, revision: int | None, reviewer: Member, note: str = "") -> Verdict:
    take_turn(bill.business)
    bill = Bill.objects.awaiting_verdict().lock(bill.pk, revision=revision)
    bills.move(bill, Bill.State.REJECTED)
    return _record(Verdict.Kind.REJECT, bill, reviewer, note)


@transaction.atomic
def withdraw(*, bill: Bill, revision: int | None, reviewer: Member, note: str = "") -> Verdict:
    """Takes back a rejection, or an approval that has not been published yet."""
    take_turn(bill.business)
    reversible = Bill.objects.filter(state__in=[Bill.State.APPROVED, Bill.State.REJECTED])
    bill = reversible.lock(bill.pk, revision=revision)
    outbox.withdraw(bill)
    bills.move(bill, Bill.State.CHECKING)
    return _record(Verdict.Kind.WITHDRAW, bill, reviewer, note)


VERBS = {"approve": approve, "reject": reject, "withdraw": withdraw}


def _confirm_supplier(bill: Bill, reviewer: Member) -> None:
    """Approving a new supplier's bill is what adds the supplier."""
    content = bill.content()
    if content.supplier_id or not content.supplier_name:
        return
    supplier_id = identify(bill.business, content)
    if supplier_id is None:
        supplier_id = add_supplier(
            business=bill.business,
            name=content.supplier_name,
            tax_number=content.supplier_tax_number,
            country=(bill.reading and bill.reading.supplier_country) or "",
            by=reviewer,
        ).pk
    bills.revise(bill, replace(content, supplier_id=supplier_id), by=reviewer)


def _record(kind: Verdict.Kind, bill: Bill, reviewer: Member, note: str) -> Verdict:
    audit.record(kind.label, bill, by=reviewer, note=note)
    return Verdict.objects.create(
        business=bill.business,
        bill=bill,
        revision=bill.revision,
        reviewer=reviewer,
        kind=kind,
        note=note,
    )
