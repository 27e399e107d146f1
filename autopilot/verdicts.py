"""What a reviewer can decide about a bill."""

from collections.abc import Callable, Collection

from django.db import transaction
from django.utils import timezone

from automation import outbox
from automation.postings import NotPostable
from automation.preview import fingerprint, preview
from autopilot import authority
from autopilot.models import Review, Verdict
from autopilot.policy.versions import policy_for
from autopilot.router import Risk
from invoices import bills
from invoices.models import Bill
from matching import identity
from matching.findings import Code
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Conflict, Refusal


@transaction.atomic
def approve(
    *,
    bill: Bill,
    revision: int | None,
    reviewer: Member,
    note: str = "",
    seen: Collection[str] | None = None,
    previewed: str = "",
    unopened: bool = False,
) -> Verdict:
    """A page passes the codes of the findings that it showed, and its preview's fingerprint."""
    take_turn(bill.business)
    bill = Bill.objects.awaiting_verdict().lock(bill.pk, revision=revision)
    _require_clear(bill, seen)
    if unopened:
        _require_low_risk(bill)
        unopened = not bill.revisions.exclude(author=None).exists()
    policy = policy_for(bill.business).policy
    authority.require_authority(reviewer, bill, policy)
    try:
        if previewed and previewed != fingerprint(preview(bill)):
            raise Conflict("What this bill would post has changed since you opened it.")
        identity.confirm(bill, by=reviewer)
        posting = preview(bill)
    except NotPostable as problems:
        raise Refusal(str(problems)) from problems
    verdict = _record(Verdict.Kind.APPROVE, bill, reviewer, note, unopened=unopened)
    if len(authority.approvers(bill)) >= authority.approvals_needed(bill, policy):
        outbox.add(bill, posting)
        _settle(bill)
    return verdict


@transaction.atomic
def reject(*, bill: Bill, revision: int | None, reviewer: Member, note: str = "") -> Verdict:
    take_turn(bill.business)
    bill = Bill.objects.awaiting_verdict().lock(bill.pk, revision=revision)
    # With no reason given, a blocked bill is rejected for what blocked it.
    note = note or " ".join(each.message for each in bill.review.decision.route.blocks)
    bills.move(bill, Bill.State.REJECTED)
    _settle(bill)
    return _record(Verdict.Kind.REJECT, bill, reviewer, note)


@transaction.atomic
def release(*, bill: Bill, revision: int | None, reviewer: Member, note: str = "") -> Verdict:
    """Lifts a block, for a stated reason. The bill then needs approving like any other."""
    take_turn(bill.business)
    bill = Bill.objects.filter(state=Bill.State.BLOCKED).lock(bill.pk, revision=revision)
    if Code.BANK_DETAILS_CHANGED in bill.review.codes:
        raise Refusal("Changed bank details are released only by confirming them.")
    if not note.strip():
        raise Refusal("Say why the block does not apply.")
    bills.move(bill, Bill.State.CHECKING)
    return _record(Verdict.Kind.RELEASE, bill, reviewer, note)


@transaction.atomic
def withdraw(*, bill: Bill, revision: int | None, reviewer: Member, note: str = "") -> Verdict:
    """Takes back a rejection, or an approval that has not been published yet."""
    take_turn(bill.business)
    bill = Bill.objects.lock(bill.pk, revision=revision)
    half_approved = bill.state == Bill.State.NEEDS_REVIEW and authority.approvers(bill)
    if (
        bill.state not in {Bill.State.APPROVED, Bill.State.PUBLISH_FAILED, Bill.State.REJECTED}
        and not half_approved
    ):
        state = bill.get_state_display().lower()
        raise Conflict(f"There is no verdict to take back. This bill's state is: {state}.")
    outbox.withdraw(bill)
    bills.move(bill, Bill.State.CHECKING)
    return _record(Verdict.Kind.WITHDRAW, bill, reviewer, note)


VERBS: dict[str, Callable[..., Verdict]] = {
    "approve": approve,
    "reject": reject,
    "release": release,
    "withdraw": withdraw,
}


def _require_low_risk(bill: Bill) -> None:
    if bill.review.risk > Risk.LOW:
        raise Refusal(f"Its risk is {bill.review.get_risk_display()}, so open it to approve it.")
    if bill.review.decision.spot_check:
        raise Refusal("It is a spot check, which counts only if you open it.")


def _require_clear(bill: Bill, seen: Collection[str] | None) -> None:
    if bill.state == Bill.State.BLOCKED:
        blocks = bill.review.decision.route.blocks
        raise Refusal(" ".join(["This bill is blocked.", *(each.message for each in blocks)]))
    if bill.disputed:
        raise Refusal("This bill is held as disputed. End the dispute first.")
    if seen is not None and any(code not in seen for code in bill.review.concerns):
        raise Conflict("The checks have found something new since you opened this bill.")


def _settle(bill: Bill) -> None:
    Review.objects.filter(bill=bill).update(settled_at=timezone.now())


def _record(
    kind: Verdict.Kind, bill: Bill, reviewer: Member, note: str, *, unopened: bool = False
) -> Verdict:
    audit.record(kind.label, bill, by=reviewer, note=note)
    live.announce("bills", bill.business_id)
    return Verdict.objects.create(
        business=bill.business,
        bill=bill,
        revision=bill.revision,
        reviewer=reviewer,
        kind=kind,
        note=note,
        unopened=unopened,
        decision=bill.review.decision,
    )
