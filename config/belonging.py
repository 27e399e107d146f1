"""Makes sure that every process on one database has the same keys, and sees the same files."""

import io
import secrets

from django.conf import settings
from django.db import ProgrammingError, transaction
from django.utils.crypto import salted_hmac

from config.home import KEYS
from config.servers.errors import CannotStart
from tenants.files.store import store
from tenants.firms.models import Mark

FILES = "files"
NOTICE = b"Ledgerlane knows its storage by this file's name.\n"


@transaction.atomic
def leave_marks(*, new_secret_key: bool = False) -> None:
    """The first process to migrate a database says which keys and files belong to it."""
    for name in KEYS:
        Mark.objects.get_or_create(name=name, defaults={"value": _digest(name)})
    # Never the other key, under which every stored secret would be unreadable.
    if new_secret_key:
        Mark.objects.filter(name="SECRET_KEY").update(value=_digest("SECRET_KEY"))
    file = {"value": f"installation-{secrets.token_hex(8)}"}
    mark, is_new = Mark.objects.get_or_create(name=FILES, defaults=file)
    if is_new:
        store.put(mark.value, io.BytesIO(NOTICE), size=len(NOTICE))


def require_belonging() -> None:
    require_same_keys()
    require_same_files()


def require_same_keys() -> None:
    if strange := [name for name in KEYS if _mark(name) != _digest(name)]:
        raise CannotStart(
            f"This process's {' and '.join(strange)} must be the same as the database was set up "
            "with. Give every process the same value. If `ledgerlane up` generated it, it is in "
            "that home's secrets folder. "
            "`ledgerlane migrate --new-secret-key` changes SECRET_KEY."
        )


def require_same_files() -> None:
    if not store.exists(mark := _mark(FILES)):
        raise CannotStart(
            f"This database's files are not in {settings.FILES_PLACE}: there is no {mark} there. "
            "Give every process the same S3_BUCKET, or the same files folder."
        )


def _mark(name: str) -> str:
    try:
        return Mark.objects.get(name=name).value
    except (ProgrammingError, Mark.DoesNotExist) as error:
        raise CannotStart("The database is not up to date. Run `ledgerlane migrate`.") from error


def _digest(name: str) -> str:
    return salted_hmac(__name__, name, getattr(settings, name), algorithm="sha256").hexdigest()
