"""A year's history for the café and the contractor, and new bills from their regular suppliers."""

import datetime as dt

from django.core.files.base import ContentFile

from autopilot.backtest import generated
from autopilot.coding.grounds import Mode
from autopilot.coding.standing import set_mode
from autopilot.models import CodingRule
from invoices.imports.verbs import upload
from invoices.models import Account, TaxCode
from invoices.samples import Item, Samples
from invoices.tables.history import HISTORY
from tenants.models import Business

# Each of these has a check digit that holds, and is made up.
VAT_NUMBERS = ("GB100000034", "GB100000132", "GB100000230", "GB100000328", "GB100000426")


def a_year_of_history(samples: Samples) -> None:
    both = ((samples.cafe, generated.CAFE), (samples.contractor, generated.CONTRACTOR))
    for business, habits in both:
        # It ends before the new bills begin.
        rows = generated.history(habits, until=samples.today - dt.timedelta(4), days=365, seed=2)
        file = ContentFile(generated.as_csv(rows), "purchases-last-year.csv")
        upload(business=business, kind=HISTORY, file=file, by=None)
        set_mode(business=business, mode=Mode.ON, by=None)
    for index, number in enumerate(VAT_NUMBERS):
        for business, habits in both:
            _send(samples, business, habits.regulars[index], number, days_ago=1 + index % 3)
    packaging = Account.objects.get(business=samples.cafe, name="Packaging")
    CodingRule.objects.create(business=samples.cafe, phrase="paper cups", account=packaging)


def _send(
    samples: Samples, to: Business, regular: generated.Regular, vat_number: str, *, days_ago: int
) -> None:
    rates = dict(TaxCode.objects.filter(business=to).values_list("code", "rate"))
    items: list[Item] = [
        (sum(each.quantity) // 2, each.description, each.price, str(rates[each.tax_code]))
        for each in regular.purchases
    ]
    number = vat_number if to.reclaims_tax else None
    samples.send(
        to, samples.bill(to, regular.supplier, items, days_ago=days_ago, supplier_tax_number=number)
    )
