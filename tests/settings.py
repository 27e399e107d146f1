"""Settings for tests that run in this process. `conftest.py` fills in the servers' addresses."""

import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

_home = TemporaryDirectory(prefix="ledgerlane-")
with patch.dict(os.environ, LEDGERLANE_HOME=_home.name):
    from config.settings import *  # noqa: F403

# These tests run jobs with `run_jobs`. Those that use the `live` fixture have real workers.
DRAMATIQ_BROKER |= {"BROKER": "dramatiq.brokers.stub.StubBroker", "OPTIONS": {}}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A test that sets up no stand-in must not reach a vendor.
for _app in LEDGER_APPS.values():  # noqa: F405
    _app.update(token_url="", revoke_url="", api_url="")
