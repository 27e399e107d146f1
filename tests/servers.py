"""A pytest plugin that provides real servers, a running Ledgerlane and Chromium."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from config.home import Home
from config.servers.embedded import supervising
from config.servers.postgres import Postgres
from config.servers.redis import Redis
from tests.installation import Installation

BLOCKED = "Content Security Policy"


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: runs in Chromium")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")


@dataclass(frozen=True)
class Servers:
    database_url: str
    redis_url: str


@pytest.fixture(scope="session")
def servers():
    """A PostgreSQL and a Redis for this run alone."""
    with TemporaryDirectory(prefix="ledgerlane-") as folder:
        home = Home(Path(folder))
        postgres, redis = Postgres(home, durable=False), Redis(home)
        with supervising(home, when_taken=pytest.fail) as supervisor:
            supervisor.start(postgres.service(), redis.service())
            yield Servers(postgres.url, redis.url)


@pytest.fixture(scope="session")
def live():
    """A running `ledgerlane up`. Tests share it, so each makes a business of its own."""
    with (
        TemporaryDirectory(prefix="ledgerlane-") as folder,
        Installation(Path(folder)) as installation,
    ):
        installation.start()
        yield installation


@pytest.fixture(scope="module")
def chromium():
    """Not kept for the session, because Django's ORM refuses to run while Playwright does."""
    from tests.browsing import launched

    with launched() as browser:
        yield browser


@pytest.fixture
def page(chromium, live):
    """A signed-out tab, with paths relative to `live`.

    An error in a script fails the test, and so does anything that the content policy blocks.
    """
    errors = []
    with chromium.new_context(
        base_url=live.url, viewport={"width": 1440, "height": 900}
    ) as context:
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("console", lambda x: BLOCKED in x.text and errors.append(x.text))
        yield context.new_page()
    assert errors == []
