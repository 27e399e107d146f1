"""How a request is taken in before Django sees it: in a temporary file, and only up to a limit."""

import asyncio
import io
import json
import shutil
import tempfile
from http import HTTPStatus
from typing import IO, Any

from daphne import http_protocol

from invoices.reading.limits import FILE_BYTES
from tenants.outages import Outage

# Twisted keeps a smaller body in memory.
SPOOLED_BYTES = 100_000
# Twisted's, the ASGI handler's and the upload handler's.
COPIES = 3
# Room for the largest file as an email service posts it, in base64.
BODY_BYTES = 2 * FILE_BYTES
TOO_LARGE = "The request is too large. The limit is 50 MB a file, and 100 MB a request."
# Hanging up on someone who is still sending can lose them the answer.
LINGER_SECONDS = 10


class SpooledRequest(http_protocol.WebRequest):  # type: ignore[misc]
    content: IO[bytes]
    received = 0
    is_refused = False

    def __init__(self, *args: Any) -> None:
        # Twisted would load a form's files into memory, to parse them for no one.
        super().__init__(*args, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        size = FILE_BYTES if length is None else length
        if size > BODY_BYTES:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
        elif (
            size >= SPOOLED_BYTES and shutil.disk_usage(tempfile.gettempdir()).free < COPIES * size
        ):
            self._refuse(HTTPStatus(Outage.FULL.status), Outage.FULL.sentence)
        super().gotLength(0 if self.is_refused else length)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self.received += len(data)
        if self.received > BODY_BYTES and not self.is_refused:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
        if not self.is_refused:
            super().handleContentChunk(data)

    def process(self) -> None:
        if self.is_refused:
            self.transport.loseConnection()
            return
        # Daphne takes the first address, which the visitor may have written. The proxy's is last.
        if forwarded := self.requestHeaders.getRawHeaders("X-Forwarded-For"):
            self.requestHeaders.setRawHeaders("X-Forwarded-For", [forwarded[-1].split(",")[-1]])
        if self.received < SPOOLED_BYTES:
            super().process()
            return
        # Daphne would queue all of it in memory, so it is shown an empty body instead.
        body, self.content = self.content, io.BytesIO()
        super().process()
        if self.application_queue:
            self.application_queue.get_nowait()
            self.handing_over = asyncio.ensure_future(self._hand_over(body))

    async def _hand_over(self, body: IO[bytes]) -> None:
        with body:
            body.seek(0)
            while self.channel:
                chunk = body.read(self.server.request_buffer_size)
                message = {"type": "http.request", "body": chunk, "more_body": bool(chunk)}
                self.application_queue.put_nowait(message)
                if not chunk:
                    return
                await asyncio.sleep(0)

    def _refuse(self, status: HTTPStatus, sentence: str) -> None:
        """Answers at once, and drops whatever else is sent."""
        self.is_refused = True
        self.requestHeaders.removeHeader("Expect")
        is_page = "text/html" in (self.getHeader("Accept") or "")
        body = sentence if is_page else json.dumps({"detail": sentence})
        head = [
            f"HTTP/1.1 {status.value} {status.phrase}",
            f"Content-Type: {'text/plain' if is_page else 'application/json'}",
            f"Content-Length: {len(body.encode())}",
            "Connection: close",
        ]
        self.transport.write("\r\n".join([*head, "", body]).encode())
        asyncio.get_event_loop().call_later(LINGER_SECONDS, self.transport.loseConnection)


def check_room_for_bodies() -> None:
    http_protocol.WebRequest = SpooledRequest  # Daphne has no setting for its request class.
