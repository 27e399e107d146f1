from datetime import timedelta
from decimal import Decimal

from babel.dates import format_timedelta
from babel.numbers import format_currency
from django import template

register = template.Library()


@register.filter
def money(amount: Decimal | str | None, currency: str = "") -> str:
    """`{{ bill.total|money:bill.currency }}` gives £1,234.50, and US$1,234.50 for dollars."""
    if amount is None or amount == "":
        return "–"
    if not currency:
        return f"{Decimal(amount):,f}"
    return format_currency(Decimal(amount), currency, locale="en_001", decimal_quantization=False)


@register.filter
def plain(number: Decimal | str | None) -> str:
    """A quantity or a rate, without trailing zeros."""
    return "" if number is None or number == "" else f"{Decimal(number).normalize():,f}"


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return f"{share:.{places}%}" if isinstance(share, int | float) else "–"


@register.filter
def duration(time: timedelta | None) -> str:
    return format_timedelta(time, threshold=2, format="short", locale="en_001") if time else "–"
