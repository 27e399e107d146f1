import dramatiq
from dramatiq_crontab import cron, interval

from automation import jobs, runs
from tenants.jobs import Queue

call_for_syncs = dramatiq.actor(queue_name=Queue.LEDGER.value)(jobs.call_for_syncs)
interval(seconds=60)(call_for_syncs)

end_lost_runs = dramatiq.actor(queue_name=Queue.LEDGER.value)(runs.end_lost_runs)
interval(seconds=15)(end_lost_runs)

clear_old_runs = dramatiq.actor(queue_name=Queue.LEDGER.value)(runs.clear_old_runs)
interval(seconds=60 * 10)(clear_old_runs)

forget_unused_grants = dramatiq.actor(queue_name=Queue.LEDGER.value)(jobs.forget_unused_grants)
cron("20 * * * *")(forget_unused_grants)
