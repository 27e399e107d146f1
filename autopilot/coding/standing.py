"""Where a business and its suppliers stand with the autopilot: modes, pauses and spot checks.

A `family` is what `family_of` gives for a supplier.
"""

import datetime as dt
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Case, Count, F, Q, When
from django.db.models.functions import TruncDate

from autopilot.coding.books import coding_of
from autopilot.coding.entries import stands
from autopilot.coding.grounds import UNSEEN_DAYS, Mode, Unseen
from autopilot.models import Switch, Trial
from invoices.content import CodedBy
from invoices.models import Bill, Supplier
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Business, Member

Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class ErrorRate:
    checked: int
    wrong: int

    @property
    def rate(self) -> float | None:
        return self.wrong / self.checked if self.checked else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        n, wrong, z2 = self.checked, self.wrong, Z_95**2
        spread = Z_95 * math.sqrt((wrong * (n - wrong) / n if n else 0) + z2 / 4)
        middle = wrong + z2 / 2
        return max(0.0, (middle - spread) / (n + z2)), min(1.0, (middle + spread) / (n + z2))


def spot_check_errors(
    businesses: Iterable[Business | int],
    *,
    since: dt.date = dt.date.min,
    until: dt.date = dt.date.max,
) -> ErrorRate:
    """Of the spot checks that were settled on those days, those recoded or rejected."""
    checks = Trial.objects.judged().filter(
        business__in=businesses, spot_check=True, judged_at__date__range=(since, until)
    )
    counts = checks.aggregate(checked=Count("pk"), slips=Count("pk", filter=Q(wrong=True)))
    return ErrorRate(counts["checked"], counts["slips"])


def mode_for(business: Business, family: Sequence[int] = ()) -> Mode:
    """A supplier's own wins, unless the business's is off. Of merged ones, the most careful."""
    switches = Switch.objects.filter(Q(supplier=None) | Q(supplier__in=family), business=business)
    modes = {each.supplier_id: Mode(each.mode) for each in switches}
    general = modes.pop(None, Mode.SHADOW)
    if family and family[0] in modes:
        modes = {family[0]: modes[family[0]]}
    own = min(modes.values(), key=list(Mode).index, default=general)
    return Mode.OFF if general == Mode.OFF else own


@transaction.atomic
def set_mode(
    *, business: Business, supplier: Supplier | None = None, mode: Mode | None, by: Member | None
) -> None:
    """With no mode, a supplier follows the business."""
    take_turn(business)
    switches = Switch.objects.filter(business=business, supplier=supplier)
    was = switches.values_list("mode", flat=True).first()
    switches.delete()
    if mode:
        Switch.objects.create(business=business, supplier=supplier, mode=mode)
    unset = "as the business" if supplier else Mode.SHADOW
    before, after = {"mode": was or unset}, {"mode": mode or unset}
    if before != after:
        subject = supplier or business
        audit.record("switched the autopilot for", subject, by=by, before=before, after=after)
        live.announce("autopilot", business.pk)


def is_paused(family: Sequence[int]) -> bool:
    """From a correction until a person confirms one of the supplier's bills as it was coded."""
    trials = Trial.objects.filter(supplier__in=family)
    last = trials.judged().order_by(F("judged_at").desc(nulls_last=True), "-date", "-bill").first()
    if last and last.wrong:
        return True
    # A correction counts at once, before its bill is published and learned from.
    unlearned = trials.filter(
        bill__revision__gt=F("revision"), bill__lines__coded_by=CodedBy.PERSON
    ).exclude(bill__state=Bill.State.REJECTED)
    if last and last.judged_at:
        unlearned = unlearned.filter(bill__revisions__created_at__gt=last.judged_at)
    return any(is_recoded(each) for each in unlearned.distinct().select_related("bill"))


def is_recoded(trial: Trial) -> bool:
    codings = [coding_of(line) for line in trial.bill.content().lines]
    return not stands(trial.codings, [each for each in codings if each])


def unseen_bills(family: Sequence[int], today: dt.date) -> tuple[Unseen, ...]:
    days = (
        Trial.objects.filter(supplier__in=family, unseen_on__isnull=False)
        .annotate(day=Case(When(wrong=True, then=TruncDate("judged_at")), default="unseen_on"))
        .values_list("day")
        .annotate(bills=Count("pk"), corrected=Count("pk", filter=Q(wrong=True)))
        .order_by("-day")
    )
    return tuple(
        Unseen(max(0, (today - day).days), bills - corrected, corrected)
        for day, bills, corrected in days[:UNSEEN_DAYS]
    )
