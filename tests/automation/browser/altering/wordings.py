"""Deals each thing's wordings into a training set and a final one, which share none."""

import random
import tomllib
from functools import cache
from pathlib import Path

from automation.browser.learning.glossary import standard

VOCABULARY = Path(__file__).parents[4] / "invoices/reading/fields/vocabulary/en.toml"
PRINTED = {
    "field": {
        **{"Supplier": "seller", "Invoice number": "number credit_number", "Invoice date": "date"},
        **{"Due date": "due_date", "Currency": "currency", "Tax amount": "tax_total"},
        **{"Order": "po_number", "Delivery date": "other_date", "Paid on": "date_paid"},
        **{"Internal number": "other_ref", "Bank account": "bank_account", "Terms": "terms"},
        **{"Tax number": "tax_number", "Customer": "buyer person", "Discount": "total due"},
    },
    "column": {
        **{"Description": "description", "Quantity": "quantity", "Unit price": "unit_price"},
        **{"Tax code": "tax_rate", "Order line": "po_number", "Amount": "amount line_gross"},
        **{"Line tax": "line_tax", "Discount": "line_discount", "Unit": "unit"},
        **{"Received": "ordered", "SKU": "sku"},
    },
    "button": {},
}
# These are true synonyms. Every other thing is a loose family, there only to mislead.
EXACT = {
    "field": (
        *("Supplier", "Invoice number", "Invoice date", "Due date", "Currency", "Notes"),
        *("Tax amount", "Order", "Posting date", "Exchange rate", "Email"),
    ),
    "column": ("Description", "Account", "Quantity", "Unit price", "Tax code", "Order line"),
    "button": ("Confirm", "Add line", "Attach", "New bill", "Sign in"),
}
DEAL = ("training", "training", "training", "final", "training")


@cache
def wordings(which):
    """By area ("field", "column" or "button"), then by the thing's own name."""
    areas = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text())
    dealt = {
        area: {name: _dealt(name, text, which) for name, text in things.items()}
        for area, things in areas.items()
    }
    if which == "training":
        for area, things in dealt.items():
            _widen(area, things)
    return dealt


def _widen(area, things):
    """Adds what invoices print for each thing, apart from the wordings that are held out."""
    printed = tomllib.loads(VOCABULARY.read_text())
    listed = [things, wordings("final")[area]]
    taken = {standard(word) for each in listed for words in each.values() for word in words}
    for name, terms in PRINTED[area].items():
        for word in (word for term in terms.split() for word in _split(printed[term])):
            if standard(word) not in taken:
                taken.add(standard(word))
                things[name].append(word)


def _split(text):
    return [each.strip() for each in text.replace("\n", "|").split("|")]


def _dealt(name, text, which):
    words = _split(text)
    random.Random(name).shuffle(words)
    dealt = [each for index, each in enumerate(words) if DEAL[index % len(DEAL)] == which]
    return [name, *dealt] if which == "training" else dealt
