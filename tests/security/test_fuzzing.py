"""Schemathesis sends each operation what its schema allows, and what it does not."""

import pytest
import requests
import schemathesis
from django.db import connection
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.making import HOST, api_as, signed_out
from tests.security.books import full_books, undone

# Whose id it is, by the part of the path before it.
RECORDS = {
    "bills": "bill",
    "documents": "document",
    "exceptions": "exception",
    "orders": "order",
    "outbox": "entry",
    "payment-rules": "rule",
    "receipts": "receipt",
    "statement-accounts": "statement_account",
    "{kind}": "import",
}


@pytest.fixture(scope="module")
def books(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), full_books() as books:
        yield books


def send(case, program):
    request = requests.Request(**case.as_transport_kwargs(base_url=f"http://{HOST}")).prepare()
    kind = request.headers.get("Content-Type", "")
    with undone():
        response = program.generic(request.method, request.path_url, request.body or b"", kind)
        # Some constraints are checked only at a commit.
        connection.check_constraints()
    return response.status_code


def faults_of(operation, books, program, *, examples):
    """Three calls in four go to real records, so that they get past the 404."""
    record = RECORDS.get(operation.path.partition("/{id}")[0].rpartition("/")[2], "business")
    real = {"business": "cafe", "kind": "history", "number": 1, "form": "xlsx"}
    real["id"] = books.ids[record]
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)
    faults, statuses = {}, set()

    @seed(1)
    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.integers(0, 3))
    def call(case, aim):
        if aim < 3:
            case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
        try:
            statuses.add(send(case, program))
        except Exception as error:
            sent = f"{case.path_parameters} {case.query} {case.body!r:.400}"
            faults.setdefault(f"{operation.label}: {error!r:.90}", sent)

    call()
    assert max(statuses, default=0) < 500, operation.label
    assert faults or statuses - {401, 403, 404, 429}, f"{operation.label} was never reached"
    return [f"{fault}\n    {sent}" for fault, sent in faults.items()]


@pytest.mark.parametrize("examples", [16, pytest.param(100, marks=pytest.mark.simulation)])
def test_no_request_makes_the_api_fail(books, settings, examples):
    settings.API_CALLS_A_MINUTE = 10**9
    schema = schemathesis.openapi.from_dict(signed_out().get("/api/v1/schema/?format=json").json())
    program = api_as(books.owner)
    operations = [each.ok() for each in schema.get_all_operations()]
    faults = []
    for operation in operations:
        # A read takes little but paging, so most of the effort goes on writes.
        effort = examples // 4 if operation.method.upper() == "GET" else examples
        faults += faults_of(operation, books, program, examples=effort)
    assert len(operations) > 30
    assert "\n".join(faults) == ""


@pytest.mark.parametrize(("query", "status"), [("state=%00", 400), ("cursor=cD1hYmM=", 404)])
def test_nor_does_a_query_that_the_database_could_not_take(books, query, status):
    for route in ("bills", "outbox"):
        response = api_as(books.owner).get(f"/api/v1/businesses/cafe/{route}/?{query}")
        assert response.status_code == status
