"""Knowing a row again in another file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from hashlib import blake2b
from uuid import UUID

from invoices.tables.kinds import Kind, Row


def fingerprints(kind: Kind, rows: Iterable[Row]) -> Iterator[UUID]:
    """Like rows are numbered, so two equal fares on one day are both kept, and only once."""
    seen: Counter[str] = Counter()
    for row in rows:
        said = "\n".join([_comparable(row.values.get(name)) for name in kind.identity])
        seen[said] += 1
        digest = blake2b(f"{kind.name}\n{seen[said]}\n{said}".encode(), digest_size=16)
        yield UUID(bytes=digest.digest())


def _comparable(value: object) -> str:
    if isinstance(value, Decimal):
        return str((value + 0).normalize())
    return "" if value is None else str(value).casefold()
