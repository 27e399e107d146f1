"""What reviewers do with a bill short of a verdict."""

from django.db import transaction

from autopilot.models import Review
from invoices import bills, notes
from invoices.models import Bill
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Ability, Business, Member, Role
from tenants.refusals import Refusal


def reviewers_of(business: Business) -> list[Member]:
    members = Member.objects.filter(role=Role.OWNER) | Member.objects.filter(assigned=business)
    active = members.filter(user__is_active=True).select_related("user").distinct()
    return sorted((each for each in active if each.may(Ability.REVIEW)), key=str)


@transaction.atomic
def assign(*, bill: Bill, to: Member | None, by: Member) -> None:
    if to is not None and to not in reviewers_of(bill.business):
        raise Refusal(f"{to} does not review {bill.business}.")
    for review in Review.objects.select_for_update(of=["self"]).filter(bill=bill):
        before, after = {"assignee": review.assignee}, {"assignee": to}
        Review.objects.filter(pk=review.pk).update(assignee=to)
        audit.record("assigned", bill, by=by, before=before, after=after)
    live.announce("bills", bill.business_id)


@transaction.atomic
def set_dispute(*, bill: Bill, disputed: bool, reason: str, by: Member) -> None:
    """A disputed bill cannot be approved. The reason is a note, which investigations can cite."""
    if disputed and not reason.strip():
        raise Refusal("Say what is disputed.")
    take_turn(bill.business)
    bill = Bill.objects.lock(bill.pk)
    if bill.disputed == disputed:
        return
    bill.disputed = disputed
    bill.save(update_fields=["disputed"])
    notes.write_note(on=bill, text=f"Disputed: {reason}" if disputed else "Dispute ended.", by=by)
    audit.record("disputed" if disputed else "ended the dispute over", bill, by=by, note=reason)
    bills.check_again(Bill.objects.filter(pk=bill.pk))
    live.announce("bills", bill.business_id)
