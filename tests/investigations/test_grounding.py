import gc
import json
import subprocess
import sys
from decimal import Decimal
from types import FunctionType, ModuleType

import pytest
from django.db import IntegrityError, transaction
from django_scopes import scope

from benchmarks.investigations import a_desk, reconciled
from benchmarks.payment_cases import Answer, World, a_world
from investigations.investigating.graph import graph, investigate
from investigations.models import Batch, Hypothesis, PaymentException, PaymentSettings
from investigations.reconciliation import investigate_again
from invoices.models import Bill
from tenants.language_model import spent_on
from tests.investigations.banking import banked, owing
from tests.making import a_business, run_jobs
from tests.services import a_model, serving

HALF = "2026-03-20,ACME SUPPLIES INV-1001,-500.00"


@pytest.fixture
def bills(business):
    other = a_business("other")
    owing(other, "2026-03-02,Acme Supplies Ltd,INV-1001,1000.00")
    owing(business, "2026-03-02,Acme Supplies Ltd,INV-1001,1000.00", "2026-03-02,Birch,B-7,1000.00")
    with scope(business=other):
        theirs = Bill.objects.get()
    own, unrelated = Bill.objects.order_by("pk")
    named = {"own": own, "out of the pack": unrelated, "another business's": theirs}
    return {name: f"bill:{each.pk}" for name, each in named.items()}


def saying(*evidence, cause="partial_payment", statement="Half is paid.", confidence=1):
    claim = {"cause": cause, "statement": statement, "confidence": confidence}
    return {"hypotheses": [claim | {"evidence": evidence}]}


def test_a_models_sound_hypothesis_is_kept_and_no_surer_than_the_figures(business, bills):
    with a_model(lambda _: saying(bills["own"])) as requests:
        exception = banked(business, HALF).exception
    kept = exception.hypotheses.get()
    assert (kept.statement, kept.confidence, exception.by_model) == ("Half is paid.", 0.75, True)
    shown = json.loads(requests[0]["messages"][1]["content"])
    assert [each for each in shown if each.startswith("bill")] == [bills["own"]]


def test_a_saboteurs_drafts_leave_the_tables_empty(business, bills):
    own = bills["own"]
    sabotage = {
        "uncited": saying(),
        "invented": saying("bill:99999999"),
        "malformed": saying("bill:1 or 1=1", "bill:" + "9" * 30),
        "out of the pack": saying(bills["out of the pack"]),
        "foreign": saying(bills["another business's"]),
        "partly invented": saying(own, "note:99999999"),
        "wrong arithmetic": saying(own, cause="early_discount"),
        "wrong dates": saying(own, cause="timing"),
        "an invented figure": saying(own, statement="It leaves 731.50 to pay."),
    }

    def answer(request):
        return next(v for k, v in sabotage.items() if f"1001 {k}" in str(request["messages"][1]))

    rows = [
        f"2026-03-20,ACME SUPPLIES INV-1001 {name},-{400 + n}" for n, name in enumerate(sabotage)
    ]
    with a_model(answer) as requests:
        banked(business, *rows)
    assert not Hypothesis._base_manager.exists()
    results = PaymentException.objects.values_list("outcome", "cause", "drafts_deleted")
    assert list(results) == [("unknown", "unknown", 2)] * len(sabotage)
    assert len(requests) == 2 * len(sabotage)


def test_a_second_try_is_told_what_was_deleted(business, bills):
    answers = iter([saying("bill:0"), saying(bills["own"])])
    with a_model(lambda _: next(answers)) as requests:
        exception = banked(business, HALF).exception
    assert (exception.cause, exception.drafts_deleted) == ("partial_payment", 1)
    assert "bill:0" in requests[1]["messages"][1]["content"]


@pytest.mark.parametrize("evidence", [[], [""], [None]])
def test_the_database_refuses_a_hypothesis_with_no_evidence(business, bills, evidence):
    banked(business, HALF)
    with pytest.raises(IntegrityError), transaction.atomic():
        Hypothesis.objects.update(evidence=evidence)


def test_a_batch_stops_short_of_its_cap_and_says_so(business, bills):
    PaymentSettings.objects.create(business=business, batch_cap=Decimal("0.50"))
    strangers = (f"2026-03-20,ZZ TOP CARS,-{n}.31" for n in range(1, 21))
    with a_model(lambda _: {"hypotheses": []}, input_price=150, output_price=10):
        banked(business, *strangers)
    assert 0 < spent_on(str(Batch.objects.get())) <= Decimal("0.50")
    results = set(PaymentException.objects.values_list("outcome", "cause"))
    assert results == {("unknown", "unknown"), ("cap_reached", "")}


def test_a_failed_model_is_not_unknown_and_can_be_asked_again(business, bills):
    with a_model(lambda _: "nonsense"):
        exception = banked(business, HALF).exception
    assert (exception.outcome, exception.cause) == ("model_failed", "partial_payment")
    with a_model(lambda _: saying(bills["own"])):
        investigate_again(business)
        run_jobs()
    assert PaymentException.objects.get().outcome == "explained"


def test_the_graph_has_five_nodes():
    steps = ["load", "gather_context", "hypothesise", "ground_check", "rank"]
    assert list(graph().get_graph().nodes) == ["__start__", *steps, "__end__"]


def reachable(root):
    seen, left = {}, [root]
    while left:
        each = left.pop()
        if id(each) not in seen and not isinstance(each, type | ModuleType):
            seen[id(each)] = each
            is_function = isinstance(each, FunctionType)
            left += (each.__closure__ or ()) if is_function else gc.get_referents(each)
    return {type(each) for each in seen.values()}


def test_the_investigator_cannot_reach_the_answer_key():
    world = a_world(3, exceptions=22, matchable=10)
    desk = a_desk(world, reconciled(world)[1])
    assert Answer in reachable(world)
    assert not reachable(desk) & {Answer, World}
    before = [investigate(each.id, desk)["hypotheses"] for each in world.lines]
    world.key.clear()
    assert [investigate(each.id, desk)["hypotheses"] for each in world.lines] == before


def test_nothing_is_traced_even_when_the_environment_asks(monkeypatch):
    script = """
from benchmarks.investigations import a_world, score
from langchain_core.tracers.langchain import wait_for_all_tracers
import sys
assert "django" not in sys.modules
score(a_world(1, exceptions=2, matchable=1))
wait_for_all_tracers()"""
    heard = []
    with serving(lambda request, _: heard.append(request.path) or (200, {}, b"{}")) as url:
        for name, value in {"TRACING": "true", "ENDPOINT": url, "API_KEY": "none"}.items():
            monkeypatch.setenv(f"LANGSMITH_{name}", value)
        subprocess.run([sys.executable, "-c", script], check=True)
    assert heard == []


def test_the_web_process_does_not_import_langgraph():
    script = "import sys, config.asgi, config.urls; sys.exit('langgraph' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
