"""Stores rows of purchase orders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from django.db.models import Exists, OuterRef

from invoices.imports.lookups import Accounts, TaxCodes
from invoices.imports.storing import Stored, counted
from invoices.models import Supplier
from invoices.names import number_key
from invoices.suppliers import add_supplier
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused, quoted
from matching.checks.sentences import listed
from matching.identity import with_name
from matching.models import Order, OrderLink
from matching.orders.verbs import LineDetails, OrderDetails, save_orders
from tenants.models import Business, Member
from tenants.refusals import Refusal

CLOSED = {"closed", "cancelled", "canceled", "void", "voided", "billed"}


def store(*, business: Business, rows: Sequence[Row], by: Member | None) -> Stored:
    suppliers, new = _suppliers(business, rows, by)
    accounts, tax_codes = Accounts(business), TaxCodes(business)
    grouped: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        grouped[row.values["number"].casefold()].append(row)
    on_file = _on_file(business, list(grouped))
    orders = []
    problems: list[str] = []
    for key, its in grouped.items():
        first = its[0].values
        details = OrderDetails(
            number=first["number"],
            date=first["date"],
            supplier_id=suppliers[first["supplier"]],
            currency=next((x for _, row in its if (x := row["currency"])), business.currency),
            closed=all((x["status"] or "").casefold() in CLOSED for _, x in its)
            if first["status"]
            else None,
            lines=[_line(row, accounts, tax_codes, problems) for row in its],
        )
        supplier_id, is_billed_here = on_file.get(key, (details.supplier_id, False))
        problems += _disagreements(its, replace(details, supplier_id=supplier_id), suppliers)
        if is_billed_here:
            # A later export counts the bills that came through here too.
            details = replace(
                details, lines=[replace(x, billed_elsewhere=None) for x in details.lines]
            )
        orders.append(details)
    if problems:
        raise Refused(*problems)
    try:
        saved = save_orders(business=business, orders=orders, by=by, whole=False)
    except Refusal as refusal:
        raise Refused(str(refusal)) from refusal
    count = sum(len(grouped[order.number.casefold()]) for order in saved.added + saved.changed)
    summary = f"Added {counted(len(saved.added), 'order')} and changed {len(saved.changed):,}."
    added = f" New suppliers: {listed(new)}." if new else ""
    return Stored(count, summary + added + tax_codes.remark)


def _suppliers(
    business: Business, rows: Sequence[Row], by: Member | None
) -> tuple[dict[str, int], list[str]]:
    """Each name's supplier, and the names that had to be added."""
    found, new = {}, []
    for name, place in {row["supplier"]: place for place, row in rows}.items():
        ids = with_name(business, name)
        if len(ids) > 1:
            names = listed(Supplier.objects.filter(pk__in=ids).values_list("name", flat=True), "or")
            raise Refused(f"{place}: {quoted(name)} could be {names}. Write it as one of those.")
        if not ids:
            new.append(name)
        found[name] = ids.pop() if ids else add_supplier(business=business, name=name, by=by).pk
    return found, new


def _on_file(business: Business, numbers: list[str]) -> dict[str, tuple[int, bool]]:
    """Each order's supplier, and whether any bill here has been published against it."""
    links = OrderLink.objects.published().filter(line__order=OuterRef("pk"))
    orders = Order.objects.filter(business=business, number_key__in=set(map(number_key, numbers)))
    rows = orders.values_list("number", "supplier__merged_into", "supplier", Exists(links))
    return {number.casefold(): (head or pk, billed) for number, head, pk, billed in rows}


def _disagreements(rows: list[Row], order: OrderDetails, suppliers: dict[str, int]) -> list[str]:
    problems = []
    for place, row in rows:
        if suppliers[row["supplier"]] != order.supplier_id:
            problems.append(f"{place}: order {order.number} already belongs to another supplier.")
        elif row["currency"] not in (None, order.currency):
            problems.append(f"{place}: the rest of order {order.number} is in {order.currency}.")
    return problems


def _line(row: Row, accounts: Accounts, tax_codes: TaxCodes, problems: list[str]) -> LineDetails:
    place, values = row
    account = None
    if name := (values["account"] or "").casefold():
        account = accounts.by_code.get(name.split()[0]) or accounts.by_name.get(name)
        if account is None:
            problems.append(f"{place}: there is no account {quoted(values['account'])}.")
    if values["quantity"] < Decimal(0):
        problems.append(f"{place}: a quantity ordered cannot be negative.")
    kind = (values["type"] or "").casefold()
    return LineDetails(
        **{name: values[name] for name in ("description", "quantity", "unit_price", "sku", "unit")},
        is_service=True if kind.startswith("service") else False if kind == "goods" else None,
        billed_elsewhere=values["billed"],
        account_id=account.pk if account else None,
        tax_code_id=tax_codes.id_of(values["tax_code"]),
    )
