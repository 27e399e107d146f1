"""Bringing in payments, with the bills that they settle."""

from collections.abc import Sequence

from django.db.models import F, Sum

from automation import wording
from automation.ledgers.interface import BANK_DELAY
from automation.ledgers.values import LedgerPayment, Status
from automation.links import Crosswalk
from automation.models import OutboxEntry
from automation.sync import edits
from invoices.models import Allocation, Bill, Payment
from invoices.money import ZERO
from tenants import audit


def store(links: Crosswalk, records: Sequence[LedgerPayment]) -> bool:
    if not records:
        return False
    connection = links.connection
    ids = [connection.ledger_id(each.ref) for each in records]
    known = {each.ledger_id: each for each in Payment.objects.filter(ledger_id__in=ids)}
    ours = OutboxEntry.objects.filter(marker__in=[each.marker for each in records]).in_bulk(
        field_name="marker"
    )
    suppliers = links.suppliers.ids_of(each.supplier for each in records)
    from_bank = _from_statements(records)
    theirs: list[tuple[Payment, LedgerPayment]] = []
    changed = False
    for ledger_id, record in zip(ids, records, strict=True):
        payment = known.get(ledger_id)
        if record.status == Status.GONE:
            changed |= bool(payment and _deleted(payment, links))
        elif entry := ours.get(record.marker):
            if entry.kind == OutboxEntry.Kind.PAYMENT:
                Payment.objects.filter(pk=entry.payment_id or 0, ledger_id="").update(
                    ledger_id=ledger_id
                )
                _compare(entry, record)
        else:
            supplier = suppliers.get(record.supplier)
            payment = payment or _seen_in_bank(record, supplier, from_bank, links)
            payment = payment or Payment(business_id=connection.business_id)
            before = dict(vars(payment))
            payment.ledger_id, payment.supplier_id = ledger_id, supplier or payment.supplier_id
            payment.date, payment.amount, payment.currency = (
                record.date,
                record.amount,
                record.currency,
            )
            payment.reference = payment.reference or record.reference
            changed |= vars(payment) != before
            if payment.pk and vars(payment) != before:
                payment.save()
            theirs.append((payment, record))
    Payment.objects.bulk_create([each for each, _ in theirs if each.pk is None])
    return _allocate(links, theirs) or changed


def _compare(entry: OutboxEntry, record: LedgerPayment) -> None:
    ours = entry.paying
    facts = [("date", wording.day(ours.date), wording.day(record.date))]
    # A ledger may split a payment by its bills, or keep it in their currency.
    if len(ours.settles) == 1 and not ours.written_off and ours.currency == record.currency:
        sent, seen = (wording.amount(x, ours.currency) for x in (ours.amount, record.amount))
        facts.append(("amount", sent, seen))
    if found := [x for x in facts if x[1] != x[2] and list(x) not in entry.differences]:
        edits.flag(entry, found)


def _from_statements(records: Sequence[LedgerPayment]) -> list[Payment]:
    amounts = {each.amount for each in records if each.amount}
    return list(Payment.objects.filter(ledger_id="", amount__in=amounts).order_by("date"))


def _seen_in_bank(
    record: LedgerPayment, supplier: int | None, among: list[Payment], links: Crosswalk
) -> Payment | None:
    """The same money, as a bank statement told of it first."""
    for payment in among:
        same = (payment.supplier_id, payment.amount, payment.currency) == (
            supplier,
            record.amount,
            record.currency,
        )
        near = abs(payment.date - record.date) <= BANK_DELAY
        if same and (near or _clears_same_bill(payment, record, links)):
            among.remove(payment)
            return payment
    return None


def _clears_same_bill(payment: Payment, record: LedgerPayment, links: Crosswalk) -> bool:
    """A cheque can reach the bank weeks later. Equal parts of one bill could be instalments."""
    bills = links.bills.ids_of(record.settles).values()
    in_full = F("bill__total") - F("written_off")
    return payment.allocations.filter(bill__in=bills, amount=in_full).exists()


def _allocate(links: Crosswalk, payments: Sequence[tuple[Payment, LedgerPayment]]) -> bool:
    """The ledger decides for the bills that it has. No bill is settled for more than its total."""
    bills = links.bills.ids_of(ref for _, record in payments for ref in record.settles)
    linked = links.bills.rows.values("record_id")
    old = Allocation.objects.filter(payment__in=[each.pk for each, _ in payments], bill__in=linked)
    was = {(each.payment_id, each.bill_id): each for each in old}
    totals = dict(Bill.objects.filter(pk__in=bills.values()).values_list("pk", "total"))
    others = Allocation.objects.filter(bill__in=bills.values()).exclude(
        pk__in=[x.pk for x in was.values()]
    )
    settled = dict(others.values_list("bill").annotate(sum=Sum(F("amount") + F("written_off"))))
    changed = []
    for payment, record in payments:
        for ref, amount in record.settles.items():
            if (bill := bills.get(ref)) is None:
                continue
            if (total := totals.get(bill)) is not None:
                amount = min(amount, total - settled.get(bill, ZERO))
            if amount > 0:
                settled[bill] = settled.get(bill, ZERO) + amount
                before = was.pop((payment.pk, bill), None)
                if before is None or before.amount != amount:
                    changed.append(
                        Allocation(
                            business_id=payment.business_id,
                            payment=payment,
                            bill_id=bill,
                            amount=amount,
                        )
                    )
    Allocation.objects.filter(pk__in=[each.pk for each in was.values()]).delete()
    Allocation.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["payment", "bill"], update_fields=["amount"]
    )
    return bool(changed or was)


def _deleted(payment: Payment, links: Crosswalk) -> bool:
    """One that a bank statement or our outbox also tells of stays: the money did leave."""
    audit.record("noticed the deletion of", payment, by=None, note=f"In {links.connection}.")
    OutboxEntry.objects.filter(payment=payment, kind=OutboxEntry.Kind.PAYMENT).update(
        state=OutboxEntry.State.DELETED
    )
    witnesses = [
        each.related_model._base_manager.filter(**{each.field.name: payment})  # type: ignore[union-attr]
        for each in Payment._meta.get_fields(include_hidden=True)
        if each.auto_created and not each.concrete and each.related_model is not Allocation
    ]
    if any(each.exists() for each in witnesses):
        Payment.objects.filter(pk=payment.pk).update(ledger_id="")
    else:
        payment.delete()
    return True
