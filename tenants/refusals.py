"""Why a verb would not act. The message is shown to the user as it stands."""


class Refusal(Exception):
    """The request is understood, but something has to be put right first."""

    status = 422


class Conflict(Refusal):
    """Things have moved on since the user last looked."""

    status = 409
