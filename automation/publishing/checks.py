"""What to look for before a bill is sent, and after."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from automation.ledgers.interface import BANK_DELAY, Survey
from automation.ledgers.values import LedgerBill, Ref, Status
from automation.wording import amount, day
from invoices.money import CARD_LEEWAY, ZERO
from invoices.names import digits_of, number_key
from matching.checks.duplicates import is_named_in

# A value's name, what was approved, and what the ledger shows.
Difference = tuple[str, str, str]
# Gives the name of an "account", a "tax_code" or a "tracking" option.
Namer = Callable[[str, Ref], str]
# Ledgers round a rate, and two of them keep it the other way up.
RATE_LEEWAY = Decimal("0.001")


@dataclass(frozen=True)
class Ordered:
    """An order line, as it was known when the bill was approved."""

    label: str
    billed_before: Decimal


def itself(bill: LedgerBill, survey: Survey) -> LedgerBill | None:
    return next((each for each in _live(survey) if each.marker == bill.marker), None)


def twins(bill: LedgerBill, survey: Survey) -> list[LedgerBill]:
    """Those that may be this same bill, or the spending that it is for."""
    return [each for each in _live(survey) if _same_paper(bill, each) or _same_spending(bill, each)]


def _same_paper(bill: LedgerBill, other: LedgerBill) -> bool:
    if (other.supplier, other.is_credit) != (bill.supplier, bill.is_credit):
        return False
    ours, theirs = number_key(bill.number), number_key(other.number)
    if ours and theirs:
        # Someone keying in INV-1001 often types 1001.
        abridged = digits_of(ours) == digits_of(theirs) != "" and bill.total == other.total
        # Suppliers start their numbers again each year.
        return (ours == theirs or abridged) and _apart(bill, other) < dt.timedelta(300)
    return bill.total == other.total and bill.date in (other.date, other.posting_date)


def held_spending(bill: LedgerBill, survey: Survey) -> list[LedgerBill]:
    """Spending in the ledger that this receipt is surely for, the nearest in date first."""
    if not bill.paid_from:
        return []  # Only a person can say that a bill which looks unpaid has been paid.
    exact = (x for x in _live(survey) if x.currency == bill.currency and _same_spending(bill, x))
    fitting = (each for each in exact if _names_supplier(each, bill))
    return sorted(fitting, key=lambda each: _apart(bill, each))


def _same_spending(bill: LedgerBill, other: LedgerBill) -> bool:
    if not other.paid_from or bill.is_credit != other.is_credit or _apart(bill, other) > BANK_DELAY:
        return False
    if not (bill.paid_from or _names_supplier(other, bill)):
        return False
    if bill.currency == other.currency:
        return bill.total == other.total
    ours, theirs = (x.total * (x.exchange_rate or 1) for x in (bill, other))
    return abs(ours - theirs) <= ours * CARD_LEEWAY or _names_supplier(other, bill)


def _apart(one: LedgerBill, other: LedgerBill) -> dt.timedelta:
    return abs(one.posting_date - other.posting_date)


def _names_supplier(spending: LedgerBill, bill: LedgerBill) -> bool:
    wording = [spending.supplier_name, spending.number, *(x.description for x in spending.lines)]
    return spending.supplier == bill.supplier or is_named_in(" ".join(wording), bill.supplier_name)


def named(twin: LedgerBill) -> str:
    if not twin.paid_from:
        return f"{twin.number or 'a bill'} from {twin.supplier_name}"
    wording = twin.supplier_name or next((each.description for each in twin.lines), "")
    return f"spending as “{wording}”" if wording else "spending"


def _live(survey: Survey) -> list[LedgerBill]:
    return [each for each in survey.similar if each.status != Status.GONE]


def overbilled(bill: LedgerBill, survey: Survey, known: Mapping[Ref, Ordered]) -> Iterator[str]:
    taking: dict[Ref, Decimal] = defaultdict(Decimal)
    for line in bill.lines:
        if line.order_line and not bill.is_credit:
            taking[line.order_line] += line.quantity
    for ref, quantity in taking.items():
        now = survey.order_lines.get(ref)
        if now is None:
            yield f"{known[ref].label} has been closed or removed"
            continue
        received = sum((each.quantity for each in now.receipts), ZERO)
        most = min(now.quantity, received) if now.needs_receipt else now.quantity
        if now.billed > known[ref].billed_before and now.billed + quantity > most:
            billed, most = now.billed.normalize(), most.normalize()
            yield f"{known[ref].label} has meanwhile been billed for {billed:,f} of {most:,f}"


def differences(
    sent: LedgerBill, seen: LedgerBill, name_of: Namer, *, adopted: bool = False
) -> list[Difference]:
    """What the ledger already held keeps the bank's date and wording, and that is no difference."""
    found: list[Difference] = []
    if sent.supplier != seen.supplier and not (adopted and seen.paid_from):
        found.append(("supplier", sent.supplier_name, seen.supplier_name))
    approved, shown = _facts(sent), _facts(seen)
    ignored: Collection[str] = ()
    if adopted:
        ignored = ("number", "date", "posting date", "due date") if seen.paid_from else ("number",)
    if not (sent.tax or seen.tax):
        ignored = (*ignored, "tax")
    found += [
        (name, approved[name], value)
        for name, value in shown.items()
        if name in approved and name not in ignored and value != approved[name]
    ]
    ours, theirs = _by_account(sent), _by_account(seen)
    # On one account, a different net has already shown in the tax or the total.
    if len({*ours, *theirs}) > 1:
        found += [
            (
                name_of("account", ref),
                amount(ours[ref], sent.currency),
                amount(theirs[ref], seen.currency),
            )
            for ref in {**ours, **theirs}
            if ours[ref] != theirs[ref]
        ]
    found += _coding_differences(sent, seen, name_of)
    rate, booked = sent.exchange_rate, seen.exchange_rate
    if (
        rate
        and booked
        and sent.currency == seen.currency
        and abs(booked - rate) > rate * RATE_LEEWAY
    ):
        found.append(("exchange rate", f"{rate:f}", f"{booked:f}"))
    if sent.status == Status.POSTED and seen.status == Status.DRAFT:
        found.append(("state", "posted", "draft"))
    return found


def _facts(bill: LedgerBill) -> dict[str, str]:
    dates = {"date": bill.date, "posting date": bill.posting_date}
    due = {} if bill.is_credit or bill.paid_from else {"due date": day(bill.due_date)}
    return {
        "kind": "credit note" if bill.is_credit else "bill",
        "number": bill.number,
        **{name: day(date) for name, date in dates.items() if date},
        **due,
        "tax": amount(bill.tax, bill.currency),
        "total": amount(bill.total, bill.currency),
    }


def _coding_differences(sent: LedgerBill, seen: LedgerBill, name_of: Namer) -> Iterator[Difference]:
    """These can differ with no amount differing: a reverse charge adds as little as zero rating."""

    def in_words(kind: str, refs: set[Ref]) -> str:
        return ", ".join(sorted(name_of(kind, each) for each in refs)) or "none"

    codes = [{line.tax_code for line in x.lines} - {""} for x in (sent, seen)]
    options = [{each for line in x.lines for each in line.tracking} for x in (sent, seen)]
    for kind, (ours, theirs) in {"tax_code": codes, "tracking": options}.items():
        if ours != theirs:
            yield kind.replace("_", " "), in_words(kind, ours), in_words(kind, theirs)


def _by_account(bill: LedgerBill) -> dict[Ref, Decimal]:
    sums: dict[Ref, Decimal] = defaultdict(Decimal)
    for line in bill.lines:
        sums[line.account] += line.net
    return sums
