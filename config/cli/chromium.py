"""`ledgerlane chromium`"""

import subprocess
import sys

import click


@click.command()
def chromium() -> None:
    """Download a Chromium for the browser agent, on a machine that has none."""
    install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    if subprocess.run(install, check=False).returncode:
        raise click.ClickException(
            "Chromium could not be downloaded. Install it with the system's package manager."
        )
