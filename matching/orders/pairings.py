"""A reviewer's own pairing of a bill's lines with an order's."""

from collections.abc import Mapping

from django.db import transaction

from invoices import bills
from invoices.content import BillContent
from invoices.models import Bill
from matching.models import OrderLine, Pairing
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Refusal


def pairings_of(bill: Bill, content: BillContent) -> dict[int, int | None]:
    wording = {position: line.description for position, line in enumerate(content.lines, 1)}
    return {
        each.position: each.line_id
        for each in Pairing.objects.filter(bill=bill)
        if wording.get(each.position) == each.description
    }


@transaction.atomic
def pair_lines(
    *, bill: Bill, revision: int | None, choices: Mapping[int, int | None], by: Member
) -> None:
    """Replaces the bill's pairings: an order line's id, or None for none, by line position."""
    take_turn(bill.business)
    bill = Bill.objects.awaiting_verdict().lock(bill.pk, revision=revision)
    content = bill.content()
    was = pairings_of(bill, content)
    ids = {*choices.values(), *was.values()} - {None}
    lines = OrderLine.objects.filter(business=bill.business_id).select_related("order").in_bulk(ids)
    if len(lines) < len(ids):
        raise Refusal("That is not a line of one of this business's orders.")
    if not all(1 <= position <= len(content.lines) for position in choices):
        raise Refusal("The bill has no such line.")
    if was == choices:
        return
    Pairing.objects.filter(bill=bill).delete()
    Pairing.objects.bulk_create(
        Pairing(
            business=bill.business,
            bill=bill,
            position=position,
            description=content.lines[position - 1].description,
            line_id=line_id,
            by=by,
        )
        for position, line_id in choices.items()
    )
    before, after = (
        {
            f"line {position}": f"{lines[pk].order}, {lines[pk]}" if pk else "no order line"
            for position, pk in each.items()
        }
        for each in (was, choices)
    )
    audit.record("paired the lines of", bill, by=by, before=before, after=after)
    bills.reopen(bill, by=by)
