"""Ports on the loopback address, which is the only one that `ledgerlane up` listens on."""

import errno
import socket

from config.servers.errors import CannotStart

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    """For a minute the system gives it to no one else, but a server can ask for it by number."""
    with socket.create_server((LOOPBACK, 0)) as listener:
        address = listener.getsockname()
        with socket.create_connection(address):
            listener.accept()[0].close()  # The side that closes first is left in TIME_WAIT.
    return int(address[1])


def require_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened on {host}"
        raise CannotStart(f"Port {port} {cause}. Choose another with --port.") from error
