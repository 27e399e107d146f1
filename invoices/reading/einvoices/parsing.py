"""From an e-invoice's XML to a bill."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import fields, replace
from decimal import Decimal
from functools import cache

from lxml import etree
from stdnum import iban

from invoices.money import ZERO
from invoices.reading import limits
from invoices.reading.einvoices import syntaxes
from invoices.reading.einvoices.syntaxes import Syntax
from invoices.reading.soundness import adds_up, lines_add_up
from invoices.reading.values import (
    Charge,
    Evidence,
    Kind,
    Line,
    Payee,
    Reading,
    Source,
    TaxBand,
    Unreadable,
)

AMOUNT = re.compile(r"[+-]?(\d{1,14}(\.\d{0,20})?|\.\d{1,20})", re.ASCII)
REQUIRED = ("supplier", "number", "date", "currency", "total")
# Rounding, of a rate's tax or of the amount due, stays under one unit of the currency.
ROUNDING = 1
LINE = re.compile(rb"<(?:\w+:)?(?:InvoiceLine|CreditNoteLine|IncludedSupplyChainTradeLineItem)\b")


def read_einvoice(data: bytes) -> Reading:
    # Parsed, a long run of small lines takes ten times its size. Some may be sub-lines.
    if (lines := sum(1 for _ in LINE.finditer(data))) > 10 * limits.LINES:
        limits.check_lines(lines)
    root = parse_document(data)
    if root.tag in syntaxes.OTHER_DOCUMENTS:
        terms = Terms(root, syntaxes.UBL)
        return Reading(
            Kind.OTHER,
            other_kind=syntaxes.OTHER_DOCUMENTS[root.tag],
            supplier=terms.text("supplier"),
            number=terms.text("number"),
            date=terms.date("date"),
        )
    syntax = syntaxes.SYNTAXES[root.tag]
    terms = Terms(root, syntax, Terms(root, syntax).text("currency") or "")
    bill = _bill(terms)
    doubts = (*_doubts(bill), *_about_its_tax(bill), *_about_its_standing(terms, bill))
    if bill.kind != Kind.OTHER and bill.total is not None and bill.total < 0:
        bill = _as_credit_note(bill)
    known = [each.name for each in fields(bill) if getattr(bill, each.name)]
    evidence = dict.fromkeys(known, Evidence(Source.XML, 1.0))
    return replace(bill, evidence=evidence, doubts=doubts, sure=not doubts and not bill.other_kind)


def parse_document(data: bytes) -> etree._Element:
    # Large text nodes are allowed because an e-invoice may carry its attachments.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            f"The XML is damaged at line {error.lineno}. Ask for it to be sent again."
        ) from error
    if root.getroottree().docinfo.doctype:
        raise Unreadable("The XML has a DOCTYPE, which no e-invoice has. Ask for UBL or CII.")
    for element in root.iter(etree.Element):
        name = element.tag.rpartition("}")[2]
        element.tag = syntaxes.ZUGFERD_1_NAMES.get(name, name)
    # Peppol delivers a document inside an envelope.
    for element in root if root.tag == "StandardBusinessDocument" else [root]:
        is_known = element.tag in syntaxes.SYNTAXES or element.tag in syntaxes.OTHER_DOCUMENTS
        if is_known and element.xpath("ID | ExchangedDocument"):
            return element
    raise Unreadable("The XML is not a UBL or CII e-invoice. Send one of those, or a PDF.")


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path)


class Terms:
    """One element's values, by the names in a syntax."""

    def __init__(self, element: etree._Element, syntax: Syntax, currency: str = "") -> None:
        self.element, self.syntax, self.currency = element, syntax, currency

    def _find(self, term: str) -> list[etree._Element | str]:
        paths = (_compiled(path) for path in self.syntax[term])
        return [each for path in paths for each in path(self.element, currency=self.currency)]

    def each(self, term: str) -> list["Terms"]:
        return [Terms(element, self.syntax, self.currency) for element in self._find(term)]

    def text(self, term: str) -> str | None:
        texts = (each if isinstance(each, str) else each.text for each in self._find(term))
        return next((" ".join(text.split()) for text in texts if text and text.strip()), None)

    def amount(self, term: str) -> Decimal | None:
        text = self.text(term)
        if text and not AMOUNT.fullmatch(text):
            raise Unreadable(f"The e-invoice gives “{text[:40]}” as an amount. Ask for a new one.")
        return Decimal(text) if text else None

    def date(self, term: str) -> dt.date | None:
        if not (text := self.text(term)):
            return None
        try:
            return dt.date.fromisoformat(text.replace("-", "")[:8])
        except ValueError as error:
            raise Unreadable(
                f"The e-invoice gives “{text[:40]}” as a date. Ask for a new one."
            ) from error


def _bill(terms: Terms) -> Reading:
    code = terms.text("type") or ""
    is_credit = terms.element.tag.endswith("CreditNote") or code in syntaxes.CREDIT_TYPES
    kind = Kind.CREDIT_NOTE if is_credit else Kind.INVOICE
    items, bands = terms.each("lines"), terms.each("bands")
    limits.check_lines(len(items))
    # IBANs first, as a page's are.
    accounts = sorted(dict.fromkeys(_accounts(terms)), key=lambda each: not each.iban)
    tax, total = terms.amount("tax") or ZERO, _total(terms)
    net = terms.amount("net")
    return Reading(
        kind=Kind.OTHER if code in syntaxes.OTHER_TYPES else kind,
        other_kind=syntaxes.OTHER_TYPES.get(code, ""),
        supplier=terms.text("supplier"),
        supplier_tax_number=terms.text("supplier_tax_number"),
        supplier_country=terms.text("supplier_country"),
        addressee=terms.text("addressee"),
        number=terms.text("number"),
        date=terms.date("date"),
        due_date=terms.date("due_date"),
        po_number=terms.text("po_number"),
        currency=terms.currency or None,
        net=total - tax if net is None and total is not None else net,
        tax=tax,
        total=total,
        paid=terms.amount("paid") or None,
        reverse_charge=any(band.text("band.category") in ("AE", "K") for band in bands),
        lines=tuple(_line(item) for item in items),
        charges=tuple(_charge(charge) for charge in terms.each("charges")),
        tax_bands=tuple(_band(band) for band in bands),
    ).paying(*accounts or [Payee()])


def _accounts(terms: Terms) -> Iterator[Payee]:
    for account in terms.each("accounts"):
        number = account.text("account.number") or ""
        if re.match(r"[A-Z]{2}\d\d", iban.compact(number)):
            yield Payee(iban.compact(number))
        elif any(map(str.isalnum, number)):
            yield Payee(None, account.text("account.bank_code"), number)


def _total(terms: Terms) -> Decimal | None:
    total, payable = terms.amount("total"), terms.amount("payable")
    # Plain UBL, unlike EN 16931, may give only what is left to pay.
    return payable + (terms.amount("paid") or 0) if total is None and payable is not None else total


def _line(item: Terms) -> Line:
    price, per = item.amount("line.price"), item.amount("line.price_per")
    unit = item.text("line.unit") or ""
    return Line(
        description=item.text("line.description") or "",
        net=item.amount("line.net") or ZERO,
        quantity=item.amount("line.quantity"),
        unit_price=price / per if price and per and per != 1 else price,
        tax_rate=item.amount("line.rate"),
        sku=item.text("line.sku") or "",
        unit=syntaxes.UNITS.get(unit, unit),
        po_number=item.text("line.po_number") or "",
    )


def _charge(charge: Terms) -> Charge:
    is_discount = charge.text("charge.is_charge") in ("false", "0")
    amount = charge.amount("charge.net") or ZERO
    return Charge(
        charge.text("charge.description") or ("Discount" if is_discount else "Charge"),
        -amount if is_discount else amount,
        charge.amount("charge.rate"),
    )


def _band(band: Terms) -> TaxBand:
    return TaxBand(
        band.amount("band.rate") or ZERO, band.amount("band.net"), band.amount("band.tax") or ZERO
    )


def _doubts(bill: Reading) -> tuple[str, ...]:
    doubts = [f"The e-invoice gives no {name}." for name in REQUIRED if getattr(bill, name) is None]
    if bill.lines and not lines_add_up(bill):
        doubts.append("The e-invoice's lines do not add up to its net amount.")
    if bill.total is not None and not adds_up(bill):
        doubts.append("The e-invoice's net amount and tax do not make its total.")
    if bill.kind == Kind.CREDIT_NOTE and (bill.total or 0) < 0:
        doubts.append("The credit note's total is negative, which may make it a charge.")
    if any(x.iban and not iban.is_valid(x.iban, check_country=False) for x in bill.accounts):
        doubts.append("The IBAN's check digits are wrong.")
    return tuple(doubts)


def _about_its_tax(bill: Reading) -> Iterator[str]:
    if bill.tax_bands and sum(band.tax for band in bill.tax_bands) != bill.tax:
        yield "The e-invoice's tax at each rate does not add up to its tax."
    for band in bill.tax_bands:
        if band.rate and band.net and abs(band.net * band.rate / 100 - band.tax) >= ROUNDING:
            yield f"The e-invoice's tax of {band.tax} is not {band.rate}% of {band.net}."


def _about_its_standing(terms: Terms, bill: Reading) -> Iterator[str]:
    """What it says of itself that makes it other than a plain debt of its total."""
    code, payable = terms.text("type"), terms.amount("payable")
    if terms.element.tag.startswith("SelfBilled") or code in syntaxes.SELF_BILLED_TYPES:
        yield "The e-invoice is self-billed, so it may be a sale."
    elif code == syntaxes.CORRECTED_TYPE:
        yield "The e-invoice corrects an earlier one, which may have been booked."
    elif code and code not in syntaxes.PLAIN_TYPES | syntaxes.CREDIT_TYPES and not bill.other_kind:
        yield f"The e-invoice's type, {code[:10]}, is not that of a plain invoice or credit note."
    elif bill.kind == Kind.INVOICE and (earlier := terms.text("earlier")):
        yield f"The e-invoice follows {earlier[:40]}, which it may replace or include."
    if withheld := terms.amount("withheld"):
        yield f"The e-invoice has {withheld} withheld for the tax office."
    if terms.text("is_test") in ("true", "1"):
        yield "The e-invoice is marked as a test."
    if bill.total is not None and payable is not None:
        unpaid = bill.total - (bill.paid or 0)
        if abs(unpaid - payable) >= ROUNDING:
            yield f"The e-invoice asks for {payable}, but {unpaid} of its total is unpaid."


def _as_credit_note(bill: Reading) -> Reading:
    """Every sign flips together, so that lines of mixed signs still add up."""
    return replace(
        bill,
        kind=Kind.CREDIT_NOTE,
        net=_minus(bill.net),
        tax=_minus(bill.tax),
        total=_minus(bill.total),
        paid=_minus(bill.paid),
        lines=tuple(_credited(line) for line in bill.lines),
        charges=tuple(replace(charge, net=-charge.net) for charge in bill.charges),
        tax_bands=tuple(TaxBand(band.rate, _minus(band.net), -band.tax) for band in bill.tax_bands),
    )


def _credited(line: Line) -> Line:
    if line.unit_price is not None and line.unit_price < 0:
        return replace(line, net=-line.net, unit_price=-line.unit_price)
    return replace(line, net=-line.net, quantity=_minus(line.quantity))


def _minus(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else -amount
