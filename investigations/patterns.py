"""Like verdicts become a proposed rule. Once a person accepts it, it closes later exceptions."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from django.db import transaction

from investigations import payments, plans
from investigations.books import as_line, supplier_id
from investigations.investigating.claims import Grounded
from investigations.models import BankLine, PaymentException, Rule, Verdict
from investigations.reconciling.values import Cause, Link, Settlement
from investigations.topics import needs_a_pass
from invoices.money import ZERO
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Conflict, Refusal

REPEATS = 3
# These need someone to act each time: to get money back, argue, or fetch a bill.
_NEVER_ROUTINE = (Cause.DUPLICATE_PAYMENT, Cause.DISPUTE, Cause.MISSING_BILL, Cause.UNKNOWN)
_CLEAR_LEAD = 0.1


def learn(verdict: Verdict, *, at_once: bool = False) -> None:
    if at_once and not verdict.payee:
        raise Refusal("This line names no payee, so there is nothing to know later ones by.")
    if not verdict.payee or verdict.kind == Verdict.Kind.REJECT or verdict.cause in _NEVER_ROUTINE:
        return
    currency, party = verdict.exception.line.currency, verdict.settlement.party
    same = {"business": verdict.business, "payee": verdict.payee, "cause": verdict.cause}
    standing = Verdict.objects.filter(**same, successor=None, exception__line__currency=currency)
    alike = [
        each.settlement
        for each in standing.filter(category=verdict.category).exclude(kind=Verdict.Kind.REJECT)
        if each.settlement.party == party
    ]
    if (len(alike) < REPEATS and not at_once) or (party and not supplier_id(party)):
        return
    key = same | {"supplier_id": supplier_id(party), "currency": currency}
    rule = Rule.objects.filter(**key).first() or Rule(**key)
    # What a person accepted or retired stays as they left it.
    if rule.state == Rule.State.PROPOSED or at_once:
        rule.category, rule.verdicts = verdict.category, len(alike)
        rule.limit = max(map(_at_stake, alike))
        rule.save()
    if at_once and rule.state != Rule.State.ACCEPTED:
        decide(rule_id=rule.pk, state=Rule.State.ACCEPTED, by=verdict.reviewer)


@transaction.atomic
def decide(*, rule_id: int, state: Rule.State, by: Member) -> Rule:
    """Accepts or retires a rule. What it has already closed stays closed."""
    take_turn(Rule.objects.get(pk=rule_id).business)
    rule = Rule.objects.get(pk=rule_id)
    if state in (rule.state, Rule.State.PROPOSED):
        raise Conflict(f"This rule is {rule.state}.")
    rule.state, rule.decided_by = state, by
    rule.save()
    audit.record(f"{state} the rule", rule, by=by)
    if state == Rule.State.ACCEPTED and rule.cause:
        queued = PaymentException.objects.awaiting_verdict().filter(business=rule.business_id)
        queued.filter(cause=rule.cause).update(outcome="", cause="", batch=None)
    needs_a_pass.post(rule.business, rule.pk)
    live.announce("payments", rule.business_id)
    return rule


def accepted(business: Business) -> list[Rule]:
    return list(Rule.objects.filter(business=business, state=Rule.State.ACCEPTED))


def set_aside(business: Business) -> None:
    """Takes the lines of payees that are not suppliers out of reconciling."""
    rules = {(each.payee, each.currency): each for each in accepted(business) if each.category}
    lines = BankLine.objects.filter(business=business, by_hand=False, exception__verdicts=None)
    theirs = defaultdict(list)
    for line in lines.filter(state__in=["new", "exception"]) if rules else ():
        if rule := rules.get((line.payee, line.currency)):
            theirs[rule].append(line.pk)
    for rule, ids in theirs.items():
        BankLine.objects.filter(pk__in=ids).update(
            state=BankLine.State.NOT_SUPPLIER, rule=rule, reason=rule.get_category_display()
        )
    payments.close_exceptions(business)


def apply(
    rules: Sequence[Rule], exception: PaymentException, hypotheses: Sequence[Grounded]
) -> Settlement | None:
    """Closes the exception if its leading hypothesis stands out, and is what a rule expects."""
    if not rules or not hypotheses or exception.line.by_hand:
        return None
    first, line = hypotheses[0], exception.line
    if any(first.confidence - each.confidence < _CLEAR_LEAD for each in hypotheses[1:]):
        return None
    found = (line.payee, first.cause, supplier_id(first.settlement.party), line.currency)
    for rule in rules:
        expected = (rule.payee, rule.cause, rule.supplier_id, rule.currency)
        if found == expected and _at_stake(first.settlement) <= rule.limit:
            return first.settlement if _close(exception, first, rule) else None
    return None


@transaction.atomic
def _close(exception: PaymentException, hypothesis: Grounded, rule: Rule) -> bool:
    business = exception.business
    take_turn(business)
    if not (
        rule in accepted(business)
        and PaymentException.objects.awaiting_verdict().filter(pk=exception.pk).exists()
        and plans.still_holds(business, hypothesis.settlement)
    ):
        return False
    link = Link(as_line(exception.line), hypothesis.cause.label, hypothesis.settlement)
    payments.record(business, [link], BankLine.State.EXPLAINED, rule)
    payments.post(business, [exception.line_id])
    audit.record("closed by a rule", exception.line, by=None, note=str(rule))
    return True


def _at_stake(settlement: Settlement) -> Decimal:
    written_off = sum((each.written_off for each in settlement.shares), ZERO)
    return settlement.fee + abs(settlement.exchange_difference) + written_off
