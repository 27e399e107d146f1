"""A bill's stages, in order, from its reading to its lane."""

import datetime as dt
from dataclasses import replace

from django.utils import timezone

from automation import outbox
from automation.postings import NotPostable
from automation.preview import preview
from autopilot import search
from autopilot.coding.grounds import Grounds
from autopilot.coding.stage import code
from autopilot.models import Decision, Review, Verdict
from autopilot.models.decisions import INPUTS_JSON, ROUTE_JSON
from autopilot.policy.rules import Lane
from autopilot.policy.versions import InForce, policy_for
from autopilot.router import Inputs, Risk, Route, route
from invoices import bills, rates, tender
from invoices.models import Bill, Note, Question
from invoices.models.notes import about
from invoices.money import ZERO
from matching.examination import examine, rejected_twin
from matching.findings import Finding
from matching.identity import identify
from tenants import audit


def decide(bill: Bill, *, today: dt.date) -> Decision:
    """The caller holds the business's turn, and the bill's lock."""
    business, content = bill.business, bill.content()
    in_force = policy_for(business)

    content = replace(content, supplier_id=content.supplier_id or identify(business, content))
    content = rates.with_rate(content, business)
    handled, rejected = _handled(bill), rejected_twin(bill, content.supplier_id)
    # Once a person has been at it, an empty field may be their choice.
    content = content if handled else tender.with_tender(content, bill)
    examination = examine(bill, content)
    content, grounds = code(
        bill, content, order_coding=examination.order_coding, settings=in_force.policy, today=today
    )
    bills.revise(bill, content, by=None)
    inputs = Inputs(
        today=today,
        findings=examination.findings,
        scenario=examination.scenario,
        grounds=grounds,
        amount=rates.home_total(content, business),
        date=content.date,
        sure=bool(bill.reading and bill.reading.sure),
        doubts=bill.reading.doubts if bill.reading else (),
        gaps=_gaps(bill),
        released=_released(bill),
        handled=handled,
        rejected_twin=rejected,
    )
    decision = _record(bill, inputs, route(inputs, in_force.policy), in_force)
    _act(bill, decision)
    search.index([bill.pk])
    return decision


def hold(bill: Bill, *, today: dt.date) -> None:
    """Blocks a locked bill whose stages keep failing, so that it is seen and is not approved."""
    fault = "The checks failed on this bill. Correct it, or release it to have them run again."
    inputs = Inputs(
        today=today,
        findings=(),
        scenario=None,
        grounds=Grounds(today=today),
        amount=None,
        sure=False,
    )
    in_force = policy_for(bill.business)
    chosen = replace(
        route(inputs, in_force.policy), lane=Lane.BLOCK, risk=Risk.HIGH, reasons=(fault,)
    )
    _act(bill, _record(bill, inputs, chosen, in_force))


def _gaps(bill: Bill) -> tuple[str, ...]:
    needed = {
        "The supplier is not a known one.": bill.supplier_id,
        "The bill has no number.": bill.number or bill.paid_with,
        f"The supplier has not billed in {bill.currency} before.": _is_usual_currency(bill),
    }
    gaps = [gap for gap, present in needed.items() if not present]
    try:
        posting = preview(bill)
    except NotPostable as refusal:
        return (*gaps, *refusal.problems)
    if bill.business.reclaims_tax and (lost := (bill.tax or ZERO) - posting.tax):
        gaps.append(f"Tax of {lost:,} would be booked as cost, and not reclaimed.")
    return tuple(gaps)


def _is_usual_currency(bill: Bill) -> bool:
    """A misread currency leaves the arithmetic whole, so only the past can show it up."""
    booked = Bill.objects.filter(supplier=bill.supplier_id or 0, state=Bill.State.PUBLISHED)
    return (
        not bill.currency or booked.filter(currency=bill.currency).exists() or not booked.exists()
    )


def _released(bill: Bill) -> tuple[Finding, ...]:
    """A release outlasts an edit, as long as the checks find just the same."""
    releases = bill.verdicts.filter(kind=Verdict.Kind.RELEASE).select_related("decision")
    return tuple(finding for each in releases for finding in each.decision.route.blocks)


def _handled(bill: Bill) -> bool:
    return (
        bill.disputed
        or bill.revisions.exclude(author=None).exists()
        or bill.verdicts.exists()
        or bill.outbox_entries.exists()
        or bill.pairings.exists()
        or Review.objects.filter(bill=bill).exclude(assignee=None).exists()
        or Note.objects.filter(**about(bill)).exists()
        or Question.objects.filter(**about(bill)).exists()
    )


def _record(bill: Bill, inputs: Inputs, chosen: Route, in_force: InForce) -> Decision:
    decision = Decision.objects.create(
        business=bill.business,
        bill=bill,
        revision=bill.revision,
        lane=chosen.lane,
        spot_check=chosen.spot_check,
        policy_version=in_force.version,
        stored_inputs=INPUTS_JSON.dump_python(inputs, mode="json"),
        stored_policy=in_force.policy.settings(),
        stored_route=ROUTE_JSON.dump_python(chosen, mode="json"),
    )
    scenario, now = inputs.scenario, timezone.now()
    standing = {
        "decision": decision,
        "risk": chosen.risk,
        "scenario": scenario.code if scenario else "",
        "concern": scenario.probability if scenario and not scenario.code.is_clean else 0,
        "codes": list(dict.fromkeys(each.code for each in inputs.findings)),
        "settled_at": None,
    }
    if chosen.lane == Lane.AUTO:
        standing |= {"lane": Lane.AUTO, "settled_at": now}
    Review.objects.update_or_create(
        business=bill.business,
        bill=bill,
        defaults=standing,
        create_defaults=standing | {"lane": chosen.lane, "opened_at": bill.created_at},
    )
    return decision


def _act(bill: Bill, decision: Decision) -> None:
    if decision.lane == Lane.AUTO:
        outbox.add(bill, preview(bill), delay=dt.timedelta())
        audit.record("approved", bill, by=None, note=f"Under {decision.policy_version}.")
    else:
        blocked = decision.lane == Lane.BLOCK
        bills.move(bill, Bill.State.BLOCKED if blocked else Bill.State.NEEDS_REVIEW)
