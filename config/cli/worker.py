"""`ledgerlane worker`"""

import signal
from contextlib import suppress

import click
import dramatiq
from django.db import connection

from config.cli._django import service
from config.servers.gate import wait_at_gate

# In milliseconds: how often an idle worker looks at the clock, and how long running jobs are
# given to finish when it stops. One that takes longer is started again later.
TICK = 250
GRACE = 10_000


@click.command()
@click.argument("queues", metavar="[QUEUE]...", nargs=-1)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    # Each file being read takes up to 400 MB, so two keep a worker under 1 GB.
    default=2,
    envvar="LEDGERLANE_JOBS",
    show_default=True,
    help="How many jobs to run at once from each queue.",
)
@service
def worker(queues: tuple[str, ...], jobs: int) -> None:
    """Run the jobs of these queues, or of all: read, decide, ledger and browser."""
    from tenants.jobs import Queue

    known = [queue.value for queue in Queue]
    if unknown := [queue for queue in queues if queue not in known]:
        raise click.UsageError(f"There is no queue {unknown[0]}. Choose from {', '.join(known)}.")
    broker = dramatiq.get_broker()
    broker.emit_after("process_boot")
    chosen = set(queues or known)
    pool = connection.pool  # type: ignore[attr-defined]
    pool.resize(pool.min_size, max(pool.max_size, jobs * len(chosen)))  # A job holds a connection.
    threads = dramatiq.Worker(
        broker, queues=chosen, worker_timeout=TICK, worker_threads=jobs * len(chosen)
    )
    # No queue can take another's threads, and no job waits here while another worker is idle.
    threads.queue_prefetch = jobs
    with suppress(KeyboardInterrupt):
        wait_at_gate()
        threads.start()
        while True:
            signal.pause()
    threads.stop(timeout=GRACE)
