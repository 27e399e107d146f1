"""`ledgerlane web`"""

import click

from config.cli._django import service
from config.servers.gate import wait_at_gate
from config.servers.ports import LOOPBACK, require_free

port_option = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8000,
    envvar="LEDGERLANE_PORT",
    show_default=True,
    help="The port to listen on.",
)


@click.command()
@click.option(
    "--host",
    default=LOOPBACK,
    envvar="LEDGERLANE_HOST",
    show_default=True,
    help="The address to listen on.",
)
@port_option
@click.option(
    "--behind-proxy",
    is_flag=True,
    envvar="LEDGERLANE_BEHIND_PROXY",
    help="Take the visitor's address and scheme from X-Forwarded-For and X-Forwarded-Proto.",
)
@service
def web(host: str, port: int, behind_proxy: bool) -> None:
    """Serve the pages, the API and the live updates."""
    from daphne.endpoints import build_endpoint_description_strings
    from daphne.server import Server
    from django.conf import settings
    from django.urls import get_resolver

    from config.asgi import application
    from config.spooling import check_room_for_bodies

    require_free(host, port)
    get_resolver().check()  # Imports every view, which the first visitor would wait for.
    check_room_for_bodies()
    # This server speaks no TLS. Every visitor would otherwise share the proxy's address and limits.
    behind_proxy = behind_proxy or settings.LEDGERLANE_URL.startswith("https:")
    Server(
        application,
        endpoints=build_endpoint_description_strings(host=host, port=port),
        proxy_forwarded_address_header="X-Forwarded-For" if behind_proxy else None,
        proxy_forwarded_proto_header="X-Forwarded-Proto" if behind_proxy else None,
        # Daphne's own 8 kB would hand a 50 MB upload over in 6,000 pieces.
        request_buffer_size=256 * 1024,
        ready_callable=wait_at_gate,
    ).run()
