"""Declaring jobs, and asking for them."""

from collections.abc import Callable
from datetime import timedelta
from enum import StrEnum
from typing import Generic, ParamSpec

import dramatiq
from django.core.cache import cache
from django.db import transaction
from django.db.models import Subquery
from django.utils import timezone

from tenants.firms.current import current_schema
from tenants.models import Business, PendingJob

P = ParamSpec("P")
NOW = timedelta()
LONGEST_RUN = timedelta(hours=1)
JOBS: dict[str, "Job[...]"] = {}


class Queue(StrEnum):
    READ = "read"
    DECIDE = "decide"
    LEDGER = "ledger"
    BROWSER = "browser"

    @property
    def bell(self) -> str:
        """The cache key that is set while a call to this firm's queue waits for a worker."""
        return f"bell:{self}"


class Later(Exception):
    """Raised by a job to be run again after a while. It does not count as a failure."""

    def __init__(self, delay: timedelta) -> None:
        self.delay = delay


class Job(Generic[P]):
    """A function that runs with its business in scope. Its arguments must fit in JSON."""

    def __init__(self, run: Callable[P, None], queue: Queue) -> None:
        self.run, self.queue = run, queue
        self.name = f"{run.__module__.partition('.')[0]}.{run.__name__}"
        self.give_up: Callable[P, None] | None = None

    def enqueue(self, business: Business | None, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self.enqueue_in(NOW, business, *args, **kwargs)

    def enqueue_in(
        self, delay: timedelta, business: Business | None, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        PendingJob.objects.create(
            business=business,
            queue=self.queue,
            name=self.name,
            arguments=[args, kwargs],
            due_at=timezone.now() + delay,
        )
        # If Redis is away the sweeper calls later, so that is no reason to fail the request.
        transaction.on_commit(lambda: call_worker(self.queue, delay), robust=True)

    def on_give_up(self, handler: Callable[P, None]) -> Callable[P, None]:
        """Names what to do after repeated failures. Without one, the job is retried for ever."""
        self.give_up = handler
        return handler


def job(queue: Queue) -> Callable[[Callable[P, None]], Job[P]]:
    def declare(run: Callable[P, None]) -> Job[P]:
        declared = Job(run, queue)
        JOBS[declared.name] = declared
        return declared

    return declare


class Topic(Generic[P]):
    """Something that a lower app tells the apps above it, without knowing who listens."""

    def __init__(self) -> None:
        self.subscribers: list[Job[P]] = []

    def subscribe(self, subscriber: Job[P]) -> Job[P]:
        self.subscribers.append(subscriber)
        return subscriber

    def post(self, business: Business, /, *args: P.args, **kwargs: P.kwargs) -> None:
        for subscriber in self.subscribers:
            subscriber.enqueue(business, *args, **kwargs)

    def hurry(self, *args: P.args, **kwargs: P.kwargs) -> None:
        """Puts what was posted with these arguments ahead of the firm's other work."""
        first = Subquery(PendingJob.objects.order_by("due_at").values("due_at")[:1])
        PendingJob.objects.filter(
            name__in=[each.name for each in self.subscribers], arguments=[args, kwargs], attempts=0
        ).update(due_at=first - timedelta.resolution)


def call_worker(queue: Queue, delay: timedelta = NOW) -> None:
    """A firm has one call waiting on a queue however much work it has, so firms take turns."""
    actor = dramatiq.get_broker().get_actor(f"work_{queue}")
    if delay:
        actor.send_with_options(args=(current_schema(),), delay=delay)
    elif cache.add(queue.bell, True, timeout=60):
        actor.send(current_schema())
