"""The reasons why a reading should not be published unseen."""

from collections.abc import Iterator

from invoices.reading.fields.sums import Sums
from invoices.reading.values import Kind, Reading

CONFIDENT = 0.9
_KEY_FIELDS = {
    "supplier": "supplier's name",
    "number": "number",
    "date": "date",
    "currency": "currency",
    "total": "total",
}


def doubts_about(bill: Reading, sums: Sums | None) -> Iterator[str]:
    for name, words in _KEY_FIELDS.items():
        if getattr(bill, name) is None:
            if name != "number" or bill.kind is not Kind.RECEIPT:
                yield f"The {words} was not found."
        elif (
            name != "currency"
            and not (name == "date" and bill.other_date)
            and bill.evidence[name].confidence < CONFIDENT
        ):
            yield f"The {words} may be misread."
    if bill.date and bill.due_date and bill.due_date < bill.date:
        yield "The due date is before the date."
    if sums:
        yield from _about_sums(bill, sums)


def _about_sums(bill: Reading, sums: Sums) -> Iterator[str]:
    if not sums.total.picks:
        yield "The total is not printed, and was worked out."
    elif any(pick.candidate.is_ambiguous for pick in sums.total.picks[:1]):
        yield f"Nothing settles whether {bill.evidence['total'].printed} has decimals or thousands."
    if not sums.adds_up:
        yield "The net amount and the tax do not make the total."
    elif bill.lines and not sums.items_add_up:
        yield "The lines do not add up to the net amount."
    elif not (sums.is_itemised_apart or sums.is_borne_out):
        yield "No other amount on the document bears out the total."
    if sums.net.probability < 0.75 <= sums.total.probability:
        yield "The tax may be misread."
