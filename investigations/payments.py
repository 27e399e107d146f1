"""Writing what bank lines come to: payments and allocations, their posting, and their undoing."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from automation import outbox
from automation.jobs import publish
from automation.models import OutboxEntry
from investigations.books import supplier_id
from investigations.models import BankLine, PaymentException, Rule, StatementAccount
from investigations.reconciling.values import Cause, Link
from investigations.topics import needs_a_pass
from invoices import notes
from invoices.imports.storing import analyse, copy_rows, reserve_ids
from invoices.models import Account, Allocation, Bill, Payment
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Business, Member, PendingJob
from tenants.refusals import Conflict

_REFERENCE_LENGTH = 140
_MANY_LINKS = 300
_PAID_TWICE = Cause.DUPLICATE_PAYMENT.label


def record(
    business: Business, links: Sequence[Link], state: BankLine.State, rule: Rule | None = None
) -> None:
    """Closes the lines, and any exceptions on them. Hold the business's turn."""
    if not links:
        return
    new = [each for each in links if each.settlement.payment_id is None]
    made = dict(zip((each.line.id for each in new), reserve_ids(Payment, len(new)), strict=True))
    copy_rows(
        Payment,
        ["id", "date", "amount", "currency", "supplier_id", "reference"],
        (
            (made[e.id], e.date, e.amount, e.currency, supplier, e.text[:_REFERENCE_LENGTH])
            for e, supplier in ((each.line, supplier_id(each.settlement.party)) for each in new)
        ),
        business_id=business.pk,
    )
    copy_rows(
        Allocation,
        ["payment_id", "bill_id", "amount", "written_off"],
        (
            (made[each.line.id], share.bill_id, share.amount, share.written_off)
            for each in new
            for share in each.settlement.shares
        ),
        business_id=business.pk,
    )
    rows = [
        (
            each.line.id,
            each.settlement.payment_id or made[each.line.id],
            each.reason,
            each.settlement.fee,
            each.settlement.exchange_difference,
        )
        for each in links
    ]
    with connection.cursor() as cursor:  # `bulk_update` takes minutes over a year's statement.
        cursor.execute(
            f"UPDATE {BankLine._meta.db_table} AS line SET state = %s, rule_id = %s,"
            " payment_id = v.payment, reason = v.reason, fee = v.fee, exchange_difference = v.gain"
            " FROM unnest(%s::bigint[], %s::bigint[], %s::text[], %s::numeric[], %s::numeric[])"
            " AS v(id, payment, reason, fee, gain) WHERE line.id = v.id",
            [state.value, rule.pk if rule else None, *map(list, zip(*rows, strict=True))],
        )
    if len(links) > _MANY_LINKS:
        transaction.on_commit(lambda: analyse(Payment, Allocation, BankLine))
    close_exceptions(business)


def close_exceptions(business: Business) -> None:
    """Those whose lines are no longer in doubt. The client is no longer asked about them."""
    done = PaymentException.objects.unresolved().filter(business=business)
    done = done.exclude(line__state__in=[BankLine.State.EXCEPTION, BankLine.State.NEW])
    for each in done.filter(question__isnull=False, question__closed_at=None):
        if each.question:
            notes.close(each.question, by=None)
    done.update(state=PaymentException.State.CLOSED)
    live.announce("payments", business.pk)


def to_post(business: Business) -> QuerySet[BankLine]:
    """Payments that the ledger has not been given, on bills that it can hold them against."""
    sent = OutboxEntry.objects.standing().filter(payment=OuterRef("payment"))
    shares = Allocation.objects.filter(payment=OuterRef("payment"))
    lines = BankLine.objects.filter(business=business, payment__ledger_id="")
    # A fee or a write-off may still stand after its payment was deleted in the ledger.
    done = Exists(sent.filter(kind=OutboxEntry.Kind.PAYMENT)) | (Exists(sent) & ~Exists(shares))
    return lines.exclude(done).filter(
        # A bill that came already paid was booked as spending, with its payment.
        ~Exists(shares.exclude(bill__state=Bill.State.PUBLISHED, bill__paid_with=None)),
        Exists(shares) | Q(fee__gt=0) | Q(reason=_PAID_TWICE),
    )


def bank_accounts(business: Business) -> QuerySet[Account]:
    return Account.objects.filter(business=business, kind=Account.Kind.BANK, archived=False)


def paid_from(business: Business) -> dict[int, Account | None]:
    """By statement account, for those where it is known. None if the chart has none to name."""
    banks = bank_accounts(business).in_bulk()
    chosen = dict(StatementAccount.objects.filter(business=business).values_list("pk", "account"))
    if len(chosen) == 1 and len(banks) <= 1 and not any(chosen.values()):
        return dict.fromkeys(chosen, next(iter(banks.values()), None))
    return {pk: banks[account] for pk, account in chosen.items() if account in banks}


def ready_to_post(business: Business) -> QuerySet[BankLine]:
    return to_post(business).filter(statement_account__in=paid_from(business))


def held_up(business: Business) -> QuerySet[BankLine]:
    return to_post(business).exclude(statement_account__in=paid_from(business))


def post(business: Business, line_ids: Iterable[int]) -> None:
    """Posts those that are ready. One whose bank account is not known stays to be posted."""
    accounts = paid_from(business)
    lines = to_post(business).filter(pk__in=line_ids, statement_account__in=accounts)
    for line in lines.select_related("payment__supplier", "payment__business"):
        if line.payment:
            outbox.add_payment(
                line.payment,
                account=accounts[line.statement_account_id],
                fee=line.fee,
                exchange_difference=line.exchange_difference,
                overpaid=line.paid if line.reason == _PAID_TWICE else Decimal(0),
            )


def is_posted(payment: Payment) -> bool:
    """Whether anyone outside may have it: the ledger, or whoever was given an export."""
    return any(
        each.may_be_in_ledger or each.batch_id or each.state == OutboxEntry.State.SENDING
        for each in payment.outbox_entries.select_for_update().standing()
    )


def undo(line: BankLine) -> None:
    """Takes back what the line was made into. A payment that the ledger told of stays."""
    payment = line.payment
    if payment and is_posted(payment):
        raise Conflict("This payment has been posted or exported. Reverse it in the ledger.")
    line.payment, line.rule, line.reason = None, None, ""
    line.fee = line.exchange_difference = Decimal(0)
    line.state = BankLine.State.NEW
    line.save()
    if payment and not payment.ledger_id:
        for entry in payment.outbox_entries.all():
            PendingJob.objects.filter(name=publish.name, arguments=[[entry.pk], {}]).delete()
            entry.delete()
        payment.delete()


@transaction.atomic
def unmatch(*, line_id: int, by: Member) -> None:
    """Puts a line that was closed without a verdict before a person."""
    take_turn(BankLine.objects.get(pk=line_id).business)
    line = BankLine.objects.get(pk=line_id)
    if not line.can_unmatch:
        raise Conflict("Only a line that was matched, or closed by a rule, can be reopened.")
    line.by_hand = True
    undo(line)
    audit.record("reopened", line, by=by)
    needs_a_pass.post(line.business, line.pk)


@transaction.atomic
def release_bill(bill: Bill) -> None:
    """What was matched to a bill that has since changed, or been rejected, is matched afresh."""
    take_turn(bill.business)
    lines = BankLine.objects.filter(payment__allocations__bill=bill, payment__ledger_id="")
    if bill.state != Bill.State.REJECTED:
        lines = lines.filter(state=BankLine.State.MATCHED)
    for line in lines:
        if line.payment and not line.payment.outbox_entries.standing().exists():
            undo(line)
