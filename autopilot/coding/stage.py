"""The coding stage of a live bill."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

from autopilot.coding.grounds import Grounds, LineGrounds
from autopilot.coding.settings import AutopilotSettings
from invoices.content import BillContent, CodedBy
from invoices.models import Bill, BillLine
from matching.findings import OrderCoding


def code(
    bill: Bill,
    content: BillContent,
    *,
    order_coding: Mapping[int, OrderCoding],
    settings: AutopilotSettings,
    today: dt.date,
) -> tuple[BillContent, Grounds]:
    """The caller holds the bill's lock, and the business's turn."""
    past = BillLine.objects.filter(
        bill__supplier=content.supplier_id or 0, bill__state=Bill.State.PUBLISHED
    )
    last = past.exclude(account=None).order_by("bill__date", "pk").last()
    lines = []
    for position, line in enumerate(content.lines, 1):
        source = order_coding.get(position) or last
        if source and line.coded_by != CodedBy.PERSON:
            line = replace(
                line,
                account_id=source.account_id,
                tax_code_id=source.tax_code_id,
                coded_by=CodedBy.ORDER if position in order_coding else CodedBy.AUTOPILOT,
            )
        lines.append(line)
    traced = tuple(
        LineGrounds(n, each.coded_by, each.account_id) for n, each in enumerate(lines, 1)
    )
    return replace(content, lines=tuple(lines)), Grounds(today=today, lines=traced)
