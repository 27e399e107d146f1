import datetime as dt

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from automation.health import health
from autopilot.overview.charts import Chart, columns
from autopilot.overview.figures import Figures, Tally, figures
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business

DAY, HOUR = dt.timedelta(days=1), dt.timedelta(hours=1)


@requires(Ability.SEE_BOOKS)
def dashboard(request: MemberRequest, business: Business | None = None) -> HttpResponse:
    businesses = [business] if business else list(request.member.businesses)
    found, ledgers = figures(timezone.now()), health(businesses)
    context = {
        "business": business,
        "whole": found.whole,
        "charts": _charts(found),
        "clients": [(x, found.businesses.get(x.pk, Tally()), ledgers[x.pk]) for x in businesses],
    }
    return render(request, "autopilot/dashboard.html", context)


def _charts(found: Figures) -> dict[str, Chart]:
    weeks = found.weeks.items()
    waits = {
        day: {"mean wait": (week.time_to_decision or dt.timedelta()) / HOUR} for day, week in weeks
    }
    return {
        "lanes": columns(
            {day: week.shares for day, week in weeks}, written="{:.0%}".format, least=1
        ),
        "waits": columns(waits, written="{:.0f} h".format),
        "ages": columns(
            {day: {"oldest": week.oldest / DAY} for day, week in weeks}, written="{:.0f} d".format
        ),
    }
