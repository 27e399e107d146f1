"""What a bookkeeper looks at before closing a client's month."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Sum
from django.db.models.functions import Coalesce, TruncMonth
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from autopilot.overview.periods import AGES, Month, Span, age_of, is_overdue, span_of
from investigations.books import Unpaid, unpaid_bills
from investigations.models import PaymentException
from invoices.models import Bill, BillLine, Supplier
from invoices.money import rounded
from invoices.reading.values import Kind
from matching.orders.quantities import received_not_billed
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business

LONGEST_LIST = 100
# Only a line with a date's digits or a term's word in it can span periods.
MAY_SPAN = r"\d\D{1,12}\d.*\d\D{1,12}\d|annu|anual|year|month|jahres|jaarl|quart|trimes|kwart"


@dataclass(frozen=True)
class Spanning:
    line: BillLine
    span: Span
    # A prepayment at the month's end, or a cost of the months before it.
    later: Decimal
    earlier: Decimal


class MonthForm(forms.Form):
    month = forms.DateField(input_formats=["%Y-%m"])


@requires(Ability.SEE_BOOKS)
def month_end(request: MemberRequest, business: Business) -> HttpResponse:
    form = MonthForm(request.GET)
    chosen = form.is_valid() and 1900 < form.cleaned_data["month"].year < 2200
    # Until the middle of a month, the one being closed is the one before.
    month = Month.of(
        form.cleaned_data["month"] if chosen else timezone.localdate() - dt.timedelta(15)
    )
    unpaid = sorted(unpaid_bills(business, on=month.last), key=lambda x: x.due_date or x.date)
    exceptions = PaymentException.objects.unresolved().filter(line__date__lte=month.last)
    context = {
        "business": business,
        "month": month,
        "previous": month + -1,
        "next": month + 1,
        "undecided": Bill.objects.unsettled().exclude(date__gt=month.last).count(),
        "missing": missing_bills(month),
        "accruals": received_not_billed(business, as_of=month.last),
        "spanning": list(spanning_lines(business, month)),
        "ages": AGES,
        "ageing": ageing(unpaid, month.last),
        "unpaid": unpaid[:LONGEST_LIST],
        "unpaid_count": len(unpaid),
        "exceptions": exceptions.select_related("line", "business")[:LONGEST_LIST],
        "exception_count": exceptions.count(),
    }
    return render(request, "autopilot/month_end.html", context)


def missing_bills(month: Month) -> list[dict[str, Any]]:
    """Regular suppliers with no bill in this month, and what they last billed."""
    bills = Bill.objects.standing().exclude(kind=Kind.CREDIT_NOTE).exclude(supplier=None)
    rows = bills.filter(date__range=((month + -24).first, month.last)).values(
        "currency", whose=Coalesce("supplier__merged_into", "supplier"), month=TruncMonth("date")
    )
    history: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for row in rows.annotate(billed=Sum("net")).order_by("month"):
        history[row["whose"]].append(dict(row))
    late = [
        pk for pk, past in history.items() if is_overdue((Month(x["month"]) for x in past), month)
    ]
    return [
        {"supplier": each, **history[each.pk][-1]} for each in Supplier.objects.filter(pk__in=late)
    ]


def spanning_lines(business: Business, month: Month) -> Iterator[Spanning]:
    """Lines billed by the month's end that cover days after it, or billed in it for days before."""
    lines = BillLine.objects.filter(
        bill__in=Bill.objects.standing().filter(date__range=((month + -12).first, month.last)),
        description__iregex=MAY_SPAN,
    )
    for line in lines.select_related("bill").defer("bill__as_read").order_by("bill__date", "pk"):
        bill, net = line.bill, -line.net if line.bill.kind == Kind.CREDIT_NOTE else line.net
        billed_on = bill.date or month.last
        span = span_of(line.description, billed_on=billed_on, month_first=business.country == "US")
        if span is None:
            continue
        later = rounded(net * span.share_after(month.last), bill.currency)
        before = 1 - span.share_after((month + -1).last) if billed_on >= month.first else 0
        earlier = rounded(net * before, bill.currency)
        if later or earlier:
            yield Spanning(line, span, later, earlier)


def ageing(unpaid: list[Unpaid], on: dt.date) -> dict[str, dict[str, Decimal]]:
    """What is owed in each currency, by how long overdue it is."""
    totals: dict[str, dict[str, Decimal]] = {}
    for bill in unpaid:
        owed = totals.setdefault(bill.currency, dict.fromkeys([*AGES, "Total"], Decimal(0)))
        owed[age_of(bill.due_date or bill.date, on)] += bill.outstanding
        owed["Total"] += bill.outstanding
    return totals
