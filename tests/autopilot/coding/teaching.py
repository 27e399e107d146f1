"""Gives a business a history, and sends it bills."""

import datetime as dt
from dataclasses import replace

from django.core.files.base import ContentFile
from django_scopes import scope

from autopilot import verdicts
from autopilot.backtest.generated import Business, Purchase, Regular, as_csv, history
from autopilot.coding.gate import assess
from autopilot.coding.grounds import Mode
from autopilot.coding.standing import set_mode
from autopilot.policy.versions import change_policy, policy_for
from invoices.imports.verbs import upload
from invoices.models import Account, TaxCode
from invoices.tables.history import HISTORY
from tests.making import a_bill, run_jobs, settled

TODAY = dt.date(2026, 3, 14)
ACME, SPARK = "Acme Supplies Ltd", "Spark Energy Ltd"
HABITS = Business(
    "GBP",
    (
        Regular(ACME, 2, (Purchase("bolts", "Stock", "2.00", (8, 14), "S"),)),
        Regular(SPARK, 3, (Purchase("electricity", "Light and heat", "0.30", (300, 400), "R"),)),
    ),
    (Purchase("leaflets", "Advertising", "0.10", (500, 900), "S"),),
)


def imported(business, rows):
    with scope(business=business):
        upload(business=business, kind=HISTORY, file=ContentFile(as_csv(rows), "h.csv"), by=None)
    run_jobs()


def taught(business, days=120):
    rows = history(HABITS, until=TODAY - dt.timedelta(10), days=days, slips=0)
    imported(business, rows)
    return rows


def switched_on(business, owner, *, spot_checks=0.01):
    set_mode(business=business, mode=Mode.ON, by=owner)
    shares = {"spot_check_start": spot_checks, "spot_check_floor": spot_checks}
    # The tests' bills keep their dates while the clock moves on.
    shares["oldest_unseen_days"] = 36_500
    change_policy(business=business, settings=shares, replaces=None, reason="To test", by=owner)


def from_acme(business, *lines, **fields):
    return a_bill(business, *lines, **{"supplier_tax_number": "GB100000034"} | fields)


def grounds_of(bill):
    with scope(business=bill.business):
        return bill.decisions.latest("pk").inputs.grounds


def failing(bill):
    conditions = assess(grounds_of(bill), policy_for(bill.business).policy).conditions
    return {each.name for each in conditions if not each.holds}


def codings(bill):
    """Each line's account code and tax code."""
    return [
        (line.account and line.account.code, line.tax_code and line.tax_code.code)
        for line in bill.lines.all()
    ]


def recoded(content, account):
    account_id = Account.objects.get(code=account).pk
    return replace(
        content, lines=tuple(replace(each, account_id=account_id) for each in content.lines)
    )


def tax_code(code):
    return TaxCode.objects.get(code=code)


def approved(bill, by):
    verdicts.approve(bill=bill, revision=bill.revision, reviewer=by)
    return settled(bill, delayed=True)
