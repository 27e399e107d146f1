from decimal import Decimal

import pytest
from django.db import connection
from pydantic import BaseModel

from tenants import language_model
from tenants.language_model import CapReached, ModelFailed, NoModel
from tenants.models import AuditEvent, ModelEndpoint
from tests.services import a_model


class Word(BaseModel):
    word: str


def ask(**options):
    return language_model.ask(Word, purpose="test", instructions="Say.", evidence="Hi", **options)


def test_with_no_model_nothing_is_asked(firm):
    with pytest.raises(NoModel):
        ask()


def test_an_answer_is_charged_at_what_it_used(firm):
    with a_model(lambda _: {"word": "bolt"}):
        assert ask() == Word(word="bolt")
    assert language_model.spent_this_month() == Decimal("0.00012")


def test_a_call_that_could_pass_a_cap_is_not_made(firm):
    with a_model(lambda _: {"word": "bolt"}, monthly_cap=Decimal("0.01")) as requests:
        with pytest.raises(CapReached, match="monthly"):
            ask(most_tokens=5000)
        with pytest.raises(CapReached, match="batch"):
            ask(purpose_cap=Decimal("0.001"))
    assert requests == []


def test_an_answer_of_the_wrong_shape_fails_and_keeps_its_reservation(firm):
    with a_model(lambda _: {"other": 1}), pytest.raises(ModelFailed):
        ask()
    assert language_model.spent_this_month() > Decimal("0.002")


def test_the_key_is_encrypted_and_shown_nowhere(web, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    form = {"url": "http://127.0.0.1/v1", "model": "m", "input_price": 1, "output_price": 1}
    web.post("/admin/tenants/modelendpoint/add/", form | {"key": "sk-hush", "monthly_cap": 5})
    endpoint = ModelEndpoint.objects.get()
    with connection.cursor() as cursor:
        cursor.execute("SELECT key FROM tenants_modelendpoint")
        stored = cursor.fetchone()[0]

    assert endpoint.key == "sk-hush"
    page = web.get(f"/admin/tenants/modelendpoint/{endpoint.pk}/change/").text
    assert "sk-hush" not in stored + page + str(AuditEvent.objects.first().changes)
