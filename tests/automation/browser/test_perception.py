import pytest

from automation.browser.perception.checking import agrees, seen
from automation.browser.perception.finding import find, present, rendered
from automation.browser.perception.observing import handle_of
from automation.browser.perception.values import Role, Target, Unsure, Way

FORM = """
<style>body { font: 14px sans-serif } .post::before { content: "Confirm" }</style>
<p><label>Supplier <input id="supplier" value="Müller &amp; Söhne Ltd"></label>
<p><span>Bill date:</span> <input id="date" value="03/04/2026">
<p><label>Password <input type="password" id="password" value="tall green ledger"></label>
<table>
  <thead><tr><th>Description<th>Price</thead>
  <tr><td><input value="Flour"><td><input id="first" value="1,180.50">
  <tr><td><input value="Sugar"><td><input id="second" value="-7.00">
  <tr><td colspan="2"><a href="#">Add a line</a>
</table>
<button class="post" id="post"></button> <button>Remove</button> <button>Remove</button>
<p style="margin-top: 2000px" id="total">£ 1,173.50</p>
<dialog><button id="ok">OK</button></dialog>
"""


@pytest.fixture
def form(chromium):
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_content(FORM)
        yield page


def field(*labels, **hints):
    return Target(role=Role.FIELD, labels=labels, **hints)


def button(*labels, **hints):
    return Target(role=Role.BUTTON, labels=labels, **hints)


@pytest.mark.parametrize(
    ("target", "way", "wanted"),
    [
        (field("Vendor", selector="#supplier"), Way.SELECTOR, "supplier"),
        (field("Supplier", selector="#gone"), Way.LABEL, "supplier"),
        (field("Bill Date"), Way.LABEL, "date"),
        (field("Bill date", selector="#supplier", unlike=("Supplier",)), Way.LABEL, "date"),
        (field("Price", row=0), Way.LABEL, "first"),
        (field("Price", row=-1), Way.LABEL, "second"),
        (button("Confirm"), Way.ACCESSIBILITY, "post"),
    ],
    ids=str,
)
def test_an_element_is_found_by_the_cheapest_sure_means(form, target, way, wanted):
    found = find(form, target, patience=0)
    assert (found.way, handle_of(form, found.element).get_attribute("id")) == (way, wanted)


@pytest.mark.parametrize(
    "target", [button("Remove"), field("Price", row=2), field("Supplier", scope="dialog")], ids=str
)
def test_two_elements_or_none_are_never_guessed_between(form, target):
    with pytest.raises(Unsure, match="Nothing on the page is surely"):
        find(form, target, patience=0)


def test_what_a_dialog_covers_cannot_be_chosen(form):
    form.evaluate("document.querySelector('dialog').showModal()")
    assert present(form, field("Supplier")) is None
    assert present(form, button("OK"))


def test_an_observation_holds_nothing_that_was_typed(form):
    assert "tall green" not in repr(find(form, field("Password")))


def test_a_busy_or_blank_page_has_not_rendered(form):
    rendered(form)
    for content in ("<p aria-busy=true>Loading", "<div></div>"):
        form.set_content(content)
        with pytest.raises(Unsure, match="did not finish drawing"):
            rendered(form, timeout=0.1)


def sightings(page, values):
    asked = [(page.query_selector(selector), text) for selector, text in values.items()]
    return [each.agrees for each in seen(page, asked)]


def test_values_are_seen_wherever_they_are_on_the_page(form):
    values = {
        "#supplier": "Müller & Söhne Ltd",
        "#total": "£ 1,173.50",
        "#date": "03/04/2026",
        "#first": "1,180.50",
        "#second": "-7.00",
    }
    assert sightings(form, values) == [True] * 5


def test_a_wrong_digit_or_sign_is_not_seen(form):
    values = {"#date": "08/04/2026", "#first": "1,130.50", "#second": "7.00"}
    assert sightings(form, values) == [False] * 3


def test_a_value_that_is_only_in_the_dom_is_not_seen(form):
    form.add_style_tag(content="#first { color: transparent }")
    assert sightings(form, {"#first": "1,180.50"}) == [False]


@pytest.mark.parametrize(
    ("wanted", "read", "cut", "expected"),
    [
        ("INV-1001", "lNV-1OO1", False, True),
        ("Invoice 2026-000123456", "Invoice 2026-000123458", False, False),
        ("1,000,000,000.00", "1,000,000,000,00", False, False),
        ("Strong white bread flour", "Strong white br...", True, True),
        ("Strong white bread flour", "", True, False),
        ("123456.78", "12345", True, False),
    ],
)
def test_a_reading_may_slip_on_a_letter_but_never_on_a_number(wanted, read, cut, expected):
    assert agrees(wanted, read, cut=cut) == expected
