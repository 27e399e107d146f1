"""Settles how a proposal fared, once its bill is published, corrected or rejected."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from autopilot.coding.books import UNOPENED, WENT_UNSEEN, family_of
from autopilot.coding.standing import is_recoded
from autopilot.models import Precedent, Trial, Verdict
from autopilot.policy.rules import Lane
from invoices.models import Bill
from invoices.names import number_key
from tenants import live
from tenants.businesses import take_turn

POSTED = ("kind", "date", "currency", "tax", "total")


@transaction.atomic
def judge(bill_id: int) -> None:
    """It goes by the bill as it now stands, so it can be repeated."""
    take_turn(Bill.objects.get(pk=bill_id).business)
    bill = Bill.objects.lock(bill_id)
    trial = Trial.objects.filter(bill=bill).first() or _of_recoded_import(bill)
    if trial is None or bill.state not in (Bill.State.PUBLISHED, Bill.State.REJECTED):
        return
    trial.bill, unseen = bill, Bill.objects.filter(WENT_UNSEEN, pk=bill_id).exists()
    wrong = _is_wrong(trial, unseen)
    # Changing anything but the coding of a judged bill is neither a correction nor a confirmation.
    if wrong != trial.wrong or (wrong and bill.revision != trial.revision):
        trial.wrong, trial.judged_at = wrong, timezone.now()
    if unseen and not trial.unseen_on:
        trial.unseen_on = timezone.localdate()
    if not bill.may_teach:
        trial.score = None
    trial.spot_check = wrong is not None and bill.decisions.filter(spot_check=True).exists()
    trial.supplier_id, trial.date = bill.supplier_id, bill.date or trial.date
    trial.revision = bill.revision
    trial.save()
    live.announce("autopilot", bill.business_id)


def _of_recoded_import(bill: Bill) -> Trial | None:
    """Nothing was proposed for it, but changing how it was booked is still a correction."""
    learned = Precedent.objects.filter(bill=bill).order_by("position")
    codings = [(each.account_id, each.tax_code_id, each.tracking_ids) for each in learned]
    trial = Trial(business=bill.business, bill=bill, stored_codings=codings)
    return trial if codings and is_recoded(trial) else None


def _is_wrong(trial: Trial, unseen: bool) -> bool | None:
    bill = trial.bill
    if bill.state == Bill.State.REJECTED:
        # It says nothing of the coding, unless the bill was or would have been published unseen.
        by_person = bill.verdicts.filter(kind=Verdict.Kind.REJECT).exists()
        would_have = by_person and any(each.route.would_publish for each in bill.decisions.all())
        return True if unseen or would_have else None
    if is_recoded(trial) or _was_misread(bill):
        return True
    is_silent = trial.wrong is None and Bill.objects.filter(UNOPENED, pk=bill.pk).exists()
    return None if is_silent else False


def _was_misread(bill: Bill) -> bool:
    """Whether it went, or would have gone, unseen with a value that a person has changed."""
    passed = bill.decisions.filter(Q(spot_check=True) | Q(lane=Lane.AUTO)).first()
    if passed is None:
        return False
    then = bill.revisions.get(number=passed.revision).content()
    return (
        any(getattr(then, name) != getattr(bill, name) for name in POSTED)
        or number_key(then.number) != bill.number_key
        or then.supplier_id not in family_of(bill.supplier_id)
    )
