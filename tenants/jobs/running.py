"""Running pending jobs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.core.cache import cache
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from django_scopes import scope

from tenants.firms.current import current_schema, each_firm
from tenants.jobs.declaring import JOBS, Later, Queue, call_worker
from tenants.models import PendingJob

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 4
LONGEST_WAIT = timedelta(minutes=10)
# More jobs than all workers together could be holding for one firm.
LOOK_AHEAD = 200


def due_jobs() -> QuerySet[PendingJob]:
    return PendingJob.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")


def run_next(queue: Queue) -> None:
    """Runs this firm's oldest due job that no other worker holds."""
    cache.delete(queue.bell)
    waiting = list(due_jobs().filter(queue=queue).values_list("pk", flat=True)[:LOOK_AHEAD])
    for pk in waiting:
        with _hold(pk) as pending:
            if pending:
                if pk != waiting[-1]:
                    call_worker(queue)
                return run(pending)
    return None


def run(pending: PendingJob) -> None:
    declared = JOBS[pending.name]
    args, kwargs = pending.arguments
    row = PendingJob.objects.filter(pk=pending.pk)
    # Counted beforehand, so that a job which kills its worker also runs out of attempts.
    row.update(attempts=pending.attempts + 1)
    spent = pending.attempts >= MOST_ATTEMPTS
    function = declared.give_up if spent and declared.give_up else declared.run
    try:
        with scope(business=pending.business):
            function(*args, **kwargs)
    except Later as later:
        row.update(attempts=pending.attempts, due_at=timezone.now() + later.delay)
        call_worker(declared.queue, later.delay)
    except Exception as error:
        logger.exception("%s failed for %s", pending, current_schema())
        wait = min(timedelta(seconds=2 ** min(pending.attempts, 10)), LONGEST_WAIT)
        row.update(last_error=repr(error), due_at=timezone.now() + wait)
        call_worker(declared.queue, wait)
    else:
        row.delete()


def sweep() -> None:
    """Calls workers to whatever a lost message or a dead worker left waiting."""
    for _firm in each_firm():
        for queue in due_jobs().order_by().values_list("queue", flat=True).distinct():
            call_worker(Queue(queue))


@contextmanager
def _hold(pk: int) -> Iterator[PendingJob | None]:
    """PostgreSQL lets go of an advisory lock when its holder dies, so no lease has to run out."""
    key = [f"{current_schema()} job {pk}"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", key)
        if not cursor.fetchone()[0]:
            yield None
            return
        try:
            yield due_jobs().select_related("business").filter(pk=pk).first()
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", key)
