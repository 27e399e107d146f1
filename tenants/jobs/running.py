"""Running pending jobs."""

import logging
import time
from datetime import timedelta

from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_scopes import scope
from django_tenants.utils import schema_context
from structlog.contextvars import bound_contextvars

from tenants import tallies
from tenants.firms.current import across_firms
from tenants.jobs.declaring import JOBS, Later, Queue, call_worker
from tenants.locks import if_free
from tenants.models import PendingJob
from tenants.outages import outage_behind
from tenants.redaction import redacted

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 4
LONGEST_WAIT = timedelta(minutes=10)
AFTER_OUTAGE = timedelta(seconds=15)
# More jobs than all workers together could be holding for one firm.
LOOK_AHEAD = 200


def due_jobs() -> QuerySet[PendingJob]:
    return PendingJob.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")


def stuck_jobs() -> QuerySet[PendingJob]:
    """An outage uses up no attempts, so one that concerns a single job shows only in its age."""
    is_old = Q(created_at__lt=timezone.now() - timedelta(hours=1))
    return PendingJob.objects.exclude(last_error="").filter(is_old | Q(attempts__gt=MOST_ATTEMPTS))


def run_next(queue: Queue) -> None:
    """Runs this firm's oldest due job that no other worker holds."""
    cache.delete(queue.bell)
    waiting = list(due_jobs().filter(queue=queue).values_list("pk", flat=True)[:LOOK_AHEAD])
    for pk in waiting:
        with if_free(f"job {pk}") as is_mine:
            if is_mine and (pending := due_jobs().select_related("business").filter(pk=pk).first()):
                if pk != waiting[-1]:
                    call_worker(queue)
                return run(pending)
    return None


def run(pending: PendingJob) -> None:
    with bound_contextvars(job=pending.name, job_id=pending.pk):
        started = time.monotonic()
        outcome = _attempt(pending)
        seconds = time.monotonic() - started
        tallies.add("jobs", pending.queue, pending.name, outcome, seconds=seconds)
        logger.info("Ran a job", extra={"outcome": outcome, "seconds": round(seconds, 3)})


def sweep() -> None:
    """Calls workers to whatever a lost message or a dead worker left waiting."""
    for schema, queue in across_firms(due_jobs().order_by().values_list("queue").distinct()):
        with schema_context(schema):
            call_worker(Queue(queue))


def _attempt(pending: PendingJob) -> str:
    args, kwargs = pending.arguments
    row = PendingJob.objects.filter(pk=pending.pk)
    # Counted beforehand, so that a job which kills its worker also runs out of attempts.
    row.update(attempts=pending.attempts + 1)
    try:
        # During an upgrade, a job may be newer than the worker that meets it.
        declared = JOBS[pending.name]
        spent = pending.attempts >= MOST_ATTEMPTS
        function = declared.give_up if spent and declared.give_up else declared.run
        with scope(business=pending.business or []):
            function(*args, **kwargs)
    except Later as later:
        outcome, wait = "postponed", later.delay
        row.update(attempts=pending.attempts, last_error="")
    except Exception as error:
        logger.exception("%s failed", pending)
        outcome = "failed"
        wait = min(timedelta(seconds=2 ** min(pending.attempts, 10)), LONGEST_WAIT)
        row.update(last_error=redacted(repr(error)))
        # However long the disk stays full, that is no reason to give up on a document.
        if outage_behind(error):
            wait = AFTER_OUTAGE
            row.update(attempts=pending.attempts)
    else:
        row.delete()
        return "done"
    row.update(due_at=timezone.now() + wait)
    call_worker(Queue(pending.queue), wait)
    return outcome
