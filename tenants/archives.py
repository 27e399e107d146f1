"""ZIP files that leave Ledgerlane: of any size, of one moment, and with checksums."""

import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.utils.text import slugify

from tenants.files.store import store

# A name in the archive, and its bytes.
Entry = tuple[str, Iterable[bytes]]


def write_zip(file: IO[bytes], entries: Iterable[Entry], *, compressed: bool = True) -> None:
    sums, method = [], zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, chunks in entries:
            digest = hashlib.sha256()
            with archive.open(name, "w", force_zip64=True) as entry:
                for chunk in chunks:
                    entry.write(chunk)
                    digest.update(chunk)
            sums.append(f"{digest.hexdigest()}  {name}\n")
        archive.writestr("SHA256SUMS", "".join(sums))


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query of the block sees the database as the first one did."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if is_outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def stored(name: str) -> Iterator[bytes]:
    with store.open(name) as file:
        yield from file.chunks()


def json_line(row: Any) -> bytes:
    return json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False).encode() + b"\n"


def plain_name(name: str) -> str:
    """A sender's name for a file, made safe to unpack anywhere."""
    stem, dot, suffix = name.rpartition(".")
    return slugify(stem)[:80] + dot + slugify(suffix)[:80]
