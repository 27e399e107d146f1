"""What a visitor is told when a request fails."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from tenants.files.folder import RESERVE_BYTES, FolderStore
from tenants.files.store import store
from tenants.outages import Outage, outage_behind

FAULT = "The fault has been logged, and what you were doing was not saved. Try again in a moment."


def server_error(request: HttpRequest) -> HttpResponse:
    """It asks the database for nothing, since that may be what failed."""
    outage = outage_behind(sys.exception())
    # PostgreSQL stops when its log cannot grow, and then cannot say why.
    if outage == Outage.DATABASE and _is_disk_full():
        outage = Outage.FULL
    status, sentence = (outage.status, outage.sentence) if outage else (500, FAULT)
    # A browser names HTML when it goes to a page. Scripts and programs take anything.
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"detail": sentence}, status=status)
    return HttpResponse(render_to_string("500.html", {"sentence": sentence}), status=status)


def _is_disk_full() -> bool:
    return isinstance(store, FolderStore) and store.free_bytes() < RESERVE_BYTES / 4
