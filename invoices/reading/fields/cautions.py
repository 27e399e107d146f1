"""Wording that changes what should be booked, though every figure on the page is read right."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from invoices.reading.fields.kinds import Title, has_term, is_till_roll
from invoices.reading.fields.scores import ScoredPage
from invoices.reading.fields.sums import Sums
from invoices.reading.fields.terms import fold, squash, wording
from invoices.reading.values import Kind, Reading

# Beside the page's usual text.
TITLE_SIZE = 1.25


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Patterns are matched against folded rows. A bar parts cells, and `~` opens a sentence."""
    return re.compile("|".join(patterns), re.MULTILINE)


# A line that merely wraps does not begin with a capital.
_SENTENCE_START = re.compile(r"(?:^|(?<=[|.!] ))(?=[A-ZÀ-Þ])")
_OPENING = "~"
_STATUS = r"\b(?:status|statut|estado):?[ |~]+"
_REPLACES = _any_of(
    r"\b(?:replaces|supersedes) (?:\w+ ){0,2}invoice\b",
    rf"{_OPENING}(?:revised|corrected|amended|replacement|corrective) (?:tax )?invoice\b",
    r"korrigierte rechnung|ersetzt (?:die|unsere) rechnung|annule et remplace",
    r"facture (?:rectificative|corrective)|(?:vervangt|vervangende|herziene) (?:de )?factuur",
    r"por sustitucion|sustituye a la factura",
)
_DISCLAIMS = _any_of(
    r"customs purposes only|no commercial value|nur fur zollzwecke|your output tax",
    rf"{_OPENING}pro[ -]?forma\b",
    rf"{_STATUS}(?:void|cancell?ed|draft|storniert|entwurf|annulee?|anulada)",
)
_NOT_FOR_TAX = _any_of(r"\bis not an? (?:valid )?(?:vat|tax|gst) (?:invoice|receipt)")
# Terms of sale speak of being paid too, so only a sentence that begins with it counts.
_PAID = _any_of(
    rf"{_OPENING}paid (?:in full|(?:by|with|via) (?:\w+ )?(?:card|visa|mastercard|amex|paypal))"
    r"(?!\D{0,8}0[.,]00)",
    rf"{_OPENING}(?:this|the|your) invoice (?:has|was) (?:already )?(?:been )?paid\b",
    rf"{_OPENING}(?:betrag dankend erhalten|facture acquittee|factura pagada)",
    rf"{_OPENING}(?:die|der) rechnung\w* (?:wurde|ist) bereits (?:bezahlt|beglichen)",
    rf"{_OPENING}(?:de|deze) factuur is (?:al|reeds) (?:betaald|voldaan)",
    rf"{_STATUS}(?:paid|bezahlt|payee|betaald|pagada)\b",
)
_WITHHELD = _any_of(
    r"\bcis (?:deduct|tax|@|\(?\d)|less cis|withhold|withheld|\birpf\b|\btds\b|retencion",
    r"less retention|retention[ (@]+\d+ ?%|retainage|bauabzug|einbehalt|quellensteuer|retenue",
)
_IN_STAGES = _any_of(
    r"previously (?:invoiced|billed|certified)|less deposit invoice|deposit (?:due|required)",
    r"abschlagsrechnung|anzahlungsrechnung|facture d.acompte|voorschotfactuur|factura de anticipo",
)
_OLD_DEBT = _any_of(r"(?:unpaid|overdue|outstanding|past due) (?:invoice|bill|balance)")
_EITHER_WAY = _any_of(r"korrektur|rectificativa")
_ASKS = _any_of(r"total to pay|please pay|bitte uberweisen")


class _Amount(NamedTuple):
    size: Decimal
    label: frozenset[str]
    row: str


def says_paid(pages: Sequence[ScoredPage]) -> bool:
    """In words, and with nothing still due."""
    amounts = (each for page in pages for each in _amounts_on(page))
    return bool(_PAID.search(_text_of(pages))) and not any(_due(amounts))


def cautions(
    bill: Reading, sums: Sums, title: Title | None, pages: Sequence[ScoredPage]
) -> Iterator[str]:
    text, amounts = _text_of(pages), [each for page in pages for each in _amounts_on(page)]
    priced = "\n".join({each.row for each in amounts if each.size})
    if _DISCLAIMS.search(text):
        yield "Its wording suggests that it is not a supplier's final invoice."
    if bill.tax and _NOT_FOR_TAX.search(text):
        yield "It says that it is not a tax invoice, so its tax may not be reclaimable."
    if _WITHHELD.search(priced):
        yield "Part of it is withheld, which is still a cost and is no discount."
    if bill.kind is Kind.CREDIT_NOTE:
        may_charge = title and _EITHER_WAY.search(fold(title.pick.candidate.text))
        if not sums.is_negative and (may_charge or _ASKS.search(text)):
            yield "It may be a charge, and not a credit."
        return
    if _REPLACES.search(text):
        yield "It replaces another invoice, which may have been booked."
    if _IN_STAGES.search(priced):
        yield "It is billed in stages, so part of its total may be on another invoice."
    if any(_is_old_debt(line.description) for line in bill.lines if line.net):
        yield "One of its lines may be an earlier bill."
    if not is_till_roll(pages[0]):
        yield from _about_what_is_owed(bill, text, amounts, pages)


def _about_what_is_owed(
    bill: Reading, text: str, amounts: list[_Amount], pages: Sequence[ScoredPage]
) -> Iterator[str]:
    total = bill.total or Decimal(0)
    is_credited = any(x.size == total and "credit_total" in x.label for x in amounts)
    if is_credited or _is_headed_credit(pages[0]):
        yield "It may be a credit, and not a charge."
    if bill.paid != bill.total and _PAID.search(text):
        yield "It says that it is paid, and also that something is due."
    due = _due(amounts)
    if due and not due & {total, total - (bill.paid or 0)} and not has_term(pages, "forward"):
        yield "The amount due is not the total less what has been paid."


def _due(amounts: Iterable[_Amount]) -> set[Decimal]:
    return {each.size for each in amounts if "due" in each.label}


def _is_old_debt(description: str) -> bool:
    return "forward" in wording(description).exactly or bool(_OLD_DEBT.match(fold(description)))


def _is_headed_credit(page: ScoredPage) -> bool:
    least = TITLE_SIZE * page.layout.text_height
    large = (cell for cell in page.layout.cells if cell.rect[3] - cell.rect[1] >= least)
    return any(squash(cell.text) in {"credit", "refund"} for cell in large)


def _rows_of(page: ScoredPage) -> list[str]:
    rows = (" | ".join(cell.text for cell in row) for row in page.layout.rows)
    return [fold(_SENTENCE_START.sub(_OPENING, row)) for row in rows]


def _text_of(pages: Sequence[ScoredPage]) -> str:
    return "\n".join(row for page in pages for row in _rows_of(page))


def _amounts_on(page: ScoredPage) -> Iterator[_Amount]:
    rows = _rows_of(page)
    for each, context in zip(page.candidates, page.contexts, strict=True):
        if each.amount is not None and each.amount.as_tuple().exponent == -2:
            yield _Amount(abs(each.amount), wording(context.label).exactly, rows[each.cell.row])
