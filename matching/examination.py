"""Runs every check on a bill, and records what the bill takes and what it may be a copy of."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import Q

from invoices.bills import check_again
from invoices.content import BillContent
from invoices.models import Bill
from invoices.suppliers import family
from matching.checks.orders import Match
from matching.checks.pairing import PERHAPS_THE_SAME
from matching.checks.running import Outcome, check
from matching.classifier.measurements import measure
from matching.classifier.model import classify
from matching.findings import Code, Examination, OrderCoding
from matching.gathering import gather
from matching.models import Order, OrderLink, Twin
from matching.orders.quantities import mark_billed_in_full
from matching.rechecking import takings_changed


def examine(bill: Bill, content: BillContent) -> Examination:
    """The caller holds the business's turn, so no two bills can take the same goods."""
    books = gather(bill, content)
    outcome = check(content, books)
    _record_links(bill, outcome)
    _record_twins(bill, outcome)
    scenario = classify(measure(content, books, outcome.match))
    return Examination(outcome.findings, scenario, _order_coding(outcome.match))


def rejected_twin(bill: Bill, supplier_id: int | None) -> int | None:
    """To repeat one is no duplicate, but what a person has turned down must not get in unseen."""
    same = Q(number_key=bill.number_key) if bill.number_key else Q(date=bill.date, total=bill.total)
    rejected = Bill.objects.filter(
        same,
        Q(supplier__in=family(supplier_id)) | Q(supplier_name__iexact=bill.supplier_name),
        business=bill.business_id,
        state=Bill.State.REJECTED,
    )
    return (
        rejected.exclude(twins__original=bill).order_by("pk").values_list("pk", flat=True).first()
    )


def relink(bill: Bill) -> None:
    """Brings what a corrected bill takes from its orders up to date."""
    content = bill.content()
    before = set(bill.order_links.values_list("line__order", flat=True))
    # An order that was found from the lines may since have closed, or gained a rival.
    kept = Order.objects.filter(pk__in=before, supplier__in=family(bill.supplier_id))
    if kept and not _is_requoted(bill):
        content = replace(content, po_number=", ".join(order.number for order in kept))
    _record_links(bill, check(content, gather(bill, content)))
    mark_billed_in_full(before | set(bill.order_links.values_list("line__order", flat=True)))


def _is_requoted(bill: Bill) -> bool:
    earlier = bill.revisions.filter(number=bill.revision - 1)
    return any(each.content().po_number != bill.po_number for each in earlier)


def _record_links(bill: Bill, outcome: Outcome) -> None:
    is_copy = any(each.code == Code.DUPLICATE for each in outcome.findings)
    links = [
        OrderLink(
            business_id=bill.business_id,
            bill=bill,
            position=pair.position,
            line_id=pair.line.id,
            quantity=pair.quantity,
            billed_before=pair.line.billed,
            reserves=pair.order.is_theirs and not is_copy,
            differences=list(differences),
        )
        for pair, differences in outcome.match.pairs
    ]
    earlier = OrderLink.objects.filter(bill=bill)
    if was := set(earlier.values_list("line", flat=True)):
        earlier.delete()
    if lines := was | {link.line_id for link in links}:
        OrderLink.objects.bulk_create(links)
        takings_changed(lines)


def _record_twins(bill: Bill, outcome: Outcome) -> None:
    Twin.objects.filter(bill=bill).delete()
    originals = Bill.objects.filter(pk__in=[each.other.id for each in outcome.twins])
    Twin.objects.bulk_create(
        Twin(business_id=bill.business_id, bill=bill, original_id=pk, revision=revision)
        for pk, revision in originals.values_list("pk", "revision")
    )
    stale = Twin.objects.filter(original=bill).exclude(revision=bill.revision)
    if copies := list(stale.values_list("bill", flat=True)):
        check_again(Bill.objects.filter(pk__in=copies))


def _order_coding(match: Match) -> dict[int, OrderCoding]:
    """A line that covers several order lines takes their coding only if they agree."""
    codings = defaultdict(set)
    for pair, _ in match.pairs:
        is_sound = pair.order.is_theirs and pair.sameness >= PERHAPS_THE_SAME
        codings[pair.position].add(pair.line.coding if is_sound else None)
    return {
        position: only
        for position, found in codings.items()
        if len(found) == 1
        if (only := found.pop())
    }
