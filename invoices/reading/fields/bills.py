"""Puts a document's fields together as a reading."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from invoices.reading.fields.cautions import cautions, says_paid
from invoices.reading.fields.doubts import CONFIDENT, doubts_about
from invoices.reading.fields.header import read_header
from invoices.reading.fields.kinds import has_term, is_till_roll, kind_of
from invoices.reading.fields.lessons import Lesson, lessons_for, taught
from invoices.reading.fields.lines import lines_and_charges
from invoices.reading.fields.places import currency_in
from invoices.reading.fields.ranker import shipped_ranker
from invoices.reading.fields.scores import ScoredPage, score_pages
from invoices.reading.fields.splitting import split
from invoices.reading.fields.sums import Sums, find_sums
from invoices.reading.fields.taxes import tax_bands, without_reverse_charge
from invoices.reading.fields.terms import wording
from invoices.reading.values import Evidence, Kind, Page, Reading, Recipient


def load_reference_data() -> None:
    """Loads the reference data now, so that forked children need not each do so."""
    shipped_ranker()
    wording("invoice")
    currency_in("GB")


def find_bills(
    pages: Sequence[Page], recipient: Recipient, lessons: Sequence[Lesson] = ()
) -> tuple[Reading, ...]:
    """Every document in a file, in order. Each page belongs to exactly one of them."""
    return tuple(_read(group, recipient, lessons) for group in split(score_pages(pages)))


def read_as_one_bill(
    pages: Sequence[Page], recipient: Recipient, lessons: Sequence[Lesson] = ()
) -> Reading:
    """For pages that a reviewer has split off or merged."""
    return _read(score_pages(pages), recipient, lessons)


def _read(group: Sequence[ScoredPage], recipient: Recipient, lessons: Sequence[Lesson]) -> Reading:
    numbers = tuple(page.layout.page.number for page in group)
    pages = [page for page in group if page.candidates]
    if not pages:
        return Reading(Kind.OTHER, "blank page", pages=numbers, doubts=("No words were found.",))
    lessons = lessons_for(pages, lessons)
    pages = taught([without_reverse_charge(page) for page in pages], lessons)
    sums = find_sums(pages)
    header = read_header(pages, sums.total.picks if sums else (), recipient, lessons)
    kind, other_kind, title, is_clear = kind_of(pages, header.number_label)
    if kind is not Kind.OTHER and sums and sums.is_negative:
        kind = Kind.CREDIT_NOTE
    if not is_clear and not title and (not sums or sums.total.probability < 0.02):
        kind, other_kind = Kind.OTHER, "letter"
    if title:
        header.evidence["kind"] = title.pick.evidence(title.pick.probability)
    text, dates = header.texts.get, header.dates.get
    if (
        is_till_roll(pages[0])
        and text("number")
        and header.evidence["number"].confidence < CONFIDENT
    ):
        # A receipt needs no number, so one in doubt is left out.
        del header.texts["number"], header.evidence["number"]
    bill = Reading(
        kind=kind,
        other_kind=other_kind,
        supplier=text("supplier"),
        supplier_tax_number=text("supplier_tax_number"),
        supplier_country=text("supplier_country"),
        addressee=text("addressee"),
        number=text("number"),
        date=dates("date"),
        other_date=dates("other_date"),
        due_date=dates("due_date"),
        po_number=text("po_number"),
        currency=text("currency"),
        reverse_charge=has_term(pages, "reverse_charge") and not (sums and sums.tax_amount),
        pages=numbers,
        evidence=header.evidence,
    ).paying(*header.payees)
    if sums:
        bill = _with_sums(bill, sums, pages)
    if kind is Kind.OTHER:
        return replace(
            bill,
            doubts=(f"This is not a bill: it reads as a {other_kind}.".replace("a o", "an o"),),
        )
    doubts = [*doubts_about(bill, sums), *header.doubts]
    doubts += cautions(bill, sums, title, pages) if sums else ()
    doubts += [] if is_clear else ["The document does not plainly say that it is a bill."]
    return replace(bill, sure=not doubts, doubts=tuple(doubts))


def _with_sums(bill: Reading, sums: Sums, pages: Sequence[ScoredPage]) -> Reading:
    source, at_till = pages[0].layout.page.source, is_till_roll(pages[0])
    bands = tax_bands(sums.bands, sums.rates, sums.net.value, sums.tax_amount)
    lines, charges = lines_and_charges(sums, bands, bill.currency)
    if at_till and sums.is_borne_out and not sums.items_add_up:
        # A faded item need not hold up a receipt whose total is proven.
        lines, charges = (), ()
    found = {"total": sums.total, "net": sums.net, "tax": sums.tax, "paid": sums.paid}
    evidence = {
        name: choice.evidence if choice.picks else Evidence(source, round(choice.probability, 3))
        for name, choice in found.items()
        if choice
    }
    paid: Decimal | None = sums.paid.value if sums.paid else None
    if bill.kind is Kind.RECEIPT or (bill.kind is Kind.INVOICE and not paid and says_paid(pages)):
        paid = sums.total.value
    return replace(
        bill,
        net=sums.net.value,
        tax=sums.tax.value if sums.tax else None,
        rounding=sums.rounding or None,
        total=sums.total.value,
        paid=paid,
        lines=lines,
        charges=charges,
        tax_bands=bands,
        evidence={**bill.evidence, **evidence},
    )
