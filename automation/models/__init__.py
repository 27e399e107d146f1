from automation.models.connections import Connection, Grant, Link, Purpose
from automation.models.outbox import ExportBatch, Obstacle, OutboxEntry, Remedy
from automation.models.runs import Run, SavedSignIn, Step

__all__ = [
    "Connection",
    "ExportBatch",
    "Grant",
    "Link",
    "Obstacle",
    "OutboxEntry",
    "Purpose",
    "Remedy",
    "Run",
    "SavedSignIn",
    "Step",
]
