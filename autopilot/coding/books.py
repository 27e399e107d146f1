"""Bills in the books, as the coder sees them."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce

from autopilot.coding.entries import Booked, Coding, Entry, EntryLine
from autopilot.coding.grounds import Origin
from autopilot.models import Verdict
from autopilot.policy.rules import Lane
from invoices.content import BillContent, LineContent
from invoices.models import Bill, BillLine
from invoices.reading.values import Kind
from invoices.suppliers import family
from tenants.models import Business

_APPROVALS = Verdict._base_manager.filter(bill=OuterRef("pk"), kind=Verdict.Kind.APPROVE)
_AUTO = Q(review__decision__lane=Lane.AUTO)
WENT_UNSEEN = _AUTO & ~Exists(_APPROVALS)
# Nobody saw its coding: it went unseen, or was approved from the queue.
UNOPENED = (_AUTO | Exists(_APPROVALS)) & ~Exists(_APPROVALS.filter(unopened=False))
UNREVIEWED = UNOPENED & Q(trial__wrong__isnull=True)


def published(business: Business) -> QuerySet[Bill]:
    """Those that may be learned from."""
    bills = Bill.objects.filter(business=business, state=Bill.State.PUBLISHED, may_teach=True)
    return bills.exclude(date=None)


def teaching(business: Business) -> QuerySet[Bill]:
    """Those that are also coded throughout."""
    uncoded = BillLine.objects.filter(bill=OuterRef("pk"), account=None)
    return published(business).exclude(Exists(uncoded))


def confirmed(business: Business) -> QuerySet[Bill]:
    """Less those that were published unopened, and that nobody has corrected since."""
    return teaching(business).exclude(UNREVIEWED)


def booked(bills: QuerySet[Bill]) -> Iterator[Booked]:
    """In order of date."""
    rows = (
        _with_origin(bills)
        .annotate(payee=Coalesce("supplier__merged_into", "supplier"))
        .order_by("date", "pk", "lines__position")
        .values_list(
            *("pk", "date", "payee", "supplier_name", "number", "kind", "origin"),
            *("lines__description", "lines__net", "lines__quantity"),
            *("lines__account", "lines__tax_code", "lines__tracking_ids"),
            named=True,
        )
    )
    for pk, group in groupby(rows.iterator(5000), key=attrgetter("pk")):
        first, *_ = own = list(group)
        if first.lines__net is None:
            continue
        lines = tuple(
            entry_line(first.kind, row.lines__description, row.lines__net, row.lines__quantity)
            for row in own
        )
        codings = tuple(
            Coding(row.lines__account, row.lines__tax_code, tuple(sorted(row.lines__tracking_ids)))
            for row in own
        )
        entry = Entry(pk, first.date, first.payee, first.supplier_name, first.number, lines)
        yield Booked(entry, codings, Origin(first.origin))


def entry_line(kind: str, description: str, net: Decimal, quantity: Decimal | None) -> EntryLine:
    sign = -1 if kind == Kind.CREDIT_NOTE else 1
    return EntryLine(description, float(sign * net), float(quantity) if quantity else None)


def entry_of(
    bill_id: int, bill: BillContent, lines: tuple[EntryLine, ...], today: dt.date
) -> Entry:
    return Entry(
        bill_id, bill.date or today, bill.supplier_id, bill.supplier_name, bill.number, lines
    )


def coding_of(line: LineContent) -> Coding | None:
    if line.account_id is None:
        return None
    return Coding(line.account_id, line.tax_code_id, tuple(sorted(line.tracking_ids)))


def family_of(supplier_id: int | None) -> list[int]:
    """A supplier, then those that were merged into it."""
    return [each.pk for each in family(supplier_id)]


def _with_origin(bills: QuerySet[Bill]) -> QuerySet[Bill]:
    origin = Case(
        When(~Q(source=Bill.Source.DOCUMENT), then=Value(Origin.IMPORT.value)),
        When(UNREVIEWED, then=Value(Origin.AUTOPILOT.value)),
        default=Value(Origin.PERSON.value),
    )
    return bills.annotate(origin=origin)
