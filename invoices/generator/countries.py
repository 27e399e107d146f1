"""The habits of each country's suppliers, and each language's stock of phrases."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from invoices.reading.fields.terms import phrase_lists, vocabulary
from invoices.reading.values import Reading


@dataclass(frozen=True, slots=True)
class Country:
    code: str
    language: str
    currency: str
    symbol: str
    tax_names: list[str]
    rates: list[str]
    legal_forms: list[str]
    streets: list[str]
    towns: list[str]
    names: list[str]
    phones: list[str]
    domains: list[str]
    tax_numbers: list[str]
    tax_labels: list[str]
    figures: str
    dates: str


@cache
def countries() -> dict[str, Country]:
    text = Path(__file__).with_name("countries.toml").read_text(encoding="utf-8")
    return {code: Country(code, **habits) for code, habits in tomllib.loads(text).items()}


@cache
def phrases(language: str) -> dict[str, tuple[str, ...]]:
    stock = phrase_lists(Path(__file__).with_name("phrases") / f"{language}.toml")
    return vocabulary(language) | stock


def home_of(bill: Reading, language: str) -> Country:
    """The supplier's country, or else the likeliest one for the bill's currency and language."""

    def fit(country: Country) -> tuple[bool, ...]:
        return (
            country.code == bill.supplier_country,
            country.code == (bill.supplier_tax_number or "")[:2],
            country.currency == bill.currency,
            country.language == language,
        )

    return max(countries().values(), key=fit)
