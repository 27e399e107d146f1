import dramatiq
from dramatiq_crontab import interval

from automation import jobs
from tenants.jobs import Queue

call_for_syncs = dramatiq.actor(queue_name=Queue.LEDGER.value)(jobs.call_for_syncs)
interval(seconds=60)(call_for_syncs)
