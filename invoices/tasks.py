"""Collecting each firm's email on a schedule."""

import dramatiq
from django.core.cache import cache
from django_tenants.utils import schema_context
from dramatiq_crontab import interval

from invoices.intake import imap
from invoices.models import Mailbox
from tenants.firms.current import firms_with
from tenants.jobs import Queue

SECONDS = 10 * 60
COLLECTING = "collecting-email"


@dramatiq.actor(queue_name=Queue.LEDGER.value, time_limit=SECONDS * 1000)
def collect_email(schema: str) -> None:
    with schema_context(schema):
        try:
            imap.collect()
        finally:
            cache.delete(COLLECTING)


@dramatiq.actor(queue_name=Queue.DECIDE.value)
def call_for_email() -> None:
    """A firm whose server is slow has one call waiting at most."""
    for schema in firms_with(Mailbox.objects.filter(way=Mailbox.Way.IMAP)):
        if cache.add(COLLECTING, True, timeout=SECONDS):
            collect_email.send(schema)


interval(seconds=60)(call_for_email)
