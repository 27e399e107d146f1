"""A bill as the facts of Odoo's form: its words for each record, and which row is which line."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from automation.browser.plans.facts import Choice, Chooser, Facts, bill_facts, line_facts
from automation.ledgers.http import Json, inverse, number
from automation.ledgers.interface import Declined
from automation.ledgers.odoo import orders, writing
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import LedgerBill, LedgerLine, Ref

# Odoo's form puts any more on a second page, where the check cannot see them.
MOST_ROWS = 40
MARKS = re.compile(r"--(.+?)--|`(.+?)`|\*\*(.+?)\*\*")


def form_facts(rpc: Rpc, bill: LedgerBill, replacing: LedgerBill | None) -> Facts:
    writing.currency_id(rpc, bill.currency)
    lines = [part for line in _merged(bill) for part in writing.as_kept(rpc, bill, line)]
    choose, ordered = _chooser(rpc, bill), orders.rows_for(rpc, bill)

    # Choosing an order adds a row for each of its lines that the form does not have yet.
    rows = [line.order_line for line in replacing.lines] if replacing else []
    wanted = {
        row["order_id"]["id"]: row["order_id"]["name"]
        for x, row in ordered.items()
        if x not in rows
    }
    offers = [_offer(rpc, order, name) for order, name in wanted.items()]
    rows += [ref for _, refs in offers for ref in refs if ref not in rows]
    linked = {line.order_line: line for line in lines if line.order_line}
    kept = [at for at, ref in enumerate(rows) if ref in linked and ref not in rows[:at]]
    placed = [_undiscounted(linked[rows[at]], ordered[rows[at]]) for at in kept]
    placed += [line for line in lines if not line.order_line]
    if max(len(rows), len(placed) + 1) > MOST_ROWS:
        raise Declined(
            f"The agent can check up to {MOST_ROWS - 1} lines in Odoo's form, and this bill or its "
            "order has more. Merge lines that are coded alike, or enter it by hand."
        )

    facts = bill_facts(
        replace(bill, lines=tuple(replace(x, order_line="") for x in placed)), choose
    )
    columns = _tracking_columns(rpc, bill)
    facts["lines"] = [
        line_facts(replace(line, order_line=""), row, choose)
        | {"is_new": row >= len(kept), "tracking": _tracking(line, choose, columns)}
        for row, line in enumerate(placed)
    ]
    facts["rounding"]["tracking"] = _tracking(
        max(placed, key=lambda x: abs(x.net)), choose, columns
    )
    rate = (
        inverse(bill.exchange_rate) if bill.currency != rpc.connection.business.currency else None
    )
    return facts | {
        "orders": [{"order": choice} for choice, _ in offers],
        "spare_rows": [{"row": at} for at in reversed(range(len(rows))) if at not in kept],
        "taxes": list(_taxes(rpc, bill)),
        "currency": facts["currency"] if rpc.is_in("base.group_multi_currency") else None,
        "exchange_rate": rate and round(rate, 6),
        "changes_month": f"{(replacing or bill).posting_date:%Y%m}" != f"{bill.posting_date:%Y%m}",
    }


def choices(rpc: Rpc, model: str, refs: Collection[Ref], *contexts: Json) -> dict[Ref, Choice]:
    """Each of `contexts` is one in which the form may ask for its list."""

    def names(**context: Any) -> list[str]:
        rows = rpc.call(model, "read", ids, fields=["display_name"], context=context) if ids else []
        return [row["display_name"] for row in rows]

    ids = [int(each) for each in refs]
    listed = [names(formatted_display_name=True, **each) for each in contexts]
    return {
        ref: Choice(shown, listed=tuple(map(_as_drawn, wordings)))
        for ref, shown, *wordings in zip(refs, names(), *listed, strict=True)
    }


def _as_drawn(marked: str) -> str:
    """A list draws Odoo's light markup as badges and grey text. A page names 200 letters of it."""
    text = MARKS.sub(lambda match: match[match.lastindex or 0], marked.replace("\t", ""))
    return " ".join(text.split())[:200]


def _chooser(rpc: Rpc, bill: LedgerBill) -> Chooser:
    accounts = sorted({line.account for line in bill.lines})
    suggested = {"preferred_account_ids": [int(each) for each in accounts]}
    tax_codes = sorted({line.tax_code for line in bill.lines} - {""})
    options = sorted({each for line in bill.lines for each in line.tracking})
    found = {
        "supplier": choices(rpc, "res.partner", [bill.supplier], {"show_vat": True}),
        "account": choices(rpc, "account.account", accounts, {}, suggested),
        "tax_code": choices(rpc, "account.tax", tax_codes, {}),
        "tracking": choices(rpc, "account.analytic.account", options),
    }
    # Odoo looks an analytic account up by its name, and then lists it with its code and partner.
    for row in _read(rpc, "account.analytic.account", options, spec("name")):
        ref = str(row["id"])
        found["tracking"][ref] = replace(found["tracking"][ref], typed=row["name"])
    return lambda kind, ref: found[kind][ref]


def _read(rpc: Rpc, model: str, refs: Collection[Ref], fields: Json) -> Json:
    return rpc.find(model, [["id", "in", [int(each) for each in refs]]], fields) if refs else []


def _merged(bill: LedgerBill) -> list[LedgerLine]:
    """The form has one row for an order's line, so two deliveries of it share that."""
    lines: dict[object, LedgerLine] = {}
    for at, line in enumerate(bill.lines):
        if (first := lines.setdefault(line.order_line or at, line)) is line:
            continue
        if len({(x.account, x.tax_code, x.tracking) for x in (first, line)}) > 1:
            raise Declined(
                f"Two lines for {first.description} are coded differently, and Odoo's form links "
                "only one to the order. Code them alike, or enter the bill by hand."
            )
        quantity, net = first.quantity + line.quantity, first.net + line.net
        price = line.unit_price if line.unit_price == first.unit_price else round(net / quantity, 4)
        lines[line.order_line] = replace(
            first, quantity=quantity, unit_price=price, net=net, tax=first.tax + line.tax
        )
    return list(lines.values())


def _offer(rpc: Rpc, order: int, name: str) -> tuple[Choice, list[Ref]]:
    """How Auto-Complete lists an order, and the lines that choosing it brings."""
    fields = spec("display_name", purchase_order_id=spec("", order_line=spec("display_type")))
    found = rpc.find("purchase.bill.union", [["purchase_order_id", "=", order]], fields)
    if not found:
        raise Declined(
            f"Odoo's form does not offer order {name}, which is closed or billed in full. Record "
            "the return or the receipt in Odoo and retry, or take the order off the bill."
        )
    lines = found[0]["purchase_order_id"]["order_line"]
    choice = Choice(name, listed=(_as_drawn(found[0]["display_name"]),))
    return choice, [str(each["id"]) for each in lines if not each["display_type"]]


def _undiscounted(line: LedgerLine, order_line: Json) -> LedgerLine:
    """A row that comes from an order keeps its discount, in a column that is hidden."""
    if not 0 < (discount := number(order_line["discount"])) < 100:
        return line
    return replace(line, unit_price=round(line.unit_price * 100 / (100 - discount), 6))


def _tracking_columns(rpc: Rpc, bill: LedgerBill) -> dict[Ref, str]:
    options = {each for line in bill.lines for each in line.tracking}
    rows = _read(rpc, "account.analytic.account", options, spec("root_plan_id"))
    plans = rpc.call("account.analytic.plan", "get_relevant_plans") if rows else []
    names = {each["id"]: each["column_name"] for each in plans}
    return {str(row["id"]): names.get(row["root_plan_id"], "none") for row in rows}


def _tracking(line: LedgerLine, choose: Chooser, columns: dict[Ref, str]) -> list[Facts]:
    return [{"option": choose("tracking", x), "column": columns[x]} for x in line.tracking]


def _taxes(rpc: Rpc, bill: LedgerBill) -> Iterator[Facts]:
    """The supplier's tax for each row under the lines, which is a row for each group of taxes."""
    group = spec("", tax_group_id=spec("sequence"))
    codes = {line.tax_code for line in bill.lines} - {""}
    sums: dict[tuple[int, int], Decimal] = defaultdict(Decimal)
    for tax in _read(rpc, "account.tax", codes, group | spec("", children_tax_ids=group)):
        groups = {
            (each["tax_group_id"]["sequence"], each["tax_group_id"]["id"])
            for each in tax["children_tax_ids"] or [tax]
        }
        if len(groups) > 1:  # Its share of each is unknown, so Odoo's own sums have to be right.
            return
        sums[groups.pop()] += sum(x.tax for x in bill.lines if x.tax_code == str(tax["id"]))
    for place, key in enumerate(sorted(sums), 1):
        if sums[key]:
            yield {"place": place, "tax": sums[key]}
