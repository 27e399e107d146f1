"""What the checks measure, before any of them has passed judgement."""

from collections import defaultdict
from decimal import Decimal
from statistics import median

from invoices.content import BillContent
from invoices.money import ZERO, smallest_unit
from invoices.reading.values import Kind
from matching.checks import document, supplier
from matching.checks.books import Books
from matching.checks.duplicates import compare
from matching.checks.order_lines import needs_receipt, price_allowance, price_difference
from matching.checks.order_search import has_no_items
from matching.checks.orders import Match, is_carriage, terms_for

# What does not apply is left out, or None.
Measurements = dict[str, float | Decimal | None]

# Each as a reason for a reviewer. A pair is the wording for when it is zero, and when it is not.
WORDING: dict[str, str | tuple[str, str]] = {
    "is_other": ("It reads as a bill", "It does not read as a bill"),
    "is_credit": ("It is not a credit note", "It is a credit note"),
    "is_receipt": ("It is not a receipt", "It is a receipt"),
    "totals_gap": ("It adds up", "Its total is out by {:,.1f} times what rounding explains"),
    "tax_gap": ("Its tax fits its rates", "Its tax is out by {:,.1f} times what rounding explains"),
    "two_dates": ("Its date is plain", "Its date can be read in two ways"),
    "days_locked": ("Its period is open", "It falls {:,.0f} days into the locked period"),
    "paid_share": ("It shows no payment", "It shows {:.0%} as paid"),
    "addressee": "The addressee's name is {:.0f}% like the business's",
    "known_supplier": ("The supplier is not on file", "The supplier is on file"),
    "other_tax_number": ("No tax number conflicts", "Its tax number is not the one on file"),
    "strange_bank": ("It has no new bank details", "Its bank details are not on file"),
    "spare_payment": ("No payment on file fits it", "A payment on file fits it"),
    "past_bills": "The supplier has {:,.0f} recent bills",
    "over_usual": "It is {:.0%} of the amount that would be unusual",
    "over_most": "It is {:,.1f} times the supplier's largest recent bill",
    "series": "{:.0f} earlier bills have a like amount",
    "shortest_gap": "Like bills have come at least {:,.0f} days apart",
    "longest_gap": "Like bills have come at most {:,.0f} days apart",
    "same_file": ("The file is new", "The same file has been seen before"),
    "same_amounts": "{:,.0f} other bills have its amount",
    "twin_supplier": (
        "The nearest bill is another supplier's",
        "The nearest bill is this supplier's",
    ),
    "twin_number": ("No other bill has its number", "Another bill has its number"),
    "twin_distance": "The nearest bill's number differs in {:.0f} places",
    "twin_amount": ("The nearest bill is for another amount", "Another bill has its amount"),
    "twin_days": "The nearest bill is {:,.0f} days away",
    "twin_year": (
        "The nearest bill is from another year",
        "The nearest bill is from the same year",
    ),
    "twin_mixed": ("The nearest bill is of its own kind", "It makes an invoice and receipt pair"),
    "twin_imported": ("The nearest bill came as a document", "The nearest bill is in the history"),
    "twin_order": (
        "The nearest bill quotes no other order",
        "The nearest bill is for another order",
    ),
    "orders": ("No order was found for it", "Orders found for it: {:.0f}"),
    "orders_billed": ("It takes from no order", "Orders that it takes from: {:.0f}"),
    "unknown_numbers": ("It quotes no unknown order", "It quotes an order that is not on file"),
    "doubtful_orders": ("No order is in doubt", "Orders that it may be for: {:.0f}"),
    "others_orders": ("The order is this supplier's", "The order is another supplier's"),
    "closed_orders": ("The order is open", "The order is closed"),
    "other_currencies": ("The currency is the order's", "The currency is not the order's"),
    "no_items": ("It lists its items", "It lists no items"),
    "unit_clashes": ("Its units fit the order's", "Lines whose units do not convert: {:.0f}"),
    "least_sameness": "Its least like line is {:.0%} like the order's",
    "unordered": ("Every line is on the order", "{:.0%} of its value is not on the order"),
    "price_gap": (
        "Its prices are the order's",
        "Its largest price difference is {:.0%} of the tolerance",
    ),
    "price_sum": ("Its prices add nothing", "Its price differences come to {:.0%} of the limit"),
    "over_ordered": ("It is within what was ordered", "A line is {:.0%} over what was ordered"),
    "over_received": ("It is within what was received", "A line is {:.0%} over what was received"),
    "unreceived": ("Goods have come for each line", "Lines with no goods to bill yet: {:.0f}"),
    "three_way": ("No goods receipt is needed", "Its goods need a receipt"),
    "to_come": ("All that was ordered has arrived", "{:.0%} of an order line is still to come"),
}
NAMES = tuple(WORDING)


def as_row(measurements: Measurements) -> list[float]:
    return [float("nan" if (value := measurements.get(name)) is None else value) for name in NAMES]


def in_words(name: str, value: float) -> str:
    wording = WORDING[name]
    words = (wording if isinstance(wording, str) else wording[bool(value)]).format(value)
    return words[0].lower() + words[1:]


def measure(bill: BillContent, books: Books, match: Match) -> Measurements:
    """Gaps are measured against the tolerances, so that one model serves any that are set."""
    return {
        **_document(bill, books),
        **_supplier(bill, books),
        **_nearest_bill(bill, books),
        **_orders(bill, match),
        **(_lines(bill, books, match) if match.search.orders else {}),
    }


def _document(bill: BillContent, books: Books) -> Measurements:
    penny, tax, booked = (
        smallest_unit(bill.currency),
        bill.tax or ZERO,
        bill.posting_date or bill.date,
    )
    span = document.tax_at_printed_rates(bill, books)
    gap = None if bill.total is None else abs(bill.gross - bill.total)
    locked = (books.lock_date - booked).days + 1 if booked and books.lock_date else 0
    paid = 1 if bill.looks_paid else (bill.paid or ZERO) / (bill.total or 1)
    return {
        "is_other": bill.kind == Kind.OTHER,
        "is_credit": bill.kind == Kind.CREDIT_NOTE,
        "is_receipt": bill.kind == Kind.RECEIPT and not bill.paid_with,
        "totals_gap": gap and gap / (bill.leeway or penny),
        "tax_gap": max(span[0] - tax, tax - span[1], ZERO) / (bill.leeway + penny) if span else 0,
        "two_dates": bool(bill.date and bill.other_date),
        "days_locked": max(locked, 0),
        "paid_share": 0 if bill.paid_with or bill.kind == Kind.CREDIT_NOTE else paid,
        "addressee": supplier.addressee_likeness(bill, books),
    }


def _supplier(bill: BillContent, books: Books) -> Measurements:
    past = supplier.past_amounts(bill, books)
    apart = supplier.gaps(bill, supplier.series(bill, books))
    unusual = median(past) * books.limits.unusual_multiple if past else None
    return {
        "known_supplier": bool(bill.supplier_id),
        "other_tax_number": supplier.has_other_tax_number(bill, books),
        "strange_bank": bool(supplier.strange_accounts(bill, books)),
        "spare_payment": not bill.paid_with and bool(supplier.settling_payment(bill, books)),
        "past_bills": len(past),
        "over_usual": unusual and bill.lines_net / unusual,
        "over_most": bill.lines_net / max(past) if past else None,
        "series": len(apart),
        "shortest_gap": min(apart, default=None),
        "longest_gap": max(apart, default=None),
    }


def _nearest_bill(bill: BillContent, books: Books) -> Measurements:
    is_credit = bill.kind == Kind.CREDIT_NOTE
    alike = [
        compare(bill, x) for x in books.lookalikes if (x.kind == Kind.CREDIT_NOTE) == is_credit
    ]
    counts: Measurements = {
        "same_file": any(each.same_file for each in books.lookalikes),
        "same_amounts": sum(each.same_amount for each in alike),
    }
    if not alike:
        return counts | {"twin_number": False, "twin_amount": False}
    it = min(alike, key=lambda x: (not (x.same_number or x.same_digits), abs(x.days or 0)))
    return counts | {
        "twin_supplier": it.other.same_supplier,
        "twin_number": it.same_number or it.same_digits,
        "twin_distance": it.number_distance,
        "twin_amount": it.same_amount,
        "twin_days": it.days and abs(it.days),
        "twin_year": it.same_year,
        "twin_mixed": it.mixed,
        "twin_imported": it.other.was_imported,
        "twin_order": it.other_order,
    }


def _orders(bill: BillContent, match: Match) -> Measurements:
    search = match.search
    return {
        "orders": len(search.orders),
        "orders_billed": len({pair.order.id for pair, _ in match.pairs}),
        "unknown_numbers": len(search.unknown),
        "doubtful_orders": len(search.rivals) + bool(search.spent),
        "others_orders": sum(not order.is_theirs for order in search.orders),
        "closed_orders": sum(order.closed for order in search.orders),
        "other_currencies": sum(bill.currency not in ("", x.currency) for x in search.orders),
        "no_items": has_no_items(bill),
    }


def _lines(bill: BillContent, books: Books, match: Match) -> Measurements:
    terms, pairs = terms_for(bill, books), [pair for pair, _ in match.pairs]
    limits, in_all = terms.limits, defaultdict[int, Decimal](Decimal)
    for pair in pairs:
        in_all[pair.line.id] += pair.quantity

    def excess(quantity: Decimal, most: Decimal) -> Decimal:
        return max(
            round(quantity / (most or Decimal("0.01")) - 1, 5) - limits.quantity_percent / 100, ZERO
        )

    totals = [(pair.line.billed + in_all[pair.line.id], pair) for pair in pairs]
    goods = [(total, pair.line) for total, pair in totals if needs_receipt(pair, limits)]
    carriage = sum(line.net for _, line in match.unpaired if is_carriage(line))
    unordered = sum(line.net for _, line in match.unpaired) - min(carriage, limits.charges_amount)
    ordered = [x for order in match.search.orders for x in order.lines if x.quantity > 0]
    return {
        "unit_clashes": sum(pair.units_clash for pair in pairs),
        "least_sameness": min((pair.sameness for pair in pairs), default=None),
        "unordered": unordered / (bill.lines_net or 1),
        "price_gap": max(
            (abs(price_difference(pair)) / price_allowance(pair, terms) for pair in pairs),
            default=0,
        ),
        "price_sum": max(sum(map(price_difference, pairs), ZERO), ZERO)
        / (limits.price_amount or 1),
        "over_ordered": max((excess(total, x.line.quantity) for total, x in totals), default=0),
        "over_received": max((excess(n, x.received) for n, x in goods if x.waiting > 0), default=0),
        "unreceived": sum(line.waiting <= 0 for _, line in goods),
        "three_way": bool(goods),
        "to_come": max(
            (
                max(1 - line.received / line.quantity - limits.quantity_percent / 100, ZERO)
                for line in ordered
                if not line.is_service
            ),
            default=0,
        ),
    }
