"""A bill's stages, in order, from its reading to its lane."""

from dataclasses import replace

from autopilot.models import Decision, Review
from autopilot.models.decisions import FINDINGS_JSON
from autopilot.router import Lane, route
from invoices import bills
from invoices.models import Bill
from matching.examination import examine
from matching.identity import identify

STATES = {Lane.REVIEW: Bill.State.NEEDS_REVIEW, Lane.BLOCK: Bill.State.BLOCKED}


def decide(bill: Bill) -> Decision:
    """The caller holds the bill's lock, and the business's turn."""
    content = bill.content()
    content = replace(content, supplier_id=content.supplier_id or identify(bill.business, content))
    bills.revise(bill, content, by=None)
    findings = examine(bill, content).findings
    chosen = route(findings)

    decision = Decision.objects.create(
        business=bill.business,
        bill=bill,
        revision=bill.revision,
        lane=chosen.lane,
        reasons=chosen.reasons,
        stored_findings=FINDINGS_JSON.dump_python(findings, mode="json"),
    )
    Review.objects.update_or_create(
        business=bill.business, bill=bill, defaults={"decision": decision}
    )
    bills.move(bill, STATES[chosen.lane])
    return decision
