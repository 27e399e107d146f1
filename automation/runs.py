"""Keeping the browser's runs: beginning and ending their records, and clearing old ones away."""

import datetime as dt
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django_scopes import scopes_disabled

from automation.models import Connection, Run, Step
from invoices.models import Bill
from tenants import live
from tenants.files.discarding import delete_folder
from tenants.firms.current import firms_with
from tenants.locks import if_free

# Syncs run all day, and one that went well teaches nothing after the next few.
ROUTINE_RUNS_KEPT = 20
LOST = "The worker stopped in the middle of this run."


@contextmanager
def recorded(connection: Connection, *, purpose: str, bill: Bill | None) -> Iterator[Run]:
    """The run counts as alive for as long as this block lasts."""
    with ExitStack() as stack:
        with transaction.atomic():
            run = Run.objects.create(
                business=connection.business, connection=connection, bill=bill, purpose=purpose
            )
            stack.enter_context(if_free(f"run {run.pk}"))
        yield run


def keep_screenshot(row: Run | Step, picture: bytes) -> None:
    if picture:
        run, name = (row.run, str(row.number)) if isinstance(row, Step) else (row, "end")
        row.store(screenshot=default_storage.save(f"{run.folder}/{name}.jpg", ContentFile(picture)))


@transaction.atomic
def end(run: Run, state: Run.State, error: str = "") -> None:
    run.steps.filter(outcome=Step.Outcome.BEGUN).update(outcome=Step.Outcome.FAILED, error=error)
    run.store(state=state, error=error, question="", ended_at=timezone.now())
    live.announce("runs", run.business_id)


def end_lost_runs() -> None:
    with scopes_disabled():
        running = Run.objects.filter(state=Run.State.RUNNING)
        for _firm in firms_with(running):
            for pk in list(running.values_list("pk", flat=True)):
                with if_free(f"run {pk}") as is_abandoned:
                    if is_abandoned and (run := running.filter(pk=pk).first()):
                        end(run, Run.State.FAILED, LOST)


def clear_old_runs() -> None:
    oldest = timezone.now() - dt.timedelta(settings.BROWSER_RUN_DAYS)
    rank = Window(RowNumber(), partition_by=[F("business"), F("state")], order_by="-pk")
    with scopes_disabled():
        for _firm in firms_with(Run.objects.all()):
            errands = Run.objects.filter(bill=None).exclude(ended_at=None).annotate(rank=rank)
            surplus = errands.filter(rank__gt=ROUTINE_RUNS_KEPT)
            for run in {*surplus, *Run.objects.filter(ended_at__lt=oldest)}:
                with transaction.atomic():
                    delete_folder.enqueue(None, run.folder)
                    run.delete()
