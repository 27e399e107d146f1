"""What Prometheus is told. Any web process answers for the whole installation."""

import logging
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from http import HTTPMethod

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django_scopes import scopes_disabled
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from structlog.contextvars import bound_contextvars

from invoices.models import Bill
from tenants import tallies
from tenants.access import Responder
from tenants.firms.current import across_firms, firm_schemas
from tenants.jobs import Queue
from tenants.jobs.running import due_jobs
from tenants.models import PendingJob

logger = logging.getLogger(__name__)

# Counting them reads every firm's bills.
BILLS_KEPT_SECONDS = 300


def measure_requests(get_response: Responder) -> Responder:
    """Middleware. A request is known by its route, since its path may hold a name or a token."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request_id, started = secrets.token_hex(8), time.monotonic()
        with bound_contextvars(request=request_id):
            response = get_response(request)
            seconds = time.monotonic() - started
            seen = {
                "method": request.method if request.method in HTTPMethod.__members__ else "other",
                "route": f"/{request.resolver_match.route}" if request.resolver_match else "none",
                "status": response.status_code,
            }
            tallies.add("requests", *map(str, seen.values()), seconds=seconds)
            logger.info("Answered a request", extra=seen | {"seconds": round(seconds, 3)})
        response["X-Request-ID"] = request_id
        return response

    return middleware


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    given = request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        return HttpResponseNotFound()
    return HttpResponse(generate_latest(Installation()), CONTENT_TYPE_PLAIN_0_0_4)


class Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        yield _times("request", "Requests answered", ["method", "route", "status"])
        yield _times("job", "Attempts at jobs", ["queue", "name", "outcome"])
        yield from _queues()
        bills = cache.get_or_set("bills-by-state", _bills_by_state, BILLS_KEPT_SECONDS)
        yield _gauge("bills", "Bills in each state", "state", bills or {})
        yield GaugeMetricFamily("ledgerlane_firms", "Firms served", len(firm_schemas()))


def _times(what: str, meaning: str, labels: list[str]) -> Metric:
    family = HistogramMetricFamily(f"ledgerlane_{what}_seconds", meaning, labels=labels)
    for each in tallies.read(f"{what}s"):
        buckets = zip(map(floatToGoString, tallies.BOUNDS), each.at_most, strict=True)
        family.add_metric(each.labels, list(buckets), each.seconds)
    return family


def _queues() -> Iterator[Metric]:
    depth, age, failing = (dict.fromkeys(map(str, Queue), 0.0) for _ in range(3))
    due = due_jobs().order_by().values_list("queue").annotate(Count("pk"), Min("due_at"))
    for _schema, queue, count, oldest in across_firms(due):
        depth[queue] += count
        age[queue] = max(age[queue], (timezone.now() - oldest).total_seconds())
    failed = PendingJob.objects.exclude(last_error="").values_list("queue").annotate(Count("pk"))
    for _schema, queue, count in across_firms(failed):
        failing[queue] += count
    yield _gauge("queue_jobs", "Jobs that are due or running", "queue", depth)
    yield _gauge("queue_age_seconds", "How long the oldest has been due", "queue", age)
    yield _gauge("queue_failing_jobs", "Jobs that failed and are being retried", "queue", failing)


def _bills_by_state() -> dict[str, float]:
    counts = Counter(dict.fromkeys(Bill.State.values, 0))
    with scopes_disabled():
        states = Bill.objects.order_by().values_list("state").annotate(n=Count("*"))
        for _schema, state, count in across_firms(states):
            counts[state] += count
    return dict(counts)


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(f"ledgerlane_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
