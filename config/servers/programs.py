"""Installs the servers' programs from conda-forge, once for each user."""

import asyncio
import os
from pathlib import Path
from typing import NamedTuple

import click
import platformdirs

from config.servers.errors import CannotStart
from config.servers.locks import locked

# A data folder can be opened only by the major version that made it.
POSTGRES_VERSION = 18


class Bundle(NamedTuple):
    folder: str
    title: str
    packages: tuple[str, ...]


SERVERS = Bundle(
    f"servers-{POSTGRES_VERSION}",
    "PostgreSQL and Redis",
    (f"postgresql {POSTGRES_VERSION}.*", "pgvector >=0.8", "redis-server >=7"),
)


def postgres_tools(version: int) -> Bundle:
    """What another version's pg_dump writes, a server may not be able to restore."""
    own = Bundle(f"postgres-{version}", f"PostgreSQL {version}", (f"postgresql {version}.*",))
    return SERVERS if version == POSTGRES_VERSION else own


def program(name: str, bundle: Bundle = SERVERS) -> str:
    """The path of `postgres`, `initdb`, `pg_dump`, `redis-server` or one of their fellows."""
    # Root runs PostgreSQL as another user, who cannot enter root's own cache.
    cache = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    prefix = cache("ledgerlane") / bundle.folder
    if not (prefix / ".installed").exists():
        umask = os.umask(0o022)
        try:
            _install(bundle, prefix)
        finally:
            os.umask(umask)
    return str(prefix / "bin" / name)


def _install(bundle: Bundle, prefix: Path) -> None:
    prefix.mkdir(parents=True, exist_ok=True)
    click.echo(f"Installing {bundle.title} from conda-forge (first run only)", err=True)
    with locked(prefix / ".lock"):
        if (prefix / ".installed").exists():
            return
        try:
            asyncio.run(_download(bundle, prefix))
        except Exception as error:  # Rattler's errors share no base class.
            instead = ", or set DATABASE_URL and REDIS_URL to servers of your own"
            raise CannotStart(
                f"{bundle.title} could not be installed: {error}\n"
                f"Check the network{instead if bundle == SERVERS else ''}."
            ) from error
        (prefix / ".installed").touch()


async def _download(bundle: Bundle, prefix: Path) -> None:
    import rattler  # Slow to import, and needed once.

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        bundle.packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, execute_link_scripts=False)
