import random

import pytest

from automation.browser.learning.episodes import Episode
from automation.browser.learning.ranker import Ranker, shipped
from automation.browser.learning.training import train
from automation.browser.perception.finding import find
from automation.browser.perception.values import Box, Element, Role, Target, Unsure, Way
from invoices import embeddings
from invoices.embeddings import NoEmbeddings
from tests.automation.browser.altering.alterations import Alteration, alter, things_observed
from tests.automation.browser.altering.forms import open_small, target_for
from tests.automation.browser.altering.wordings import wordings


def a_form(*labels, role=Role.FIELD, kind="text"):
    return tuple(
        Element(number=number, role=role, box=Box(0, 30 * number, 90, 20), name=label, kind=kind)
        for number, label in enumerate(labels)
    )


def chosen(label, form, **hints):
    choice = shipped().choose(Target(role=form[0].role, labels=(label,), **hints), form)
    return choice and choice[0].label


def test_no_final_wording_is_in_the_shipped_ranker():
    for area, things in wordings("final").items():
        known = shipped().wordings[area]
        for name, words in things.items():
            assert not set(words) & set((known["synonyms"] | known["decoys"]).get(name, ()))


def test_a_reworded_field_is_chosen_and_its_neighbour_is_no_substitute():
    form = a_form("Vendor company", "Date of the bill", "Payment is due on", "Delivered")
    assert chosen("Invoice date", form) == "Date of the bill"
    assert chosen("Due date", form) == "Payment is due on"
    assert chosen("Invoice date", form[:1] + form[2:]) is None


def test_two_equally_good_fields_are_not_chosen_between():
    assert chosen("Invoice date", a_form("Bill date", "Bill date")) is None


def test_a_label_that_fits_two_of_the_plans_fields_is_taken_for_neither():
    assert chosen("Posting date", a_form("Date", "Vendor"), unlike=("Bill date",)) is None


def test_an_unfamiliar_target_is_not_taken_for_a_relative():
    assert chosen("Country", a_form("Street", "Postcode")) is None
    assert chosen("Reset to Draft", a_form("Save as draft", role=Role.BUTTON)) is None


def test_data_and_passwords_are_never_matched_by_likeness():
    assert chosen("Supplier", a_form("Vendor")) == "Vendor"
    assert chosen("Supplier", a_form("Vendor"), literal=True) is None
    assert chosen("Supplier", a_form("Vendor"), unlike=("Vendor",)) is None
    assert chosen("Supplier", a_form("Vendor", kind="password")) is None


def test_a_ranker_learns_from_the_preferences_in_episodes():
    meant = {"Fruit": ("Apple", "Pear", "Plum", "Cherry"), "Tool": ("Hammer", "Saw", "Drill")}
    dice, episodes = random.Random(1), []
    for _ in range(60):
        form = a_form(*(dice.choice(words) for words in meant.values()))
        for name, right, other in zip(meant, form, form[::-1], strict=True):
            target = Target(role=Role.FIELD, labels=(name,))
            episodes += [Episode(target, form, right), Episode(target, (other,), None)]
    ranker = Ranker(train(episodes, {"field": {}}))
    fruit, form = episodes[0].target, a_form("Chisel", "Peach")
    assert ranker.choose(fruit, form)[0].label == "Peach"
    assert ranker.choose(fruit, form[:1]) is None


@pytest.fixture
def tab(chromium):
    with chromium.new_context(viewport={"width": 1440, "height": 900}) as context:
        yield context.new_page()


@pytest.mark.parametrize(
    ("alteration", "way"),
    [
        (Alteration(stripped=True, moved=True), Way.LABEL),
        (Alteration(stripped=True, reworded=True, moved=True), Way.RANKER),
        (Alteration(stripped=True, drawn=True), Way.OCR),
    ],
)
def test_the_due_date_is_found_on_an_altered_form(tab, alteration, way):
    things = open_small(tab, random.Random(1), extras=(0, 0, 0))
    alter(tab, things, alteration, random.Random(1), "training")
    index = [each.name for each in things].index("Due date")
    found = find(tab, target_for(things[index], things), patience=0)
    assert (found.way, things_observed(tab)[found.element.number]) == (way, index)


def test_without_the_embedding_model_it_abstains(tab, monkeypatch):
    def unreachable():
        raise NoEmbeddings

    monkeypatch.setattr(embeddings, "_model", unreachable)
    tab.set_content("<label>Vendor's trading name <input></label>")
    with pytest.raises(Unsure):
        find(tab, Target(role=Role.FIELD, labels=("Supplier",)), patience=0)
