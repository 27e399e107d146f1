"""A large request waits in temporary files, before Django can say that there is no room for it."""

import json
import shutil
import tempfile
from typing import Any

from daphne import http_protocol

from invoices.reading.limits import FILE_BYTES
from tenants.outages import Outage

# Twisted keeps a smaller body in memory.
SPOOLED_BYTES = 100_000
# Twisted's, the ASGI handler's and the upload handler's.
COPIES = 3


class SpooledRequest(http_protocol.WebRequest):  # type: ignore[misc]
    """With no room the body is heard out and dropped, so that its sender hears the answer."""

    has_room = True

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        size = FILE_BYTES if length is None else length
        if size >= SPOOLED_BYTES:
            self.has_room = shutil.disk_usage(tempfile.gettempdir()).free > COPIES * size
        super().gotLength(length if self.has_room else 0)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        if self.has_room:
            super().handleContentChunk(data)

    def process(self) -> Any:
        if self.has_room:
            return super().process()
        sentence, is_page = Outage.FULL.sentence, "text/html" in (self.getHeader("Accept") or "")
        self.setResponseCode(Outage.FULL.status)
        self.setHeader("Content-Type", "text/plain" if is_page else "application/json")
        self.write((sentence if is_page else json.dumps({"detail": sentence})).encode())
        return self.finish()


def check_room_for_bodies() -> None:
    http_protocol.WebRequest = SpooledRequest  # Daphne has no setting for its request class.
