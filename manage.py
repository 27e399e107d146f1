#!/usr/bin/env python
"""Django's management commands, on the same database as `ledgerlane up`."""

from config.cli.manage import manage

if __name__ == "__main__":
    manage()
