"""`/healthz` and `/metrics`, which are answered on any host name, before a firm is looked for."""

from django.core.cache import cache
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from redis import RedisError

from config.metrics import metrics
from tenants.access import Responder


def answer_health_checks(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path == "/metrics":
            return metrics(request)
        return _health() if request.path == "/healthz" else get_response(request)

    return middleware


def _health() -> HttpResponse:
    try:
        connection.ensure_connection()
        cache.get("health")
    except DatabaseError:
        return HttpResponse("PostgreSQL does not answer.", "text/plain", status=503)
    except RedisError:
        return HttpResponse("Redis does not answer.", "text/plain", status=503)
    return HttpResponse("ok", "text/plain")
