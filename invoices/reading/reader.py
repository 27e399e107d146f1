"""From a file's bytes to its bills: the cheapest source first, and dearer ones only for gaps.

Modules that are slow to import are imported by the stage that needs them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from statistics import fmean

from invoices.reading import limits
from invoices.reading.fields import Lesson, find_bills, read_as_one_bill
from invoices.reading.formats import Format, format_of
from invoices.reading.hybrids import beside_its_page, embedded_bill
from invoices.reading.isolation import lift_memory_limit
from invoices.reading.pages import cheapest_page, scanned_page
from invoices.reading.proposals import with_proposal
from invoices.reading.sheets import Sheets, open_sheets
from invoices.reading.soundness import gaps
from invoices.reading.values import Contents, Kind, Page, Reading, Recipient, Source, Unreadable

# The page numbers of each bill in a file, as a reviewer has set them.
Split = Sequence[Sequence[int]]
Pages = dict[int, Page]
Bills = tuple[Reading, ...]

# A longer bill that was partly read is left to a reviewer, who would otherwise wait minutes.
MOST_PAGES_READ_AGAIN = 4


def read(
    data: bytes,
    recipient: Recipient,
    *,
    quick: bool = False,
    lessons: Sequence[Lesson] = (),
    split: Split = (),
) -> Contents:
    """Raises `Unreadable`. An archive or an email must be unpacked first."""
    form = format_of(data)
    if form.holds_files:
        raise Unreadable("This is an archive or an email. Send the files that it holds.")
    if form == Format.XML:
        from invoices.reading.einvoices import read_einvoice

        bills: Bills = (read_einvoice(data),)
        pages: Pages = {}
    else:
        with open_sheets(data, form) as sheets:
            bills, pages = _Reader(sheets, recipient, lessons, split, quick).read()
    if quick:
        bills = tuple(replace(bill, sure=False) for bill in bills)
    return Contents(form, bills, tuple(pages.values()))


def read_with_pictures(
    data: bytes, recipient: Recipient, *, lessons: Sequence[Lesson], split: Split
) -> tuple[Contents, list[bytes]]:
    from invoices.reading.pictures import page_pictures

    contents = read(data, recipient, lessons=lessons, split=split)
    return contents, list(page_pictures(data, contents.pages))


@dataclass(frozen=True, slots=True)
class _Reader:
    sheets: Sheets
    recipient: Recipient
    lessons: Sequence[Lesson]
    split: Split
    quick: bool

    def read(self) -> tuple[Bills, Pages]:
        pages, concealed = self.first_look()
        if embedded := embedded_bill(self.sheets):
            bills = self.with_einvoice(embedded, pages)
        else:
            bills, pages = self.with_letterheads(self.find(pages), pages)
            bills, pages = self.at_full_size(bills, pages)
            bills = tuple(self.with_layout_model(bill, pages) for bill in bills)
        return tuple(self.confirmed(bill, pages, concealed) for bill in bills), pages

    def first_look(self) -> tuple[Pages, dict[int, list[str]]]:
        """Each page's words, and the doubts that concealed text raises about it."""
        pages = {n: cheapest_page(self.sheets, n) for n in range(1, len(self.sheets) + 1)}
        concealed: dict[int, list[str]] = {number: [] for number in pages}
        if not self.quick:
            from invoices.reading.second_reading import visible_page

            for number, page in pages.items():
                pages[number], concealed[number] = visible_page(self.sheets, page)
        return pages, concealed

    def find(self, pages: Pages) -> Bills:
        if self.split:
            groups = ([pages[number] for number in group] for group in self.split)
            bills = tuple(read_as_one_bill(group, self.recipient, self.lessons) for group in groups)
        else:
            bills = find_bills(list(pages.values()), self.recipient, self.lessons)
        limits.check_lines(max(len(bill.lines) for bill in bills))
        return bills

    def with_einvoice(self, embedded: Reading, pages: Pages) -> Bills:
        """The XML stands for the whole file, unless other bills are bound in with it."""
        bills = self.find(pages)
        has_others = any(
            bill.kind == Kind.RECEIPT if bill.number is None else bill.number != embedded.number
            for bill in bills
            if bill.total and not bill.other_kind
        )
        if len(bills) > 1 and not has_others and not self.split:
            bills = (read_as_one_bill(list(pages.values()), self.recipient, self.lessons),)
        printed = max(bills, key=lambda bill: bill.number == embedded.number)
        exact = beside_its_page(embedded, printed, [pages[number] for number in printed.pages])
        return tuple(exact if bill is printed else bill for bill in bills)

    def with_letterheads(self, bills: Bills, pages: Pages) -> tuple[Bills, Pages]:
        """A supplier's name and bank details may be only in a picture behind the text."""
        if self.quick:
            return bills, pages
        from invoices.reading.letterheads import with_pictured_words

        firsts = (pages[bill.pages[0]] for bill in bills if not bill.sure)
        texts = (page for page in firsts if page.source == Source.TEXT)
        fuller = pages | {page.number: with_pictured_words(self.sheets, page) for page in texts}
        return (bills, pages) if fuller == pages else (self.find(fuller), fuller)

    def at_full_size(self, bills: Bills, pages: Pages) -> tuple[Bills, Pages]:
        """OCR at full size finds faint print, and the truth behind a broken text layer."""
        numbers = [n for bill in bills if self.deserves_more(bill) for n in bill.pages]
        if not numbers:
            return bills, pages
        scanned = pages | {n: scanned_page(self.sheets, n, thorough=True) for n in numbers}
        again = self.find(scanned)
        if fmean(map(gaps, again)) >= fmean(map(gaps, bills)):
            return bills, pages
        return tuple(bill.doubted(*_against_the_text(bill, bills)) for bill in again), scanned

    def deserves_more(self, bill: Reading) -> bool:
        if bill.total is None and bill.date is None:
            return gaps(bill) > 0
        return not self.quick and gaps(bill) > 0 and len(bill.pages) <= MOST_PAGES_READ_AGAIN

    def with_layout_model(self, bill: Reading, pages: Pages) -> Reading:
        is_wanted = not self.quick and gaps(bill) and len(bill.pages) <= MOST_PAGES_READ_AGAIN
        if not is_wanted or not find_spec("docling_ibm_models"):
            return bill
        lift_memory_limit()
        from invoices.reading.layout_model import layout_reading

        own = [pages[number] for number in bill.pages]
        proposal = layout_reading(self.sheets, own, self.recipient)
        return with_proposal(bill, proposal, own, Source.LAYOUT) if proposal else bill

    def confirmed(self, bill: Reading, pages: Pages, concealed: dict[int, list[str]]) -> Reading:
        if self.quick or bill.other_kind:
            return bill
        from invoices.reading.second_reading import confirmed

        doubts = [doubt for number in bill.pages for doubt in concealed[number]]
        return confirmed(bill.doubted(*doubts[:3]), self.sheets, pages)


def _against_the_text(scanned: Reading, typed: Bills) -> Iterator[str]:
    """OCR that gets a bill to add up may have done so by a slip, or the text may be covered."""
    for bill in (each for each in typed if each.pages == scanned.pages):
        for name in ("number", "date", "total"):
            value, found = getattr(bill, name), bill.evidence.get(name)
            is_typed = found and found.box and found.source == Source.TEXT
            if is_typed and value != getattr(scanned, name):
                yield f"The PDF's own text gives the {name} as {value}."
