"""Made-up bills with the books around them, each labelled by what it was made to be."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from invoices.content import BillContent, content_from
from invoices.generator.house_style import Dice
from invoices.reading.values import Reading
from matching.checks.books import Books
from matching.classifier.drafts import Draft
from matching.classifier.plots import PLOTS
from matching.findings import GRAVEST_FIRST, Code

# In a hundred bills. These are estimates for a firm whose clients use orders for about half.
STORIES = {
    Code.NON_PO_BILL: 22,
    Code.RECURRING_BILL: 14,
    Code.THREE_WAY_MATCH: 15,
    Code.TWO_WAY_MATCH: 6,
    Code.PARTIAL_SHIPMENT: 5,
    Code.CREDIT_NOTE: 3,
    Code.MULTIPLE_POS: 2,
    Code.AWAITING_RECEIPT: 3,
    Code.PRICE_VARIANCE: 3,
    Code.QUANTITY_VARIANCE: 2,
    Code.OVERBILLING: 1.5,
    Code.UNIT_MISMATCH: 0.8,
    Code.UNORDERED_LINE: 1.5,
    Code.PO_NOT_FOUND: 1,
    Code.PO_CLOSED: 0.6,
    Code.PO_SUPPLIER_MISMATCH: 0.5,
    Code.CURRENCY_MISMATCH: 0.5,
    Code.UNUSUAL_AMOUNT: 1,
    Code.NOT_A_BILL: 1.5,
}
# What can happen on top of any story.
MISHAPS = {
    Code.DUPLICATE: 2.5,
    Code.POSSIBLE_DUPLICATE: 1,
    Code.BANK_DETAILS_CHANGED: 1,
    Code.NEW_SUPPLIER: 4,
    Code.ALREADY_PAID: 3,
    Code.WRONG_ADDRESSEE: 0.7,
    Code.TOTALS_MISMATCH: 1,
    Code.TAX_MISMATCH: 0.8,
    Code.AMBIGUOUS_DATE: 1,
    Code.LOCKED_PERIOD: 1,
}
FREQUENCIES = STORIES | MISHAPS
# A first bill has no orders or past behind it, and a credit note is not paid.
ONLY_WITH = {
    Code.NEW_SUPPLIER: {Code.NON_PO_BILL, Code.PO_NOT_FOUND},
    Code.ALREADY_PAID: set(STORIES) - {Code.CREDIT_NOTE},
    Code.BANK_DETAILS_CHANGED: set(STORIES) - {Code.PO_SUPPLIER_MISMATCH},
    Code.POSSIBLE_DUPLICATE: set(STORIES) - {Code.CREDIT_NOTE},
}


@dataclass(frozen=True)
class Case:
    intent: Code
    bill: Reading
    books: Books
    is_known: bool
    # The id of the order line that each of the bill's lines is for.
    meant: tuple[int | None, ...]
    earlier: Reading | None

    @property
    def content(self) -> BillContent:
        """As a faultless reader would have it."""
        return replace(content_from(self.bill), supplier_id=1 if self.is_known else None)


def made_up_case(seed: str, *, intent: Code | None = None, serial: int = 0) -> Case:
    dice = Dice(seed)
    intent = intent or _choose(dice, FREQUENCIES)
    told = [intent]
    if intent in MISHAPS:
        lesser = GRAVEST_FIRST[GRAVEST_FIRST.index(intent) :]
        able = ONLY_WITH.get(intent, set(STORIES))
        told.insert(
            0, _choose(dice, {x: n for x, n in STORIES.items() if x in able and x in lesser})
        )
    if not intent.is_clean and dice.chance(0.15):
        told += _lesser_mishap(dice, told)
    draft = Draft(dice, serial, placeless=Code.AMBIGUOUS_DATE in told)
    # A copy is made of the bill as it ends up.
    for code in sorted(told, key=lambda x: (x in MISHAPS, -GRAVEST_FIRST.index(x))):
        PLOTS[code](draft)
    books = draft.books
    if not draft.is_known:
        orders = tuple(order for order in books.orders if not order.is_theirs)
        books = replace(books, supplier="", bank_accounts=(), history=(), orders=orders)
        books = replace(
            books, payments=(), lookalikes=tuple(x for x in books.lookalikes if not x.was_imported)
        )
    return Case(intent, draft.printed(), books, draft.is_known, tuple(draft.meant), draft.earlier)


def _lesser_mishap(dice: Dice, told: list[Code]) -> list[Code]:
    lesser = GRAVEST_FIRST[GRAVEST_FIRST.index(told[-1]) + 1 :]
    able = {
        code: frequency
        for code, frequency in MISHAPS.items()
        if code in lesser and told[0] in ONLY_WITH.get(code, STORIES)
        if code != Code.NEW_SUPPLIER or told[-1] != Code.BANK_DETAILS_CHANGED
    }
    return [_choose(dice, able)] if able and told[0] != Code.NOT_A_BILL else []


def _choose(dice: Dice, frequencies: Mapping[Code, float]) -> Code:
    return dice.choices(list(frequencies), list(frequencies.values()))[0]
