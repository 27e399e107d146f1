"""Exchange rates. A bill keeps its own currency, and notes the rate and where that came from."""

import re
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from invoices.content import BillContent
from invoices.models import ExchangeRate
from invoices.money import rounded
from tenants.models import Business

FRESH_FOR = timedelta(days=31)
# The source of a rate that was looked up ends with the rate's date.
ON_FILE = re.compile(r", \d{4}-\d\d-\d\d$")


def with_rate(bill: BillContent, business: Business) -> BillContent:
    """Gives it the latest rate on file for its date, unless a person has typed one."""
    unrated = replace(bill, exchange_rate=None, rate_source="")
    if bill.currency == business.currency:
        return unrated
    if (bill.exchange_rate and not ON_FILE.search(bill.rate_source)) or bill.date is None:
        return bill
    rates = ExchangeRate.objects.filter(business=business, currency=bill.currency)
    earliest = max(bill.date, bill.date.min + FRESH_FOR) - FRESH_FOR
    found = rates.filter(date__range=(earliest, bill.date)).order_by("-date").first()
    if found is None:
        return unrated
    return replace(bill, exchange_rate=found.rate, rate_source=f"{found.source}, {found.date}")


def home_total(bill: BillContent, business: Business) -> Decimal | None:
    """The total in the business's currency, if that can be known."""
    if bill.total is None or bill.currency == business.currency:
        return bill.total
    return (
        rounded(bill.total * bill.exchange_rate, business.currency) if bill.exchange_rate else None
    )
