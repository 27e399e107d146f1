"""How starting up fails."""

import click


class CannotStart(click.ClickException):
    """A reason that the person at the terminal can act on, so it is shown with no traceback."""
