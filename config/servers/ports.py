"""Ports on the loopback address, which is the only one that `ledgerlane up` listens on."""

import errno
import socket

from config.servers.errors import CannotStart

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def require_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened on {host}"
        raise CannotStart(f"Port {port} {cause}. Choose another with --port.") from error
