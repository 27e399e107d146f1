from decimal import Decimal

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
