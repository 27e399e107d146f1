"""A stored supplier statement, against the books as they are now."""

from django.db import transaction

from investigations.books import Parties, items
from investigations.models import SupplierStatement
from investigations.reconciling.comparing import Entry, Pair, compare
from invoices.models import Bill, Payment, Supplier
from tenants import audit
from tenants.models import Member


def comparison(statement: SupplierStatement) -> list[Pair]:
    theirs = [
        Entry(each.date, each.reference, (each.amount,), each.description)
        for each in statement.entries.all()
    ]
    if statement.supplier_id is None:
        return compare(theirs, [])
    business, parties = statement.business, Parties(statement.business)
    ids = parties.suppliers_of([parties.key(statement.supplier_id)])
    bills = Bill.objects.filter(supplier__in=ids)
    ours = [
        Entry(
            each.date,
            each.number,
            tuple(-total if each.is_credit else total for total in each.totals),
            "Credit note" if each.is_credit else "Bill",
            each.id,
        )
        for each in items(business, parties, bills)
    ]
    paid = Payment.objects.filter(supplier__in=ids)
    for date, amount, fee in paid.values_list("date", "amount", "bank_line__fee"):
        ours.append(Entry(date, "", ((fee or 0) - amount,), "Payment"))
    return compare(theirs, ours)


@transaction.atomic
def assign(*, statement: SupplierStatement, supplier: Supplier, by: Member) -> None:
    statement.supplier = supplier
    statement.save()
    audit.record("named the supplier of the", statement, by=by)
