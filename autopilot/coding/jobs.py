from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Lock

from django.db import transaction
from django_scopes import get_scope

from autopilot.backtest import runs
from autopilot.coding import books, trials
from autopilot.models import Backtest
from invoices import topics
from invoices.tables.history import HISTORY
from tenants.jobs import Later, Queue, job
from tenants.models import Business

_studying = Lock()


@topics.bill_published.subscribe
@topics.bill_corrected.subscribe
@topics.bill_rejected.subscribe
@job(Queue.DECIDE)
def learn_from_bill(bill_id: int) -> None:
    from autopilot.coding import learning

    trials.judge(bill_id)
    business = _business()
    with _waiting_for_embeddings(), transaction.atomic():
        learning.remember(business, [bill_id])
        if learning.claim_study(business):
            study_history.enqueue(business)


@topics.table_imported.subscribe
@job(Queue.DECIDE)
def learn_from_import(kind: str) -> None:
    from autopilot.coding import learning

    if kind != HISTORY.name:
        return
    business = _business()
    with _one_at_a_time(), _waiting_for_embeddings():
        learning.catch_up(business)
    with transaction.atomic():
        if learning.claim_study(business):
            (run_backtest if runs.begin(business, by=None) else study_history).enqueue(business)


@job(Queue.DECIDE)
def study_history() -> None:
    from autopilot.coding import learning

    business = _business()
    with _one_at_a_time(), _waiting_for_embeddings():
        learning.study(business, list(books.booked(books.confirmed(business))))


@job(Queue.DECIDE)
def run_backtest() -> None:
    with _one_at_a_time():
        runs.run(_business())


@run_backtest.on_give_up
def give_up_backtest() -> None:
    runs.finish(_business(), state=Backtest.State.FAILED, reason="It stopped before it was done.")


def _business() -> Business:
    business: Business = get_scope()["business"]
    return business


@contextmanager
def _waiting_for_embeddings() -> Iterator[None]:
    from invoices.embeddings import RETRY_SECONDS, NoEmbeddings

    try:
        yield
    except NoEmbeddings as error:
        raise Later(timedelta(seconds=RETRY_SECONDS)) from error


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """A long history takes minutes, and must leave the worker a thread to decide bills with."""
    if not _studying.acquire(blocking=False):
        raise Later(timedelta(seconds=5))
    try:
        yield
    finally:
        _studying.release()
