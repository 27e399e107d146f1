"""Amounts are `Decimal`, with their currency's own places."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from babel.numbers import get_currency_precision

ZERO = Decimal(0)
# A barcode misread as a quantity gives a wrong sum, which must not be too long to round.
ROOMY = Context(prec=200)
# How far a card's or a bank's own rate and fee can take a foreign sum from its booked worth.
CARD_LEEWAY = Decimal("0.06")


def smallest_unit(currency: str | None) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency or "EUR"))


def rounded(amount: Decimal, currency: str | None) -> Decimal:
    return amount.quantize(smallest_unit(currency), ROUND_HALF_UP, ROOMY)


def spread(amount: Decimal, shares: Sequence[Decimal], currency: str | None) -> list[Decimal]:
    """Divide an amount in proportion to the shares, so that the parts add up to it exactly."""
    whole = sum(shares)
    parts = [rounded(amount * share / whole if whole else ZERO, currency) for share in shares]
    largest = max(range(len(shares)), key=lambda index: abs(shares[index]))
    parts[largest] += amount - sum(parts)
    return parts
