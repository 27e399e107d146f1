"""Sets up books and bank statements through the product's own imports."""

from django.core.files.base import ContentFile
from django_scopes import scope

from config.import_kinds import KINDS
from investigations import verdicts
from investigations.models import BankLine, PaymentException, Verdict
from invoices.imports.verbs import upload
from tests.making import run_jobs


def imported(business, kind, *rows, headings=None):
    """Rows are CSV lines under the kind's template, or else whole files as bytes."""
    lines = [headings or ",".join(KINDS[kind].template), *rows]
    data = rows[0] if isinstance(rows[0], bytes) else "\n".join(lines).encode()
    with scope(business=business):
        table = upload(business=business, kind=KINDS[kind], file=ContentFile(data, "f"), by=None)
    run_jobs()
    table.refresh_from_db()
    assert table.state == "done", table.reason
    return table


def owing(business, *bills):
    """Each is "date,supplier,number,total"."""
    return imported(business, "unpaid", *bills, headings="date,supplier,reference,amount")


def banked(business, *lines):
    """Each is "date,description,amount". Returns the last."""
    imported(business, "bank", *lines)
    with scope(business=business):
        return BankLine.objects.latest("pk")


def judged(line, kind="confirm", **details):
    exception = PaymentException.objects.get(line=line)
    verdict = verdicts.judge(exception_id=exception.pk, kind=Verdict.Kind(kind), **details)
    run_jobs()
    line.refresh_from_db()
    return verdict


def settled_by(line):
    line.refresh_from_db()
    shares = line.payment.allocations.all() if line.payment else ()
    return {each.bill.number: str(each.amount) for each in shares}
