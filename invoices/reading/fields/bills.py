"""Finds a bill's fields by the labels beside them."""

import datetime as dt
import re
from collections.abc import Sequence
from decimal import Decimal

from invoices.reading.values import Box, Evidence, Kind, Line, Page, Reading, Recipient, Word

AMOUNT = re.compile(r"-?\d[\d.,]*[.,]\d\d(?!\d)")
LABELS = {
    "number": r"(?:invoice|credit note|receipt|rechnung|facture)\W*(?:number|no|nr|n°)\W+(\S+)",
    "date": r"\bdate\W+(\d{4}-\d\d-\d\d)",
    "due_date": r"\bdue\W+(\d{4}-\d\d-\d\d)",
    "po_number": r"purchase order\W+(\S+)",
    "currency": r"currency\W+([A-Z]{3})",
    "iban": r"IBAN\W+(\w{15,34})",
    "supplier_tax_number": r"VAT number\W+(\S+)",
    "addressee": r"bill to\W+(.+)",
    "bank_code": r"sort code\W+(\S+)",
    "bank_account": r"account number\W+(\S+)",
}
TOTAL = re.compile(r"(?i)\btotal|totaal|gesamt|summe|payable|payer")
LINE = re.compile(r"(.+) (-?[\d.]+) (-?[\d.]+) (-?\d+\.\d\d)")


def _rows(page: Page) -> list[tuple[str, Box]]:
    rows: list[list[Word]] = []
    for word in sorted(page.words, key=lambda word: word.box.top + word.box.bottom):
        if rows and (word.box.top + word.box.bottom) / 2 < rows[-1][0].box.bottom:
            rows[-1].append(word)
        else:
            rows.append([word])
    ordered = [sorted(row, key=lambda word: word.box.left) for row in rows]
    return [(" ".join(word.text for word in row), row[-1].box) for row in ordered]


def _amount(text: str) -> Decimal:
    return Decimal(re.sub(r"[.,]", "", text)).scaleb(-2)


def read_as_one_bill(pages: Sequence[Page], recipient: Recipient) -> Reading:
    rows = [row for page in pages for row in _rows(page)]
    found: dict[str, str] = {}
    amounts: dict[str, Decimal] = {}
    evidence: dict[str, Evidence] = {}
    lines = []
    for text, box in rows:
        for name, pattern in LABELS.items():
            if name not in found and (match := re.search(pattern, text, re.IGNORECASE)):
                found[name] = match[1]
                evidence[name] = Evidence(pages[0].source, 0.9, box, match[1])
        if match := LINE.fullmatch(text):
            quantity, price, net = (Decimal(each) for each in match.groups()[1:])
            lines.append(Line(match[1], net, quantity, price, box=box))
        elif printed := AMOUNT.findall(text):
            value, name = abs(_amount(printed[-1])), "total" if TOTAL.search(text) else ""
            name = {"Subtotal": "net", "Tax": "tax"}.get(text.split()[0], name)
            if name and value >= amounts.get(name, 0) and "due" not in text.casefold():
                amounts[name] = value
                evidence[name] = Evidence(pages[0].source, 0.9, box, printed[-1])
    dates = {name: dt.date.fromisoformat(found[name]) for name in found if name.endswith("date")}
    adds_up = amounts.get("net", 0) + amounts.get("tax", 0) == amounts.get("total")
    is_credit = any("credit note" in text.casefold() for text, _ in rows)
    return Reading(
        kind=Kind.CREDIT_NOTE if is_credit else Kind.INVOICE,
        supplier=rows[0][0] if rows else None,
        supplier_tax_number=found.get("supplier_tax_number"),
        addressee=found.get("addressee"),
        number=found.get("number"),
        date=dates.get("date"),
        due_date=dates.get("due_date"),
        po_number=found.get("po_number"),
        currency=found.get("currency", recipient.currency),
        iban=found.get("iban"),
        bank_code=found.get("bank_code"),
        bank_account=found.get("bank_account"),
        net=amounts.get("net"),
        tax=amounts.get("tax"),
        total=amounts.get("total"),
        lines=tuple(lines),
        pages=tuple(page.number for page in pages),
        evidence=evidence,
        sure=adds_up and {"number", "date", "currency"} <= found.keys(),
        doubts=() if adds_up else ("Net and tax do not make the total.",),
    )


def find_bills(pages: Sequence[Page], recipient: Recipient) -> tuple[Reading, ...]:
    return (read_as_one_bill(pages, recipient),)
