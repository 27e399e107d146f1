"""Perception and learning inside a real run, with its database."""

import json
from contextlib import nullcontext, suppress
from functools import partial

import pytest
from click.testing import CliRunner
from django_scopes import scope

from automation.browser.learning.episodes import Episode, answers_in, sft_record, write
from automation.browser.learning.stored import episodes_of
from automation.browser.perception.finding import find
from automation.browser.perception.observing import handle_of
from automation.browser.perception.values import Role, Target, Unsure, Way
from automation.browser.perception.vision import look
from automation.browser.session import browsing
from automation.watching import ACTIONS
from config.cli import episodes as command
from tenants import audit
from tests.automation.browser.sites import PASSWORD, a_connection, a_site
from tests.making import a_business
from tests.services import a_model

pytestmark = pytest.mark.browser
FORM = """<p><label>Vendor <input></label> <p><label>Passphrase <input type="password"></label>
<p><label>Where grown <input></label> <p><label>Due date <input></label>"""


@pytest.fixture
def site(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with a_site(form=FORM) as site:
        yield site


def field(label):
    return Target(role=Role.FIELD, labels=(label,))


def fill(connection, values, then=lambda: None, **options):
    with browsing(connection, purpose="Fill in the form") as run:
        run.tabs.open("Ledger", f"{connection.address}/form")
        for label, value in values.items():
            with run.step(f"Fill in {label}", action="fill", target=field(label)) as step:
                step.chose(found := find(run.page, field(label), patience=0, **options))
                handle_of(run.page, found.element).fill(value)
        then()
    return found


def exported(business, folder):
    write(episodes_of(business), folder)
    texts = [(folder / name).read_text() for name in ("sft.jsonl", "dpo.jsonl")]
    return [[json.loads(line) for line in text.splitlines()] for text in texts]


def test_exported_episodes_are_in_the_very_format_that_is_evaluated(business, site, tmp_path):
    found = fill(a_connection(business, site.url), {"Passphrase": PASSWORD, "Supplier": "Mill"})
    (_, example), pairs = exported(business, tmp_path)

    # The evaluation makes its cases with this call, from what it finds on the live page.
    assert example == sft_record(Episode(field("Supplier"), found.candidates, found.element))
    listing = '"Vendor"\n"Passphrase"\n"Where grown"\n"Due date"\nWanted: field "Supplier"'
    assert example["prompt"][-1] == {"role": "user", "content": listing}
    assert example["completion"] == [{"role": "assistant", "content": '"Vendor"'}]
    own = [pair for pair in pairs if pair["prompt"] == example["prompt"]]
    assert all(pair["chosen"] == example["completion"] for pair in own)
    rejected = [pair["rejected"][0]["content"] for pair in own]
    assert ['"Vendor"', *rejected] == answers_in(example["prompt"])
    assert all(PASSWORD not in path.read_text() for path in tmp_path.glob("*.jsonl"))


def test_an_export_has_nothing_from_a_failed_run_or_another_business(business, site, tmp_path):
    with suppress(Unsure):
        fill(a_connection(business, site.url), {"Vendor": "Mill", "Shoe size": "9"})
    other = a_business("garage")
    with scope(business=[business, other]):
        fill(a_connection(other, site.url), {"Due date": "2026-01-01"})
        assert exported(business, tmp_path) == [[], []]
        assert len(exported(other, tmp_path)[0]) == 1


def test_a_run_that_a_person_took_over_is_not_exported(business, owner, site, tmp_path):
    take_over = partial(audit.record, ACTIONS["take_over"], business, by=owner)
    connection = a_connection(business, site.url)
    fill(connection, {"Vendor": "Mill"}, then=take_over)
    fill(connection, {"Due date": "2026-01-01"})
    (example,), _ = exported(business, tmp_path)
    assert example["completion"][0]["content"] == '"Due date"'


def test_the_command_exports_the_business_that_it_names(business, site, tmp_path, monkeypatch):
    fill(a_connection(business, site.url), {"Vendor": "Mill"})
    monkeypatch.setattr(command, "installation", nullcontext)
    done, refused = (
        CliRunner().invoke(command.episodes, [slug, str(tmp_path)]) for slug in ("cafe", "nobody")
    )
    assert done.output == "Examples in sft.jsonl: 1. Pairs in dpo.jsonl: 4.\n"
    assert (refused.exit_code, refused.output) == (1, "Error: This firm has no business nobody.\n")


def test_the_vision_model_settles_what_the_ranker_cannot(business, site):
    with a_model(lambda _: {"number": 2, "label": "Where grown"}) as requests:
        found = fill(a_connection(business, site.url), {"Origin": "Kent"}, look=look)
    assert (found.way, found.element.label) == (Way.VISION, "Where grown")
    assert "Where grown" not in requests[0]["messages"][1]["content"][0]["text"]


def test_a_vision_answer_that_the_page_does_not_bear_out_is_refused(business, site):
    connection = a_connection(business, site.url)
    for wanted, number, label in (
        ("Origin", 0, "Where grown"),
        ("Origin", 9, "Origin"),
        ("Origin", 1, "Passphrase"),
        ("Invoice number", 3, "Due date"),
    ):
        answer = {"number": number, "label": label}
        with a_model(lambda _, answer=answer: answer) as requests, pytest.raises(Unsure):
            fill(connection, {wanted: "x"}, look=look)
        assert len(requests) == 1
