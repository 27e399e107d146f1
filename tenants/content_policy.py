"""What a browser may load, run and submit on each page."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from tenants.access import Responder, View

HEADER = "Content-Security-Policy"
STRICT = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "font-src": "'self'",
    "img-src": "'self' data: blob:",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
# Unfold is built on Alpine, which evaluates its attributes, and it writes its colours inline.
ADMIN = {"script-src": "'unsafe-eval'", "style-src": "'unsafe-inline'"}


def _policy(more: Mapping[str, str]) -> str:
    return "; ".join(f"{name} {STRICT[name]} {more.get(name, '')}".strip() for name in STRICT)


def add_content_policy(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        in_admin = request.resolver_match and request.resolver_match.app_name == "admin"
        response.headers.setdefault(HEADER, _policy(ADMIN if in_admin else {}))
        return response

    return middleware


def also_allowing(more: Mapping[str, str]) -> Callable[[View], View]:
    """Widens one view's policy."""

    def decorate(view: View) -> View:
        @wraps(view)
        def widened(request: HttpRequest, **route: Any) -> HttpResponseBase:
            response = view(request, **route)
            response[HEADER] = _policy(more)
            return response

        return widened

    return decorate
