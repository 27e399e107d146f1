import dramatiq
from django.utils import timezone
from dramatiq_crontab import cron

from tenants.firms.current import each_firm
from tenants.jobs import Queue


@dramatiq.actor(queue_name=Queue.BROWSER.value)
def send_digests() -> None:
    from autopilot.overview import digests

    for _firm in each_firm():
        digests.send_digests(timezone.localdate())


# Each hour of the morning, so that one that was missed still goes.
cron("0 7-12 * * *")(send_digests)
