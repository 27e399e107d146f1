"""The verbs that set a new business up."""

from django.db import transaction
from django_scopes import scope

from invoices.charts.accounts import starting_accounts
from invoices.charts.tax_codes import NO_TAX, REVERSE_CHARGE, starting_tax_codes
from invoices.models import Account, TaxCode
from tenants import audit
from tenants.businesses import add_business, take_turn
from tenants.models import Business, Member
from tenants.refusals import Conflict


@transaction.atomic
def onboard(business: Business, *, by: Member | None, starting_chart: bool = True) -> Business:
    """Adds a business with its country's tax codes and, unless it brings its own, accounts."""
    add_business(business, by=by)
    with scope(business=business):
        TaxCode.objects.bulk_create(
            TaxCode(
                business=business,
                code=each.code,
                name=each.name,
                rate=each.percent,
                reverse_charge=each.code == REVERSE_CHARGE,
                xero_name=each.xero,
                quickbooks_name=each.quickbooks,
            )
            for each in starting_tax_codes(business.country)
        )
        if starting_chart:
            add_starting_chart(business, by=by)
    return business


@transaction.atomic
def add_starting_chart(business: Business, *, by: Member | None) -> None:
    take_turn(business)
    if Account.objects.filter(business=business).exists():
        raise Conflict(f"{business} already has a chart of accounts.")
    tax_codes = {each.code: each for each in TaxCode.objects.filter(business=business)}
    accounts = Account.objects.bulk_create(
        Account(
            business=business,
            code=each.code,
            name=each.name,
            kind=each.kind,
            default_tax_code=tax_codes.get(each.tax_code if business.reclaims_tax else NO_TAX),
        )
        for each in starting_accounts(business.country)
    )
    audit.record("gave a starting chart to", business, by=by, note=f"{len(accounts)} accounts")
