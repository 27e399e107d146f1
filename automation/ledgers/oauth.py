"""OAuth 2: getting a grant, and making requests with it."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlencode

import httpx2
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from automation.ledgers import http
from automation.ledgers.interface import LedgerError, NoAnswer, SignedOut, Unavailable
from automation.ledgers.kinds import KINDS
from automation.models import Connection, Grant

# A token this near its end is not used, since it could run out on the way.
MARGIN = dt.timedelta(minutes=1)


@dataclass(frozen=True, kw_only=True, repr=False)
class App:
    """Ledgerlane as the operator registered it with a vendor."""

    title: str
    client_id: str
    client_secret: str
    scope: str
    authorize_url: str
    token_url: str
    revoke_url: str
    api_url: str

    @classmethod
    def of(cls, kind: str) -> Self:
        return cls(title=KINDS[kind].title, **settings.LEDGER_APPS[kind])

    def consent_url(self, *, back_to: str, state: str) -> str:
        query = {"response_type": "code", "client_id": self.client_id, "scope": self.scope}
        return (
            f"{self.authorize_url}?{urlencode(query | {'redirect_uri': back_to, 'state': state})}"
        )

    def tokens(self, client: httpx2.Client, **form: str) -> dict[str, Any]:
        """Trades a code or a refresh token for the fields of a Grant."""
        auth = self.client_id, self.client_secret
        try:
            response = http.send(client, self.title, "POST", self.token_url, data=form, auth=auth)
            answer = http.decoded(response, self.title)
        except NoAnswer as error:
            # Both vendors honour the old refresh token for a while, for just this case.
            raise Unavailable(str(error)) from error
        if response.status_code in (400, 401):
            raise SignedOut(f"{self.title} no longer accepts this sign-in. Connect it again.")
        if not response.is_success:
            raise Unavailable(f"{self.title} could not renew the sign-in.")
        return {
            "access_token": answer["access_token"],
            "refresh_token": answer["refresh_token"],
            "expires_at": timezone.now() + dt.timedelta(seconds=answer["expires_in"]),
        }


@contextmanager
def session(connection: Connection) -> Iterator["Session"]:
    if connection.grant is None:
        raise SignedOut(f"Connect {connection} again.")
    with http.client() as client:
        yield Session(client, connection.grant)


class Session:
    def __init__(self, client: httpx2.Client, grant: Grant) -> None:
        self.client, self.grant, self.app = client, grant, App.of(grant.kind)

    def send(self, method: str, path: str, **options: Any) -> httpx2.Response:
        if self.grant.expires_at < timezone.now() + MARGIN:
            self._renew()
        response = self._send(method, path, **options)
        if response.status_code == 401:
            self._renew()
            response = self._send(method, path, **options)
        if response.status_code == 401:
            raise Unavailable(f"{self.app.title} turned down a sign-in that it had just renewed.")
        if response.status_code == 403:
            raise SignedOut(
                f"{self.app.title} has withdrawn access to this company. Connect it again."
            )
        if response.status_code == 500:
            raise NoAnswer(f"{self.app.title} had a fault of its own (HTTP 500).")
        return response

    def _send(self, method: str, path: str, **options: Any) -> httpx2.Response:
        bearer = {"Authorization": f"Bearer {self.grant.access_token}"}
        options["headers"] = options.get("headers", {}) | bearer
        return http.send(self.client, self.app.title, method, self.app.api_url + path, **options)

    @transaction.atomic
    def _renew(self) -> None:
        """Under a lock, because a refresh token is spent by its use and businesses share grants."""
        grant = (
            Grant.objects.select_for_update(no_key=True, skip_locked=True)
            .filter(pk=self.grant.pk)
            .first()
        )
        if grant is None:
            wait = dt.timedelta(seconds=2)
            raise Unavailable(f"The sign-in to {self.app.title} is being renewed.", wait)
        if grant.access_token == self.grant.access_token:
            form = {"grant_type": "refresh_token", "refresh_token": grant.refresh_token}
            Grant.objects.filter(pk=grant.pk).update(**self.app.tokens(self.client, **form))
            grant.refresh_from_db()
        self.grant = grant


@transaction.atomic
def revoke(grant_id: int) -> bool:
    """Ends a grant at the vendor and here, unless it is in use. False if that has to wait."""
    for grant in Grant.objects.unused().select_for_update().filter(pk=grant_id):
        app = App.of(grant.kind)
        # Intuit takes JSON, where the standard has a form.
        body = {"json" if grant.kind == "quickbooks" else "data": {"token": grant.refresh_token}}
        auth = app.client_id, app.client_secret
        try:
            with http.client() as client:
                response = http.send(client, app.title, "POST", app.revoke_url, auth=auth, **body)
        except LedgerError:
            return False
        if response.is_server_error:
            return False
        grant.delete()
    return True
