"""Background work that survives a crash.

A job is a row, written in the transaction that calls for it and deleted once it has run. It may
run more than once, so it must be idempotent. Each app declares its jobs in `jobs.py`.
"""

from tenants.jobs.declaring import Job, Later, Queue, Topic, job

__all__ = ["Job", "Later", "Queue", "Topic", "job"]
