"""Correcting a bill that has been published."""

from dataclasses import replace
from decimal import Decimal

from django.db import transaction

from automation import outbox
from automation.postings import NotPostable, Posting
from automation.preview import preview
from autopilot import authority
from autopilot.policy.versions import policy_for
from autopilot.router import exceeds
from invoices import bills, rates
from invoices.content import BillContent
from invoices.models import Bill
from matching.bank_details import unconfirmed
from matching.identity import identify
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Refusal


def corrected(bill: Bill, content: BillContent, *, by: Member) -> tuple[BillContent, Posting]:
    """What the bill would say and post, if this member may make this change."""
    was = bill.content()
    content = bills.as_edited(content, was=was)
    content = replace(content, supplier_id=content.supplier_id or identify(bill.business, content))
    if content == was:
        raise Refusal("Nothing was changed.")
    if content.supplier_id is None:
        raise Refusal("Choose a supplier from the list.")
    is_moved, account = content.supplier_id != was.supplier_id, _payee_account(content)
    if account != _payee_account(was) and (any(account) or not is_moved):
        raise Refusal("Bank details cannot be changed on a published bill.")
    if is_moved and unconfirmed(bill, content):
        raise Refusal(
            "This bill's bank details are not confirmed for that supplier. Clear them to move it."
        )
    if _debt(content) != _debt(was):
        for each in (was, content):
            _require_authority(by, bill.business, rates.home_total(each, bill.business))
    try:
        return content, preview(bill, content)
    except NotPostable as problems:
        raise Refusal(str(problems)) from problems


@transaction.atomic
def correct(
    *,
    bill: Bill,
    revision: int,
    content: BillContent,
    by: Member,
    note: str = "",
    only_plan: bool = False,
) -> outbox.Correction:
    take_turn(bill.business)
    bill = Bill.objects.filter(state=Bill.State.PUBLISHED).lock(bill.pk, revision=revision)
    content, posting = corrected(bill, content, by=by)
    if only_plan:
        return outbox.plan_correction(bill, posting)
    bills.correct(bill, content, by=by, note=note)
    return outbox.correct(bill, posting)


def _payee_account(content: BillContent) -> tuple[str, ...]:
    return content.iban, content.bank_code, content.bank_account


def _debt(content: BillContent) -> tuple[object, ...]:
    return (
        content.supplier_id,
        content.kind,
        content.paid_with,
        content.currency,
        content.total,
        content.exchange_rate,
    )


def _require_authority(member: Member, business: Business, amount: Decimal | None) -> None:
    policy = policy_for(business).policy
    authority.require_limit(member, amount, policy)
    threshold = policy.second_approver_above
    if threshold and exceeds(amount, threshold) and not member.is_owner:
        raise Refusal("This amount needs two approvers, so only an owner can change what is owed.")
