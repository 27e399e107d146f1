"""The auditor's pack: a period's originals, decisions and trail in one ZIP, with checksums."""

import datetime as dt
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from django import forms
from django.db.models import F, Q, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import render

from automation.models import OutboxEntry
from autopilot.models import Decision, Verdict
from invoices.models import Bill, Document, Revision
from tenants import audit
from tenants.access import MemberRequest, requires
from tenants.archives import Entry, json_line, plain_name, stored, write_zip
from tenants.models import Ability, AuditEvent, Business
from tenants.pages import attachment

README = """\
{business}: bills dated {start} to {end}, and undated ones that arrived in that time.

originals/        The files as they were received, each named with its document's id
documents.jsonl   Each file's name, sender, and SHA-256 when it was received
bills.jsonl       Each bill as it now stands
revisions.jsonl   All that each bill has said, and who made it say so
decisions.jsonl   Each lane given, with the inputs and policy that give it again
verdicts.jsonl    Each approval, rejection and release
postings.jsonl    What was sent to the books
trail.jsonl       The audit trail for this time, and for these bills at any time

To check the files: sha256sum --check SHA256SUMS
"""


class PeriodForm(forms.Form):
    start = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}))
    end = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}))

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["start"] > self.cleaned_data["end"]:
            raise forms.ValidationError("The period ends before it begins.")


@requires(Ability.SEE_BOOKS)
def pack(request: MemberRequest, business: Business) -> HttpResponseBase:
    form = PeriodForm(request.POST or None)
    if not form.is_valid():
        return render(request, "autopilot/pack.html", {"form": form, "business": business})
    period, file = form.cleaned_data, TemporaryFile()  # noqa: SIM115
    write_pack(file, business, **period)
    audit.record("downloaded an auditor's pack for", business, by=request.member, after=period)
    return attachment(file, f"{business.slug}-{period['start']}-{period['end']}.zip")


def write_pack(file: IO[bytes], business: Business, *, start: dt.date, end: dt.date) -> None:
    write_zip(file, _contents(business, start, end))


def _contents(business: Business, start: dt.date, end: dt.date) -> Iterator[Entry]:
    arrived = Q(created_at__date__range=(start, end))
    bills = Bill.objects.filter(Q(date__range=(start, end)) | (Q(date=None) & arrived))
    documents = Document.objects.filter(
        Q(pk__in=bills.values("document")) | (Q(bills=None) & arrived)
    )
    about_them = Q(subject_type=Bill._meta.label_lower, subject_id__in=bills.values("pk"))
    events = AuditEvent.objects.filter(arrived | about_them, business=business)

    yield "README.txt", [README.format(business=business, start=start, end=end).encode()]
    yield "documents.jsonl", _rows(documents, "sender")
    yield "bills.jsonl", _rows(bills)
    yield "revisions.jsonl", _rows(Revision.objects.filter(bill__in=bills), "author")
    yield "decisions.jsonl", _rows(Decision.objects.filter(bill__in=bills))
    yield "verdicts.jsonl", _rows(Verdict.objects.filter(bill__in=bills), "reviewer")
    yield "postings.jsonl", _rows(OutboxEntry.objects.filter(bill__in=bills))
    yield "trail.jsonl", _rows(events, "actor")
    for document in documents.exclude(original="").order_by("pk").iterator():
        yield f"originals/{document.pk}-{plain_name(document.name)}", stored(str(document.original))


def _rows(rows: QuerySet[Any], person: str | None = None) -> Iterator[bytes]:
    names = [field.attname for field in rows.model._meta.concrete_fields]
    named = {f"{person}_email": F(f"{person}__user__email")} if person else {}
    for row in rows.order_by("pk").values(*names, **named).iterator():
        yield json_line(row)
