"""The Dramatiq actors. A message names only a firm; what to do is in that firm's own schema."""

import dramatiq
from django_tenants.utils import schema_context
from dramatiq_crontab import interval

from tenants.files import discarding  # noqa: F401
from tenants.jobs import Queue, running
from tenants.jobs.declaring import LONGEST_RUN

TIME_LIMIT_MS = LONGEST_RUN.total_seconds() * 1000


def _declare_worker(queue: Queue) -> None:
    @dramatiq.actor(actor_name=f"work_{queue}", queue_name=queue.value, time_limit=TIME_LIMIT_MS)
    def work(schema: str) -> None:
        with schema_context(schema):
            running.run_next(queue)


for queue in Queue:
    _declare_worker(queue)

sweep = dramatiq.actor(queue_name=Queue.DECIDE.value)(running.sweep)
interval(seconds=10)(sweep)
