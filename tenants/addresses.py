"""Keeps the addresses that a firm enters from reaching the server's own network."""

import socket
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx2
from django.conf import settings

from tenants.refusals import Refusal

# IPv6 ranges that a gateway may translate to any IPv4 address, private ones included.
TRANSLATED = [ip_network(each) for each in ("64:ff9b::/96", "64:ff9b:1::/48", "2002::/16", "::/96")]


class AddressRefused(Refusal):
    pass


class UnknownHost(Refusal):
    pass


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    address = getattr(address, "ipv4_mapped", None) or address
    if any(address in ip_network(each) for each in settings.ALLOWED_NETWORKS):
        return True
    translated = any(address in network for network in TRANSLATED)
    return address.is_global and not address.is_multicast and not translated


def allowed_address(host: str) -> str:
    """Connect to what this returns, not to the name, which may resolve differently next time."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UnknownHost(f"{host} could not be found. Check its spelling.") from error
    addresses = sorted({ip_address(each[4][0]) for each in found}, key=lambda each: each.version)
    if allowed := [each for each in addresses if is_allowed(each)]:
        return str(allowed[0])
    raise AddressRefused(
        f"{host} is on a private network ({addresses[0]}), which a firm cannot reach. Whoever runs "
        "Ledgerlane can allow it by adding that address to LEDGERLANE_ALLOWED_NETWORKS."
    )


def check_url(url: str) -> None:
    try:
        parsed = httpx2.URL(url)
    except httpx2.InvalidURL:
        parsed = httpx2.URL()
    if parsed.scheme not in {"http", "https"} or not parsed.host:
        raise AddressRefused("Give an address that starts with https:// or http://.")
    allowed_address(parsed.host)


class GuardedTransport(httpx2.HTTPTransport):
    """Every request passes through here, so a redirect is checked as the first address was."""

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=allowed_address(request.url.host)),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return super().handle_request(pinned)


# Loading the certificates takes longer than most requests.
_tls = cache(httpx2.create_ssl_context)


def guarded_client(**options: Any) -> httpx2.Client:
    """The HTTP client for any address that a firm chose."""
    return httpx2.Client(transport=GuardedTransport(verify=_tls()), **options)
