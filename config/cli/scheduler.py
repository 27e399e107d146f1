"""`ledgerlane scheduler`"""

from io import StringIO

import click
from django.core.management import call_command
from django.utils import timezone

from config.cli._django import service
from config.servers.gate import wait_at_gate


@click.command()
@service
def scheduler() -> None:
    """Put the recurring jobs on their queues when they are due."""
    import dramatiq_crontab
    from apscheduler.triggers.interval import IntervalTrigger

    for job in dramatiq_crontab.scheduler.get_jobs():
        if isinstance(job.trigger, IntervalTrigger):
            # The sweepers run at once, to pick up what was under way when everything stopped.
            job.modify(next_run_time=timezone.now(), misfire_grace_time=None)
    wait_at_gate()
    complaint = StringIO()
    call_command(
        "crontab", no_task_loading=True, no_heartbeat=True, stdout=StringIO(), stderr=complaint
    )
    if complaint.getvalue():
        # It lost its lock or never got it. A failing exit has it started again.
        raise click.ClickException(complaint.getvalue().strip())
