"""Why a run could not go on, where the ledger is not the cause."""

from automation.ledgers.interface import Unavailable
from tenants.refusals import Refusal


class NoBrowser(Unavailable):
    """Chromium is missing, or would not start."""


class Stopped(Refusal):
    """The run ended between two steps. What the earlier ones did stands."""


class Aborted(Stopped):
    """By a reviewer."""


class Unanswered(Stopped):
    """It waited for a person, and nobody came in time."""
