"""The only way out of a browser context: a SOCKS proxy that knows the connection's hosts.

Playwright's own request routing misses redirects and service workers. Every kind of request goes
through a proxy, and the proxy also looks the name up, so the answer cannot change after the check.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from tenants.addresses import allowed_address
from tenants.refusals import Refusal

PORTS = {"http": 80, "https": 443}
# From RFC 1928. Chromium always sends the host as a name, even when it is an address.
NO_PASSWORD, CONNECT_BY_NAME = b"\5\0", b"\5\1\0\3"
GRANTED, DENIED = (b"\5" + code + b"\0\1" + bytes(6) for code in (b"\0", b"\2"))
CONNECT_SECONDS = 20
MOST_REFUSALS = 50


class Site(NamedTuple):
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> Self:
        parts = urlsplit(url)
        if parts.scheme not in PORTS or not parts.hostname:
            raise Refusal("The browser opens only addresses that start with https:// or http://.")
        return cls(parts.hostname.encode("idna").decode(), parts.port or PORTS[parts.scheme])

    def __str__(self) -> str:
        return self.host if self.port in PORTS.values() else f"{self.host}:{self.port}"


class Gate:
    def __init__(self, sites: Iterable[Site]) -> None:
        self.sites = frozenset(sites)
        # Why each site was turned away, the latest last.
        self.refusals: dict[Site, str] = {}
        self._streams: set[asyncio.StreamWriter] = set()

    async def open(self) -> str:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def shut(self) -> None:
        """At once, so that not even a page's parting request gets out."""
        self._server.close()
        for stream in self._streams:
            stream.transport.abort()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        streams = [writer]
        self._streams.add(writer)
        try:
            with suppress(OSError, EOFError, UnicodeError):
                site = await _greeting(reader, writer)
                try:
                    answers, requests = await self._connect(site)
                except Refusal as refusal:
                    self._note(site, str(refusal))
                    writer.write(DENIED)
                    return
                streams.append(requests)
                writer.write(GRANTED)
                await asyncio.gather(_relay(reader, requests), _relay(answers, writer))
        finally:
            self._streams.discard(writer)
            for stream in streams:
                stream.close()

    async def _connect(self, site: Site) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if not self._server.is_serving() or site not in self.sites:
            raise Refusal(f"{site} is not among the addresses that this connection may reach.")
        address = await asyncio.to_thread(allowed_address, site.host)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                return await asyncio.open_connection(address, site.port)
        except OSError as error:
            raise Refusal(f"{site} did not answer.") from error

    def _note(self, site: Site, why: str) -> None:
        self.refusals.pop(site, None)
        self.refusals = dict([*self.refusals.items(), (site, why)][-MOST_REFUSALS:])


async def _greeting(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Site:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(NO_PASSWORD)
    if await reader.readexactly(4) != CONNECT_BY_NAME:
        raise EOFError
    (length,) = await reader.readexactly(1)
    host = (await reader.readexactly(length)).decode("ascii")
    return Site(host.lower(), int.from_bytes(await reader.readexactly(2)))


async def _relay(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(256 * 1024):
            sink.write(data)
            await sink.drain()
    sink.close()
