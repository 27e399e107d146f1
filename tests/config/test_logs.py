import json
import logging

import pytest
from allauth.account.forms import default_token_generator

from config import logs
from tenants.jobs import Queue, job
from tenants.jobs.running import run_next
from tenants.models import PendingJob
from tenants.signin import sign_in_path
from tests.making import signed_out


@pytest.fixture
def lines(caplog):
    """What has been logged, as `LOG_FORMAT=json` prints it."""
    options = logs.configuration(level="info", as_json=True)["formatters"]["lines"]
    caplog.handler.setFormatter(options.pop("()")(**options))
    caplog.set_level(logging.INFO)
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


@job(Queue.BROWSER)
def leak(address):
    raise ValueError(f"Could not reach {address}")


def test_a_request_is_logged_with_its_firm_its_route_and_the_id_that_its_sender_got(
    business, web, lines
):
    answer = web.get("/b/cafe/?search=private")
    (line,) = lines()
    expected = {"firm": "firm_north", "route": "/b/<slug:business>/", "status": 200}
    assert expected.items() <= line.items()
    assert line["request"] == answer["X-Request-ID"]
    assert "private" not in str(line)


def test_a_failed_job_is_logged_with_its_name_and_traceback_but_no_password(business, lines):
    leak.enqueue(business, "https://ann:hunter2@ledger.example/token?code=c0de")
    run_next(Queue.BROWSER)
    failure, ending = lines()
    assert (failure["firm"], failure["job"]) == ("firm_north", "tests.leak")
    assert failure["exception"].endswith("https://[hidden]@ledger.example/token?[hidden]")
    assert ending["outcome"] == "failed"
    assert "https://[hidden]@" in PendingJob.objects.get().last_error


def test_a_one_time_link_whose_page_fails_stays_out_of_the_log(owner, lines, monkeypatch):
    reset = f"/accounts/password/reset/key/1-{default_token_generator.make_token(owner.user)}/"
    monkeypatch.setattr("tenants.access.in_public", lambda: 1 / 0)
    visitor = signed_out()
    visitor.raise_request_exception = False
    for link in (sign_in_path(owner.user), reset):
        assert visitor.get(link).status_code == 500
        assert link.rstrip("/")[-32:] not in str(lines())
    assert sum("[hidden]" in line["event"] for line in lines()) == 2
