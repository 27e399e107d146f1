"""Takes from a model's reading only what is printed on the page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from invoices.reading.grounding import Print
from invoices.reading.soundness import adds_up, is_gap, lines_add_up
from invoices.reading.values import Evidence, Kind, Page, Reading, Source

HEADER = ("supplier", "number", "date", "due_date", "po_number", "currency")
AMOUNTS = ("net", "tax", "total")
CONFIDENCE = 0.5
SIGNS = {"EUR": "€", "GBP": "£"}
PROPOSERS = {Source.LAYOUT: "The layout model", Source.MODEL: "The vision model"}


def with_proposal(
    bill: Reading, proposal: Reading, pages: Sequence[Page], source: Source
) -> Reading:
    """Fill the gaps, and mend amounts that did not add up. Bank details are never taken."""
    page = Print([each for each in pages if each.number in bill.pages])
    found = {
        name: place
        for name in (*HEADER, *AMOUNTS)
        if (value := getattr(proposal, name)) is not None
        and (place := page.locate(value, source, CONFIDENCE) or _sign(name, value, page, source))
    }
    taken: dict[str, Any] = {name: getattr(proposal, name) for name in found if is_gap(bill, name)}
    if not adds_up(bill) and adds_up(proposal) and found.keys() >= set(AMOUNTS):
        taken |= {name: getattr(proposal, name) for name in AMOUNTS}
        taken |= {"rounding": proposal.rounding, "tax_bands": ()}
    mended = replace(bill, **taken)
    relined = replace(mended, lines=proposal.lines, charges=proposal.charges)
    if not lines_add_up(mended) and lines_add_up(relined):
        taken |= _printed_lines(proposal, page, source)
    if not (names := [name for name in (*found, "lines") if name in taken]):
        return bill
    evidence = {**bill.evidence, **{name: found[name] for name in names if name in found}}
    supplied = ", ".join(name.replace("_", " ") for name in names)
    if "total" in taken and bill.other_kind:
        # It was taken for a letter only because no total was found.
        taken |= {"kind": Kind.INVOICE, "other_kind": "", "doubts": ()}
    return replace(bill, evidence=evidence, **taken).doubted(
        f"{PROPOSERS[source]} supplied: {supplied}. Check them against the page."
    )


def _sign(name: str, value: str, page: Print, source: Source) -> Evidence | None:
    """Only a sign that belongs to one currency vouches for it."""
    sign = SIGNS.get(value) if name == "currency" else None
    is_printed = sign and any(sign in cell.text for _, cell in page.cells)
    return Evidence(source, CONFIDENCE, printed=sign) if sign and is_printed else None


def _printed_lines(proposal: Reading, page: Print, source: Source) -> dict[str, Any]:
    """All of the lines, or none."""
    lines = []
    for line in proposal.lines:
        figures = (each for each in (line.net, line.quantity, line.unit_price) if each is not None)
        described = page.locate(" ".join(line.description.split()[:3]), source, CONFIDENCE)
        if not described or not all(page.locate(each, source, CONFIDENCE) for each in figures):
            return {}
        lines.append(replace(line, box=described.box))
    if not all(page.locate(charge.net, source, CONFIDENCE) for charge in proposal.charges):
        return {}
    return {"lines": tuple(lines), "charges": tuple(replace(c, box=None) for c in proposal.charges)}
