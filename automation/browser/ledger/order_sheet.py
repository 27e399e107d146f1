"""Looks a bill's order up in a published spreadsheet, and checks it against its receipt."""

import csv
import io
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from playwright.sync_api import Error

from automation.browser.engine.hands import LOADING, Hands, cells
from automation.browser.engine.performer import Performer
from automation.browser.ledger.books import Books
from automation.browser.ledger.order_check import Charged, Ordered, mismatches
from automation.browser.ledger.visit import Visit
from automation.browser.perception.finding import rendered
from automation.browser.perception.values import Unsure
from automation.browser.plans.notation import Notation
from automation.models import Obstacle, OutboxEntry
from automation.publishing.translation import Stopped
from invoices.content import BillContent
from invoices.models import Bill
from invoices.names import number_key
from invoices.reading.values import Kind
from invoices.tables import table
from invoices.tables.refusals import Refused
from matching.checks.order_numbers import quoted_numbers
from matching.imports.kinds import ORDERS

TAB = "Spreadsheet"
# A reviewer can overrule it, as any other doubt about an order.
OBSTACLE = f"{Obstacle.ORDER} sheet"


def check(visit: Visit, books: Books, entry: OutboxEntry) -> None:
    """Raises Stopped, with what does not agree."""
    bill = entry.bill
    if not bill or entry.kind != entry.Kind.BILL or OBSTACLE in entry.overruled:
        return
    content = bill.content()
    quoted = [x for whole, parts in quoted_numbers(content).items() for x in (whole, *parts)]
    if not quoted or content.kind == Kind.CREDIT_NOTE:
        return
    is_linked = any(line.order_lines for line in entry.posting.lines)
    rows = visit.doing(lambda hands: _look_up(hands, quoted, may_be_absent=is_linked))
    numbers = list(dict.fromkeys(row["number"] for row in rows))
    arrived = [each for number in numbers for each in books.arrivals(number)]
    earlier = Bill.objects.filter(
        business=bill.business, state=Bill.State.PUBLISHED, supplier=bill.supplier
    ).exclude(po_number="")
    keys = set(map(number_key, quoted))
    before = [x for x in earlier.values_list("po_number", flat=True) if number_key(x) in keys]

    def compare(hands: Hands) -> None:
        if arrived and (steps := visit.plan.show_receipt):
            Performer(hands, Notation(), steps, {"receipt": arrived[-1].receipt}).perform()
        order, ledger = ", ".join(numbers), visit.connection
        reason = "A bill is entered only for what was ordered and has arrived."
        with hands.session.step(f"Check order {order} against its receipt", reason=reason):
            found = mismatches(
                list(map(_ordered, rows)),
                arrived,
                list(_charged(content)),
                [
                    x
                    for each in earlier.filter(po_number__in=before)
                    for x in _charged(each.content())
                ],
                supplier=entry.posting.supplier,
                currency=content.currency,
            )
            if told := "; ".join(list(found)[:5]):
                raise Stopped(
                    f"The bill does not agree with order {order} in the spreadsheet and its "
                    f"receipt in {ledger}: {told}.",
                    OBSTACLE,
                )

    if rows:
        visit.doing(compare)


def _look_up(hands: Hands, quoted: Sequence[str], *, may_be_absent: bool) -> list[dict[str, Any]]:
    session = hands.session
    connection, keys = session.connection, set(map(number_key, quoted))
    session.foresee({TAB: 2, str(connection): 2})
    session.tabs.open(TAB)
    try:
        with session.step("Open the spreadsheet of orders", action="open"):
            answer = session.page.goto(connection.order_sheet, timeout=LOADING)
            if answer and not answer.ok:
                raise Refused(f"It answered HTTP {answer.status}. Is it still published?")
            rendered(session.page)
        with session.step(f"Look up order {quoted[0]}", action="read"):
            # Google draws a published sheet in a frame.
            grid = max((cells(frame, "table") for frame in session.page.frames), key=len)
            csv.writer(text := io.StringIO()).writerows(grid)
            read = table.read(ORDERS, text.getvalue().encode(), country=connection.business.country)
            rows = [x.values for x in read.rows if number_key(x.values["number"]) in keys]
            if not rows and not may_be_absent:
                raise Stopped(f"Order {quoted[0]} is not in the spreadsheet of orders.", OBSTACLE)
    except (Refused, Unsure, Error) as error:
        why = "It could not be opened." if isinstance(error, Error) else error
        raise Stopped(f"The spreadsheet of orders could not be read. {why}", OBSTACLE) from error
    session.tabs.switch(str(connection))
    return rows


def _ordered(row: dict[str, Any]) -> Ordered:
    return Ordered(
        **{name: row[name] for name in ("description", "quantity", "supplier", "unit_price")},
        sku=row["sku"] or "",
        currency=row["currency"] or "",
        needs_receipt=not (row["type"] or "").casefold().startswith("serv"),
    )


def _charged(content: BillContent) -> Iterator[Charged]:
    sign = -1 if content.kind == Kind.CREDIT_NOTE else 1
    for line in content.lines:
        if line.net > 0:
            quantity = sign * (line.quantity or Decimal(1))
            yield Charged(
                description=line.description, sku=line.sku, quantity=quantity, net=line.net
            )
