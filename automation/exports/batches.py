"""Recording an export, and making its files."""

import io
from enum import StrEnum

from django.db import transaction
from django.http import FileResponse

from automation.exports import files, layouts
from automation.models import ExportBatch, OutboxEntry
from invoices.charts.tax_codes import NO_TAX
from invoices.models import TaxCode
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Conflict


class Format(StrEnum):
    XERO = "xero"
    QUICKBOOKS = "quickbooks"
    XLSX = "xlsx"


@transaction.atomic
def export(*, business: Business, by: Member) -> ExportBatch:
    """Puts whatever is new in the register into a batch, which no later batch repeats."""
    take_turn(business)
    number = ExportBatch.objects.filter(business=business).count() + 1
    batch = ExportBatch.objects.create(business=business, number=number, exported_by=by)
    count = OutboxEntry.objects.unexported().filter(business=business).update(batch=batch)
    if not count:
        raise Conflict("Nothing has been published since the last export.")
    audit.record("exported", batch, by=by, after={"bills": count})
    live.announce("bills", business.pk)
    return batch


def download(batch: ExportBatch, form: Format) -> FileResponse:
    entries = list(batch.entries.order_by("pk"))
    postings = [each.posting for each in entries if not each.payment_id]
    payments = layouts.payments(
        [(each.get_kind_display(), each.paying) for each in entries if each.payment_id]
    )
    stem = f"{batch.business.slug}-{batch.number}"
    if form == Format.XLSX:
        sheets = layouts.register(postings) | ({"Payments": payments} if payments else {})
        name, data = f"{stem}.xlsx", files.workbook(sheets)
    else:
        layout = layouts.xero if form == Format.XERO else layouts.quickbooks
        codes = TaxCode.objects.filter(business=batch.business)
        names = dict(codes.values_list("pk", f"{form}_name"))
        untaxed = codes.filter(code=NO_TAX).values_list(f"{form}_name", flat=True).first()
        tables = layout(postings, names | {None: untaxed or ""})
        tables["payments"] = payments
        date_format = "%m/%d/%Y" if batch.business.country == "US" else "%d/%m/%Y"
        name, data = f"{stem}-{form}.zip", files.zipped_csvs(tables, date_format=date_format)
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=name)
