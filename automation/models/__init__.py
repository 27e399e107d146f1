from automation.models.connections import Connection, Link, Purpose
from automation.models.outbox import ExportBatch, OutboxEntry

__all__ = ["Connection", "ExportBatch", "Link", "OutboxEntry", "Purpose"]
