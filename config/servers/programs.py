"""Installs the servers' programs from conda-forge, once for each user."""

import asyncio
import os
from pathlib import Path

import click
import platformdirs

from config.servers.errors import CannotStart
from config.servers.locks import locked

# A data folder can be opened only by the major version that made it.
POSTGRES_VERSION = 18
PACKAGES = [f"postgresql {POSTGRES_VERSION}.*", "pgvector >=0.8", "redis-server >=7"]


def program(name: str) -> str:
    """The path of `postgres`, `initdb`, `pg_dump`, `redis-server` or one of their fellows."""
    # Root runs PostgreSQL as another user, who cannot enter root's own cache.
    cache = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    prefix = cache("ledgerlane") / f"servers-{POSTGRES_VERSION}"
    if not (prefix / ".installed").exists():
        umask = os.umask(0o022)
        try:
            _install(prefix)
        finally:
            os.umask(umask)
    return str(prefix / "bin" / name)


def _install(prefix: Path) -> None:
    prefix.mkdir(parents=True, exist_ok=True)
    click.echo("Installing PostgreSQL and Redis from conda-forge (first run only)", err=True)
    with locked(prefix / ".lock"):
        if (prefix / ".installed").exists():
            return
        try:
            asyncio.run(_download(prefix))
        except Exception as error:  # Rattler's errors share no base class.
            raise CannotStart(
                f"PostgreSQL and Redis could not be installed: {error}\n"
                "Check the network, or set DATABASE_URL and REDIS_URL to servers of your own."
            ) from error
        (prefix / ".installed").touch()


async def _download(prefix: Path) -> None:
    import rattler  # Slow to import, and needed once.

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, execute_link_scripts=False)
