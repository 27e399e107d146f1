"""A business's backtest: the replay that it also learns from, then the stricter one."""

from itertools import count
from typing import Any

from django.db import transaction
from django.utils import timezone

from autopilot.backtest.summary import summarise
from autopilot.coding import books
from autopilot.models import Backtest
from autopilot.models.backtests import SUMMARY_JSON
from invoices.bills import check_again
from invoices.models import Bill
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Business, Member


@transaction.atomic
def begin(business: Business, *, by: Member | None) -> bool:
    """False if one is running already. Otherwise the caller asks for the job."""
    take_turn(business)
    if Backtest.objects.filter(business=business, state=Backtest.State.RUNNING).exists():
        return False
    fresh = {"state": Backtest.State.RUNNING, "percent": 0, "started_at": timezone.now()}
    Backtest.objects.update_or_create(business=business, defaults=fresh)
    if by:
        audit.record("started a backtest of", business, by=by)
    live.announce("autopilot", business.pk)
    return True


def run(business: Business) -> None:
    from autopilot.coding import learning
    from invoices.embeddings import NoEmbeddings

    bills = list(books.booked(books.confirmed(business)))
    if not bills:
        return finish(
            business, state=Backtest.State.FAILED, reason="No coded bill is in the books."
        )
    done, step = count(1), max(200, len(bills) // 25)

    def advance() -> None:
        if (played := next(done)) % step == 0:
            Backtest.objects.filter(business=business).update(percent=50 * played // len(bills))
            live.announce("autopilot", business.pk)

    replay, strictly = learning.replay_of(business, strict=True), []
    try:
        answers = learning.study(business, bills, advance)
        _code_waiting_bills_again(business)
        for answer in replay.play(bills):
            strictly.append(answer)
            advance()
    except NoEmbeddings as error:
        return finish(business, state=Backtest.State.FAILED, reason=str(error))
    start = bills[len(bills) // 2].entry.date
    return finish(
        business,
        state=Backtest.State.DONE,
        error_budget=replay.settings.error_budget,
        stored_summary=SUMMARY_JSON.dump_python(summarise(answers, start=start), mode="json"),
        stored_strict=SUMMARY_JSON.dump_python(
            summarise(strictly, start=start, strict=True), mode="json"
        ),
    )


def finish(business: Business, **outcome: Any) -> None:
    Backtest.objects.filter(business=business).update(**outcome)
    live.announce("autopilot", business.pk)


@transaction.atomic
def _code_waiting_bills_again(business: Business) -> None:
    """Those that came before the history did, and that nobody has worked on."""
    take_turn(business)
    untouched = Bill.objects.filter(business=business, state=Bill.State.NEEDS_REVIEW)
    check_again(untouched.exclude(revisions__author__isnull=False).exclude(verdicts__isnull=False))
