"""Sets up corrections and ledger connections through the product's own verbs."""

from dataclasses import replace

from automation import outbox
from automation.preview import preview
from invoices import bills
from invoices.models import Account
from tests.making import run_jobs


def recoded(bill, position, code):
    content = bill.content()
    lines = list(content.lines)
    lines[position - 1] = replace(lines[position - 1], account_id=Account.objects.get(code=code).pk)
    return replace(content, lines=tuple(lines))


def corrected(bill, content, *, by):
    bills.correct(bill, content, by=by)
    plan = outbox.correct(bill, preview(bill))
    run_jobs()
    return plan
