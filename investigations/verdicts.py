"""A person's verdict on an exception, and what it does."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from investigations import patterns, payments, plans
from investigations.books import as_line
from investigations.models import BankLine, PaymentException, Verdict
from investigations.models.exceptions import SETTLEMENT_JSON
from investigations.models.lines import Category
from investigations.reconciling.values import Cause, Link, Settlement
from investigations.topics import needs_a_pass
from invoices import notes
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Conflict, Refusal

Kind, State = Verdict.Kind, PaymentException.State
STALE = "The books have changed since this was worked out. Look at it again."


@transaction.atomic
def judge(
    *,
    exception_id: int,
    kind: Verdict.Kind,
    by: Member,
    hypothesis_id: int | None = None,
    cause: Cause | None = None,
    bill_ids: Collection[int] = (),
    category: Category = Category.OTHER,
    always: bool = False,
    note: str = "",
    supersedes: int | None = None,
) -> Verdict:
    """Confirms a hypothesis (the first, unless one is named), corrects, rejects or sets aside.

    `always` sets the payee's other lines aside too. `supersedes` names the verdict that stands.
    """
    business = PaymentException.objects.get(pk=exception_id).business
    take_turn(business)
    exception = PaymentException.objects.select_for_update().get(pk=exception_id)
    earlier = _make_way(exception, supersedes, by)
    settlement = Settlement()
    if kind == Kind.CONFIRM:
        cause, settlement = _confirmed(exception, hypothesis_id)
    elif kind == Kind.CORRECT:
        if cause is None:
            raise Refusal("Say what the cause is.")
        settlement = plans.by_hand(business, as_line(exception.line), cause, bill_ids)
    else:
        cause = None
    shown: Any = exception.hypotheses.values("cause", "statement", "confidence", "evidence")
    verdict = Verdict.objects.create(
        business=business,
        exception=exception,
        kind=kind,
        cause=cause or "",
        category=category if kind == Kind.NOT_SUPPLIER else "",
        payee=exception.line.payee,
        note=note,
        shown=list(shown),
        plan=SETTLEMENT_JSON.dump_python(settlement, mode="json"),
        reviewer=by,
        supersedes=earlier,
    )
    _act(exception, verdict)
    action = "superseded the verdict on" if earlier else "judged"
    audit.record(action, exception.line, by=by, note=f"{verdict}. {note}".strip())
    patterns.learn(verdict, at_once=always and kind == Kind.NOT_SUPPLIER)
    needs_a_pass.post(business, business.pk)
    return verdict


def _make_way(exception: PaymentException, supersedes: int | None, by: Member) -> Verdict | None:
    """A line that was reopened, as when its bill was rejected, may be judged by anyone again."""
    earlier = exception.verdict
    if exception.state == State.OPEN and supersedes is None:
        return earlier
    if earlier is None:
        raise Conflict("This exception has already been closed.")
    if supersedes != earlier.pk:
        raise Conflict(f"{earlier.reviewer} has already given a verdict on this.")
    if not by.is_owner:
        raise Conflict("Only an owner can supersede a verdict.")
    payments.undo(exception.line)
    if exception.question and not exception.question.closed_at:
        notes.close(exception.question, by=by)
    exception.question = None
    return earlier


def _confirmed(exception: PaymentException, hypothesis_id: int | None) -> tuple[Cause, Settlement]:
    offered = exception.hypotheses.all()
    hypothesis = (offered.filter(pk=hypothesis_id) if hypothesis_id else offered).first()
    if hypothesis is None and not hypothesis_id:
        raise Refusal("There is no hypothesis to confirm. Correct it, or reject it.")
    if hypothesis is None or not plans.still_holds(exception.business, hypothesis.settlement):
        raise Conflict(STALE)
    return Cause(hypothesis.cause), hypothesis.settlement


def _act(exception: PaymentException, verdict: Verdict) -> None:
    line, business = exception.line, exception.business
    line.state, line.reason, exception.state = BankLine.State.EXCEPTION, "", State.CLOSED
    if verdict.kind == Kind.REJECT:
        exception.state = State.REJECTED
    elif verdict.kind == Kind.NOT_SUPPLIER:
        line.state, line.reason = BankLine.State.NOT_SUPPLIER, verdict.get_category_display()
    elif verdict.cause == Cause.MISSING_BILL:
        exception.state = State.WAITING
        exception.question = notes.ask_client(
            on=line,
            text="Please send the invoice or receipt for this payment.",
            wants_document=True,
            by=verdict.reviewer,
        )
    line.save()
    exception.save()
    if exception.state == State.CLOSED and verdict.cause:
        link = Link(as_line(line), verdict.get_cause_display(), verdict.settlement)
        payments.record(business, [link], BankLine.State.EXPLAINED)
        payments.post(business, [line.pk])
    payments.close_exceptions(business)
