import datetime as dt

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from automation.health import health
from autopilot.coding.standing import ErrorRate
from autopilot.overview.charts import Chart, columns
from autopilot.overview.figures import Figures, Tally, figures, ledger_traffic, spot_checks
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business

DAY, HOUR = dt.timedelta(days=1), dt.timedelta(hours=1)


@requires(Ability.SEE_BOOKS)
def dashboard(request: MemberRequest, business: Business | None = None) -> HttpResponse:
    businesses = [business] if business else list(request.member.businesses)
    found, ledgers = figures(timezone.now()), health(businesses)
    checks = spot_checks(found.weeks)
    context = {
        "business": business,
        "whole": found.whole,
        "charts": _charts(found, checks),
        "errors": ErrorRate(
            sum(x.checked for x in checks.values()), sum(x.wrong for x in checks.values())
        ),
        "clients": [(x, found.businesses.get(x.pk, Tally()), ledgers[x.pk]) for x in businesses],
    }
    return render(request, "autopilot/dashboard.html", context)


def _charts(found: Figures, checks: dict[dt.date, ErrorRate]) -> dict[str, Chart]:
    weeks = found.weeks.items()
    waits = {
        day: {"mean wait": (week.time_to_decision or dt.timedelta()) / HOUR} for day, week in weeks
    }
    errors = {day: {"wrong": week.rate or 0} for day, week in checks.items()}
    return {
        "errors": columns(errors, written="{:.0%}".format, least=0.04),
        "ledgers": columns(ledger_traffic(found.weeks), written="{:.0f}".format),
        "lanes": columns(
            {day: week.shares for day, week in weeks}, written="{:.0%}".format, least=1
        ),
        "waits": columns(waits, written="{:.0f} h".format),
        "ages": columns(
            {day: {"oldest": week.oldest / DAY} for day, week in weeks}, written="{:.0f} d".format
        ),
    }
