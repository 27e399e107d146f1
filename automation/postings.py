"""A bill as it goes into the books: the values that are previewed, approved and published."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from invoices.content import BillContent, LineContent, PaidWith
from invoices.money import ROOMY, ZERO, rounded, smallest_unit, spread
from invoices.reading.values import Kind

YEARS = range(1970, 2100)


@dataclass(frozen=True, slots=True)
class PostedAccount:
    id: int
    code: str
    name: str

    def __str__(self) -> str:
        return f"{self.code} {self.name}".strip()


@dataclass(frozen=True, slots=True)
class PostedTaxCode:
    id: int
    code: str
    name: str
    rate: Decimal
    reverse_charge: bool = False

    @property
    def charged_rate(self) -> Decimal:
        """The rate at which the supplier adds tax to the bill."""
        return ZERO if self.reverse_charge else self.rate


@dataclass(frozen=True, slots=True)
class PostedTracking:
    id: int
    category: str
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class PostedOrderLine:
    """What a line takes from a line of an order, in that line's unit."""

    ledger_id: str
    order: str
    description: str
    quantity: Decimal
    unit_price: Decimal
    billed_before: Decimal


@dataclass(frozen=True, slots=True, kw_only=True)
class PostedLine:
    """`net` includes any tax that is not reclaimed. Quantity times unit price rounds to it."""

    description: str
    quantity: Decimal
    unit_price: Decimal
    net: Decimal
    tax: Decimal
    account: PostedAccount
    tax_code: PostedTaxCode | None
    tracking: tuple[PostedTracking, ...] = ()
    order_lines: tuple[PostedOrderLine, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Posting:
    """A credit note's amounts are positive. With `paid_with`, it is spending and not a debt."""

    kind: Kind
    supplier: str
    number: str
    date: dt.date
    posting_date: dt.date
    due_date: dt.date
    po_number: str
    currency: str
    exchange_rate: Decimal | None
    paid_with: PaidWith | None
    lines: tuple[PostedLine, ...]

    @property
    def net(self) -> Decimal:
        return sum((line.net for line in self.lines), ZERO)

    @property
    def tax(self) -> Decimal:
        return sum((line.tax for line in self.lines), ZERO)

    @property
    def total(self) -> Decimal:
        return self.net + self.tax


@dataclass(frozen=True, slots=True)
class Settled:
    """How much of a bill a payment settles, in the bill's currency."""

    bill_id: int
    number: str
    amount: Decimal
    written_off: Decimal = ZERO


@dataclass(frozen=True, slots=True, kw_only=True)
class PaymentPosting:
    """Money that left the bank for bills, or a part or a remainder that settles none."""

    supplier: str
    date: dt.date
    reference: str
    currency: str
    amount: Decimal
    # None for the connection's usual bank account.
    account: PostedAccount | None
    settles: tuple[Settled, ...] = ()

    @property
    def written_off(self) -> Decimal:
        return sum((each.written_off for each in self.settles), ZERO)


@dataclass(frozen=True, slots=True)
class Books:
    """What a bill can be posted to. Nothing archived is here."""

    reclaims_tax: bool
    accounts: Mapping[int | None, PostedAccount]
    tax_codes: Mapping[int | None, PostedTaxCode]
    tracking: Mapping[int, PostedTracking]
    lock_date: dt.date | None = None
    # The books' currency, if a bill in any other has to bring its own rate.
    needs_rate_to: str = ""


class NotPostable(Exception):
    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


def posting_of(bill: BillContent, *, supplier: str, books: Books) -> Posting:
    """Raises NotPostable, naming all that a reviewer has to put right."""
    problems = [*_header_problems(bill, supplier, books), *_coding_problems(bill, books)]
    if problems or bill.date is None or bill.total is None:
        raise NotPostable(problems)
    codes = [books.tax_codes.get(line.tax_code_id) for line in bill.lines]
    date, total = bill.date, bill.total
    bill = _with_tax_taken_out(bill, codes)
    taxes = _tax_by_line(bill, codes)
    if books.reclaims_tax and (problems := list(_tax_problems(bill, codes, taxes))):
        raise NotPostable(problems)
    # The printed total wins, so any odd pennies go to the largest line.
    nets = [rounded(line.net, bill.currency) for line in bill.lines]
    nets[nets.index(max(nets, key=abs))] += total - sum(nets) - sum(taxes)
    return Posting(
        kind=bill.kind,
        supplier=supplier,
        number=bill.number,
        date=date,
        posting_date=bill.posting_date or date,
        due_date=bill.due_date or date,
        po_number=bill.po_number,
        currency=bill.currency,
        exchange_rate=bill.exchange_rate,
        paid_with=bill.paid_with,
        lines=tuple(
            _posted(line, net, tax, bill.currency, books)
            for line, net, tax in zip(bill.lines, nets, taxes, strict=True)
        ),
    )


def _header_problems(bill: BillContent, supplier: str, books: Books) -> Iterator[str]:
    if bill.kind == Kind.OTHER:
        yield "Say whether this is an invoice, a credit note or a receipt."
    needed = {"supplier": supplier, "date": bill.date, "currency": bill.currency}
    yield from (f"Enter the {name}." for name, value in needed.items() if not value)
    home = books.needs_rate_to
    if home and bill.currency not in ("", home) and not bill.exchange_rate:
        yield f"Enter the exchange rate: what 1 {bill.currency} was worth in {home} on its date."
    if bill.other_date:
        yield "Confirm the date, which can be read two ways."
    booked_on = bill.posting_date or bill.date
    if booked_on and books.lock_date and booked_on <= books.lock_date:
        yield f"The books are locked to {books.lock_date:%d %B %Y}. Choose a later posting date."
    if any(day and day.year not in YEARS for day in (bill.date, bill.due_date, booked_on)):
        yield "Check the year of each date."
    yield from _amount_problems(bill)


def _amount_problems(bill: BillContent) -> Iterator[str]:
    if bill.total is None:
        yield "Enter the total."
    elif bill.total < 0:
        yield "Make the amounts positive. Money back from a supplier is a credit note."
    elif abs(bill.rounding or ZERO) > max(Decimal(1), bill.total / 100):
        yield f"{bill.rounding:,} is too much to be rounding. Give it a line of its own."
    elif not bill.lines:
        yield "Add a line."
    elif not bill.adds_up:
        yield f"Make the lines and tax, now {bill.gross:,}, add up to the total of {bill.total:,}."
    if bill.looks_paid and not bill.paid_with:
        yield "Say how it was paid."


def _coding_problems(bill: BillContent, books: Books) -> Iterator[str]:
    lines = list(enumerate(bill.lines, 1))
    if uncoded := [at for at, line in lines if line.account_id not in books.accounts]:
        yield f"Choose an account for {_named(uncoded)}."
    untaxed = [at for at, line in lines if line.tax_code_id not in books.tax_codes]
    if books.reclaims_tax and untaxed:
        yield f"Choose a tax code for {_named(untaxed)}."
    if stale := [at for at, line in lines if not set(line.tracking_ids) <= books.tracking.keys()]:
        yield f"Change the archived tracking on {_named(stale)}."


def _named(positions: Sequence[int]) -> str:
    if len(positions) > 5:
        return f"{len(positions):,} lines"
    return f"line{'s' * (len(positions) > 1)} {', '.join(map(str, positions))}"


def _with_tax_taken_out(bill: BillContent, codes: Sequence[PostedTaxCode | None]) -> BillContent:
    """Divides a till's prices into net and tax afresh, if the chosen codes explain its tax.

    A till that prints prices with tax and no rates leaves the reader to take tax from all alike.
    """
    tax, nets = bill.tax or ZERO, [line.net for line in bill.lines]
    rates = [code.charged_rate if code else ZERO for code in codes]
    on_top = sum(net * rate / 100 for net, rate in zip(nets, rates, strict=True))
    has_rates = any(line.tax_rate is not None for line in bill.lines)
    if has_rates or abs(on_top - tax) <= _tax_leeway(bill):
        return bill
    prices = [sum(each, ZERO) for each in zip(nets, spread(tax, nets, bill.currency), strict=True)]
    within = [price * rate / (100 + rate) for price, rate in zip(prices, rates, strict=True)]
    if abs(sum(within) - tax) > _tax_leeway(bill):
        return bill
    parts = zip(bill.lines, prices, spread(tax, within, bill.currency), strict=True)
    return replace(bill, lines=tuple(replace(x, net=price - own) for x, price, own in parts))


def _tax_by_line(bill: BillContent, codes: Sequence[PostedTaxCode | None]) -> list[Decimal]:
    """Shares out the printed tax: by the printed rates, the chosen codes' rates, or else evenly."""
    tax = bill.tax or ZERO
    chosen = [code.charged_rate if code else ZERO for code in codes]
    printed = [
        rate if line.tax_rate is None else line.tax_rate
        for line, rate in zip(bill.lines, chosen, strict=True)
    ]
    for rates in (printed, chosen):
        shares = [line.net * rate / 100 for line, rate in zip(bill.lines, rates, strict=True)]
        if abs(sum(shares) - tax) <= _tax_leeway(bill):
            return spread(tax, shares, bill.currency)
    return spread(tax, [line.net for line in bill.lines], bill.currency)


def _tax_problems(
    bill: BillContent, codes: Sequence[PostedTaxCode | None], taxes: Sequence[Decimal]
) -> Iterator[str]:
    for code in dict.fromkeys(codes):
        if code is None or not (code.rate or code.reverse_charge):
            continue
        under = [index for index, each in enumerate(codes) if each == code]
        net = sum((bill.lines[index].net for index in under), ZERO)
        expected = rounded(net * code.charged_rate / 100, bill.currency)
        actual = sum(taxes[index] for index in under)
        if abs(expected - actual) > _tax_leeway(bill):
            yield (
                f"{code.name} on {net:,} means tax of {expected:,}, but the supplier charged "
                f"{actual:,}. Change the tax code or the tax."
            )


def _tax_leeway(bill: BillContent) -> Decimal:
    """Suppliers round tax by the line, and some by the unit."""
    return bill.leeway + smallest_unit(bill.currency) + abs(bill.tax or ZERO) / 200


def _posted(
    line: LineContent, net: Decimal, tax: Decimal, currency: str, books: Books
) -> PostedLine:
    code = books.tax_codes.get(line.tax_code_id) if books.reclaims_tax else None
    if code is None or not code.charged_rate:
        net, tax = net + tax, ZERO
    quantity, price = line.quantity, line.unit_price
    if not quantity or price is None or rounded(quantity * price, currency) != net:
        quantity = quantity or Decimal(1)
        price = _price_giving(net, quantity, currency)
    if price is None:
        quantity, price = Decimal(1), net
    return PostedLine(
        description=line.description,
        quantity=quantity,
        unit_price=price,
        net=rounded(net, currency),
        tax=rounded(tax, currency),
        account=books.accounts[line.account_id],
        tax_code=code,
        tracking=tuple(books.tracking[each] for each in line.tracking_ids),
    )


def _price_giving(net: Decimal, quantity: Decimal, currency: str) -> Decimal | None:
    """The shortest price that multiplies out to the net. Ledgers keep four places at most."""
    prices = (
        rounded(net / quantity, currency),
        (net / quantity).quantize(Decimal("0.0001"), context=ROOMY),
    )
    return next((price for price in prices if rounded(quantity * price, currency) == net), None)
