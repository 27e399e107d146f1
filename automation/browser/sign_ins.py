"""A connection's saved sign-in."""

import json
from typing import Any

from django.db import transaction
from django.utils.crypto import salted_hmac

from automation.models import Connection, SavedSignIn
from tenants import audit


def fingerprint(connection: Connection) -> str:
    whose = [connection.address, connection.database, connection.login, connection.secret]
    return salted_hmac(__name__, json.dumps(whose), algorithm="sha256").hexdigest()


def saved(connection: Connection) -> Any:
    rows = SavedSignIn.objects.filter(connection=connection, fingerprint=fingerprint(connection))
    return json.loads(row.state) if (row := rows.first()) else None


@transaction.atomic
def save(connection: Connection, state: object) -> None:
    """Unless the ledger was disconnected while the run was at work."""
    rows = Connection.objects.select_for_update(no_key=True).filter(pk=connection.pk)
    if rows.exclude(state=Connection.State.ENDED).exists():
        values = {"fingerprint": fingerprint(connection), "state": json.dumps(state)}
        SavedSignIn.objects.update_or_create(
            business=connection.business, connection=connection, defaults=values
        )


@transaction.atomic
def discard(connection: Connection) -> None:
    SavedSignIn.objects.filter(connection=connection).delete()
    audit.record("discarded an expired sign-in to", connection, by=None)
