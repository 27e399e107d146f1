"""Who may approve how much, and how many approvals a bill needs."""

from decimal import Decimal

from autopilot.models import ApprovalLimit, Verdict
from autopilot.policy.rules import Policy
from autopilot.router import exceeds
from invoices.models import Bill
from matching.bank_details import edited_away_by
from tenants.models import Member
from tenants.refusals import Conflict, Refusal


def approvers(bill: Bill) -> list[Member]:
    """Who has approved this revision, and not had it taken back."""
    found: list[Member] = []
    for verdict in bill.verdicts.filter(revision=bill.revision).select_related("reviewer__user"):
        if verdict.kind == Verdict.Kind.WITHDRAW:
            found.clear()
        elif verdict.kind == Verdict.Kind.APPROVE and verdict.reviewer not in found:
            found.append(verdict.reviewer)
    return found


def approvals_needed(bill: Bill, policy: Policy) -> int:
    threshold = policy.second_approver_above
    return 2 if threshold and exceeds(bill.review.decision.inputs.amount, threshold) else 1


def require_authority(reviewer: Member, bill: Bill, policy: Policy) -> None:
    if approvers(bill) == [reviewer] and approvals_needed(bill, policy) > 1:
        raise Conflict("You have approved this bill. It is waiting for a second person.")
    if approvals_needed(bill, policy) == 1 and reviewer == edited_away_by(bill):
        raise Refusal(
            "Your edit lifted the block on this bill's bank details, so someone else must "
            "approve it."
        )
    require_limit(reviewer, bill.review.decision.inputs.amount, policy)


def require_limit(reviewer: Member, amount: Decimal | None, policy: Policy) -> None:
    limit = ApprovalLimit.objects.filter(member=reviewer).values_list("amount", flat=True).first()
    if limit is None and not reviewer.is_owner:
        limit = policy.reviewer_limit or None
    if limit is None or not exceeds(amount, limit):
        return
    if amount is None:
        raise Refusal(
            f"Enter the exchange rate, to show that this is within your limit of {limit:,}."
        )
    raise Refusal(f"This is over your limit of {limit:,}. Assign it to someone who may approve it.")
