"""Exchange rates. A bill keeps its own currency, and notes the rate and where that came from."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from invoices.content import BillContent
from invoices.models import ExchangeRate
from invoices.money import rounded
from tenants.models import Business

FRESH_FOR = timedelta(days=31)


def with_rate(bill: BillContent, business: Business) -> BillContent:
    """Fills in the latest rate on file for the bill's date, unless it already has one."""
    if bill.currency == business.currency:
        return replace(bill, exchange_rate=None, rate_source="")
    if bill.exchange_rate or bill.date is None:
        return bill
    rates = ExchangeRate.objects.filter(business=business, currency=bill.currency)
    earliest = max(bill.date, bill.date.min + FRESH_FOR) - FRESH_FOR
    found = rates.filter(date__range=(earliest, bill.date)).order_by("-date").first()
    if found is None:
        return bill
    return replace(bill, exchange_rate=found.rate, rate_source=f"{found.source}, {found.date}")


def home_total(bill: BillContent, business: Business) -> Decimal | None:
    """The total in the business's currency, if that can be known."""
    if bill.total is None or bill.currency == business.currency:
        return bill.total
    return (
        rounded(bill.total * bill.exchange_rate, business.currency) if bill.exchange_rate else None
    )
