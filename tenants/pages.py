"""What pages share."""

from collections.abc import AsyncIterator
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def page_of(
    request: HttpRequest,
    rows: QuerySet[Any] | list[Any],
    *,
    parameter: str = "page",
    size: int = 50,
) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def attachment(file: IO[bytes], name: str) -> StreamingHttpResponse:
    """Sends a file of any size, and closes it. Under ASGI a FileResponse is first read whole."""

    async def chunks() -> AsyncIterator[bytes]:
        with file:
            file.seek(0)
            while chunk := await sync_to_async(file.read)(1024 * 1024):
                yield chunk

    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks(), content_type="application/octet-stream", headers=headers)
