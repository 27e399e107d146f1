import pytest
from django_tenants.utils import schema_context
from prometheus_client.parser import text_string_to_metric_families

from tenants.jobs import Queue, job
from tenants.jobs.running import run_next
from tests.making import a_bill, a_business, signed_out


@job(Queue.BROWSER)
def divide(by):
    return 1 / by


@pytest.fixture
def scrape(settings):
    settings.METRICS_TOKEN = "for-prometheus"
    headers = {"Authorization": "Bearer for-prometheus"}
    return lambda: signed_out("any.host").get("/metrics", headers=headers).content.decode()


def value(text, metric, **labels):
    samples = (x for family in text_string_to_metric_families(text) for x in family.samples)
    return sum(
        each.value
        for each in samples
        if each.name == f"ledgerlane_{metric}" and labels.items() <= each.labels.items()
    )


@pytest.mark.parametrize(("token", "given"), [("", ""), ("", "Bearer "), ("right", "Bearer wrong")])
def test_metrics_are_closed_without_their_token(web, settings, token, given):
    settings.METRICS_TOKEN = token
    assert web.get("/metrics", headers={"Authorization": given}).status_code == 404


def test_metrics_add_up_every_firm_and_name_none(business, web, scrape):
    a_bill(business)
    for by in (1, 0, 1):
        divide.enqueue(business, by)
    with schema_context("firm_south"):
        a_bill(garage := a_business("garage"))
        divide.enqueue(garage, 1)
    run_next(Queue.BROWSER)
    run_next(Queue.BROWSER)
    web.get("/b/cafe/")
    web.get("/b/cafe/")

    text = scrape()
    assert value(text, "bills", state="needs_review") == 2
    assert value(text, "queue_jobs", queue="browser") >= 2
    assert value(text, "queue_age_seconds", queue="browser") > 0
    assert value(text, "queue_failing_jobs") == 1
    for outcome in ("done", "failed"):
        assert value(text, "job_seconds_count", name="tests.divide", outcome=outcome) == 1
    assert value(text, "request_seconds_bucket", route="/b/<slug:business>/", le="+Inf") == 2
    assert value(text, "request_seconds_sum", status="200") > 0
    assert not [name for name in ("cafe", "garage", "north", "south") if name in text]
