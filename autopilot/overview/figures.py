"""The dashboard's figures, week by week."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, DateField, F, Func, Min, Q, QuerySet, Sum
from django.db.models.functions import TruncWeek
from django.utils import timezone

from automation.models import OutboxEntry
from autopilot.coding.standing import ErrorRate
from autopilot.models import Review, Trial
from autopilot.policy.rules import Lane

WEEKS = 12


@dataclass
class Tally:
    """Every share is of `bills`: those that arrived in the period and were given a lane."""

    lanes: Counter[str] = field(default_factory=Counter)
    # Bills that a person settled in the period, and how long they had waited in all.
    decided: int = 0
    waited: dt.timedelta = dt.timedelta()
    # At the period's end.
    waiting: int = 0
    oldest: dt.timedelta = dt.timedelta()

    @property
    def bills(self) -> int:
        return self.lanes.total()

    @property
    def shares(self) -> dict[str, float]:
        return {lane.value: self.lanes[lane] / (self.bills or 1) for lane in Lane}

    @property
    def time_to_decision(self) -> dt.timedelta | None:
        return self.waited / self.decided if self.decided else None


@dataclass(frozen=True)
class Figures:
    whole: Tally
    # By each week's Monday, and by business id.
    weeks: dict[dt.date, Tally]
    businesses: dict[int, Tally]


def mondays(today: dt.date) -> list[dt.date]:
    this = today - dt.timedelta(today.weekday())
    return [this - dt.timedelta(weeks=ago) for ago in reversed(range(WEEKS))]


def figures(now: dt.datetime) -> Figures:
    """For the businesses in scope. The database groups the bills, and the rest is small."""
    weeks = {monday: Tally() for monday in mondays(timezone.localdate(now))}
    start = _midnight(min(weeks))
    groups = (
        Review.objects.filter(Q(settled_at=None) | Q(settled_at__gte=start))
        .values("business", "lane", opened=_week_of("opened_at"), settled=_week_of("settled_at"))
        .annotate(
            bills=Count("pk"), first=Min("opened_at"), waited=Sum(F("settled_at") - F("opened_at"))
        )
    )
    result = Figures(Tally(), weeks, defaultdict(Tally))
    ends = {monday: min(_midnight(monday + dt.timedelta(7)), now) for monday in weeks}
    for group in groups:
        business = result.businesses[group["business"]]
        opened, settled, bills = group["opened"], group["settled"], group["bills"]
        for tally in (result.whole, business, weeks[opened]) if opened in weeks else ():
            tally.lanes[group["lane"]] += bills
        if settled in weeks and group["lane"] != Lane.AUTO:
            for tally in (result.whole, business, weeks[settled]):
                tally.decided += bills
                tally.waited += group["waited"]
        if opened == settled:
            continue
        open_at = [(weeks[x], ends[x]) for x in weeks if opened <= x < (settled or dt.date.max)]
        for tally, end in open_at + ([] if settled else [(result.whole, now), (business, now)]):
            tally.waiting += bills
            tally.oldest = max(tally.oldest, end - group["first"])
    return result


def spot_checks(weeks: Collection[dt.date]) -> dict[dt.date, ErrorRate]:
    """By the week in which a person settled them."""
    checks = Trial.objects.judged().filter(spot_check=True, judged_at__gte=_midnight(min(weeks)))
    counts = _weekly(checks, "judged_at", Q(wrong=True))
    return {monday: ErrorRate(*counts.get(monday, (0, 0))) for monday in weeks}


def ledger_traffic(weeks: Collection[dt.date]) -> dict[dt.date, dict[str, float]]:
    """Entries for connected ledgers, by whether a person had to step in, or still has to."""
    entries = OutboxEntry.objects.standing().exclude(connection=None)
    trouble = Q(state=OutboxEntry.State.FAILED) | Q(round__gt=0) | ~Q(differences=[])
    counts = _weekly(entries.filter(created_at__gte=_midnight(min(weeks))), "created_at", trouble)
    split = {monday: counts.get(monday, (0, 0)) for monday in weeks}
    return {monday: {"smooth": n - bad, "trouble": bad} for monday, (n, bad) in split.items()}


def _weekly(rows: QuerySet[Any], when: str, part: Q) -> dict[dt.date, tuple[int, int]]:
    groups = rows.values(week=_week_of(when)).annotate(n=Count("pk"), some=Count("pk", filter=part))
    return {group["week"]: (group["n"], group["some"]) for group in groups.order_by()}


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), timezone.get_current_timezone())


def _week_of(name: str) -> Func:
    return TruncWeek(name, output_field=DateField())
