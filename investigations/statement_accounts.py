"""Saying which account in the books a bank's or a card's statements are of."""

from django.db import transaction

from investigations import jobs, payments
from investigations.models import BankLine, StatementAccount
from invoices.models import Account
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Refusal


@transaction.atomic
def choose(statement_account: StatementAccount, account: Account | None, *, by: Member) -> None:
    """Confirmed payments that were waiting for this go now. Those already posted stay put."""
    business = statement_account.business
    take_turn(business)
    if account not in payments.bank_accounts(business):
        raise Refusal("Choose one of this business's bank or card accounts that is not archived.")
    statement_account.account = account
    statement_account.save(update_fields=["account"])
    audit.record("mapped", statement_account, by=by, note=f"To {account}.")
    waiting = payments.to_post(business).filter(
        statement_account=statement_account,
        state=BankLine.State.EXPLAINED,
        payment__outbox_entries=None,
    )
    if line_ids := list(waiting.order_by("date").values_list("pk", flat=True)):
        jobs.post_matched.enqueue(business, business.pk, line_ids)
    live.announce("payments", business.pk)
