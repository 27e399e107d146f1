"""Collects a firm's email from its IMAP mailbox, which is only ever read."""

import imaplib
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils import timezone

from invoices.intake.email import deliver
from invoices.models import Mailbox
from invoices.reading import limits
from tenants.addresses import allowed_address
from tenants.outages import outage_behind
from tenants.refusals import Refusal

SECONDS = 30
# The rest wait for the next round, so that one firm's backlog does not hold a worker.
MOST_AT_ONCE = 200


class _Server(imaplib.IMAP4):
    """Connects to the address that was checked, and holds the certificate to the server's name."""

    def __init__(self, mailbox: Mailbox) -> None:
        self.trust = ssl.create_default_context()
        self.is_tls = mailbox.security == Mailbox.Security.TLS
        super().__init__(mailbox.host, mailbox.port, timeout=SECONDS)

    def _create_socket(self, timeout: float) -> socket.socket:
        plain = socket.create_connection((allowed_address(self.host), self.port), timeout)
        return self.trust.wrap_socket(plain, server_hostname=self.host) if self.is_tls else plain


def start_from_now(mailbox: Mailbox) -> None:
    """Tries the settings, and passes over the mail that is already there."""
    with _inbox(mailbox) as server:
        mailbox.uid_validity, mailbox.last_uid = (
            _validity(server),
            max(_uids(server, "*"), default=0),
        )


def collect() -> None:
    """Whatever goes wrong with the server is shown to the owner, and tried again next time."""
    if mailbox := Mailbox.objects.filter(way=Mailbox.Way.IMAP).first():
        # Should the owner choose another mailbox meanwhile, this one's progress is not its.
        row = Mailbox.objects.filter(host=mailbox.host, username=mailbox.username)
        try:
            with _inbox(mailbox) as server:
                validity = _validity(server)
                # A renumbered folder is read again, and what was delivered before is recognised.
                last = mailbox.last_uid if validity == mailbox.uid_validity else 0
                for uid in [each for each in _uids(server, f"{last + 1}:*") if each > last][
                    :MOST_AT_ONCE
                ]:
                    _fetch(server, uid)
                    row.update(uid_validity=validity, last_uid=uid)
        except Refusal as refusal:
            row.update(problem=str(refusal))
        else:
            row.update(problem="", checked_at=timezone.now())


@contextmanager
def _inbox(mailbox: Mailbox) -> Iterator[imaplib.IMAP4]:
    try:
        with _Server(mailbox) as server:
            if mailbox.security == Mailbox.Security.STARTTLS:
                server.starttls(server.trust)
            _sign_in(server, mailbox)
            _checked(server.select("INBOX", readonly=True))
            yield server
    except ssl.SSLCertVerificationError as error:
        raise Refusal(f"The certificate of {mailbox.host} is not trusted.") from error
    except (imaplib.IMAP4.error, OSError) as error:
        if outage := outage_behind(error):
            raise Refusal(f"{outage.value} The mail waits in the mailbox.") from error
        raise Refusal(
            f"Mail could not be collected from {mailbox.host}. Check the server, port and security."
        ) from error


def _sign_in(server: imaplib.IMAP4, mailbox: Mailbox) -> None:
    try:
        if "AUTH=PLAIN" in server.capabilities:  # Unlike LOGIN, it takes any letters.
            server.authenticate(
                "PLAIN", lambda _: f"\0{mailbox.username}\0{mailbox.password}".encode()
            )
        else:
            server.login(mailbox.username, mailbox.password)
    except server.abort:
        raise
    except (server.error, ValueError) as error:
        raise Refusal(f"{mailbox.host} refused the username or password.") from error


def _validity(server: imaplib.IMAP4) -> int:
    return int(server.response("UIDVALIDITY")[1][0] or 0)


def _uids(server: imaplib.IMAP4, which: str) -> list[int]:
    found = _checked(server.uid("SEARCH", "UID", which))
    return sorted(map(int, (found[0] or b"").split()))


def _fetch(server: imaplib.IMAP4, uid: int) -> None:
    sizes = _checked(server.uid("FETCH", str(uid), "(RFC822.SIZE)"))
    if not (size := re.search(r"RFC822\.SIZE (\d+)", str(sizes))):
        return  # It was deleted since the search.
    is_too_large = int(size[1]) > limits.FILE_BYTES
    what = "(BODY.PEEK[HEADER])" if is_too_large else "(BODY.PEEK[])"
    for item in _checked(server.uid("FETCH", str(uid), what)):
        if isinstance(item, tuple):
            deliver(item[1], size=int(size[1]) if is_too_large else None)


def _checked(response: tuple[str, list[Any]]) -> list[Any]:
    status, data = response
    if status != "OK":
        raise imaplib.IMAP4.error(data)
    return data
