"""Countries and currencies, as choices."""

from functools import cache

from babel import Locale
from babel.numbers import get_territory_currencies

ENGLISH = Locale("en")


@cache
def countries() -> list[tuple[str, str]]:
    named = [
        (code, name)
        for code, name in ENGLISH.territories.items()
        if code.isalpha() and code != "EU" and get_territory_currencies(code)
    ]
    return sorted(named, key=lambda pair: pair[1])


@cache
def currencies() -> list[tuple[str, str]]:
    codes = {code for country, _ in countries() for code in get_territory_currencies(country)}
    return [(code, f"{code}, {ENGLISH.currencies.get(code, code)}") for code in sorted(codes)]
