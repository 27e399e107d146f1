"""What the coder may ask of a business's confirmed lines, in the database or in a replay."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from autopilot.coding.entries import Booked, plain
from autopilot.coding.grounds import Origin

# These bound a decision's work, however long the history is.
SUPPLIER_LINES = 400
LATEST_LINES = 1000
PHRASES_SEARCHED = 5000
NEAREST_PHRASES = 20
LINES_A_PHRASE = 8


class PastLine(NamedTuple):
    account_id: int
    # The date's ordinal.
    day: int
    bill_id: int
    position: int
    line_count: int
    supplier_id: int | None
    net: float
    wording: str
    reference: str
    bill_net: float
    quantity: float | None
    tax_code_id: int | None
    tracking_ids: Sequence[int]
    origin: Origin


class Neighbour(NamedTuple):
    """The latest lines that share one phrase, and its cosine with the phrase that was sought."""

    likeness: float
    lines: Sequence[PastLine]


class History(Protocol):
    """Lines come newest first. None that the autopilot published unseen is among them."""

    def of_supplier(self, supplier_id: int) -> Sequence[PastLine]: ...

    def latest(self) -> Sequence[PastLine]: ...

    def near(self, phrases: Sequence[str]) -> Sequence[Sequence[Neighbour]]: ...

    def account_name(self, account_id: int) -> str: ...


def past_lines(bill: Booked) -> Iterator[PastLine]:
    entry = bill.entry
    for position, (line, coding) in enumerate(zip(entry.lines, bill.codings, strict=True), 1):
        yield PastLine(
            account_id=coding.account_id,
            day=entry.date.toordinal(),
            bill_id=entry.id,
            position=position,
            line_count=len(entry.lines),
            supplier_id=entry.supplier_id,
            net=line.net,
            wording=plain(line.description),
            reference=plain(entry.reference),
            bill_net=entry.net,
            quantity=line.quantity,
            tax_code_id=coding.tax_code_id,
            tracking_ids=coding.tracking_ids,
            origin=bill.origin,
        )
