"""The kinds `supplier-statement`, and `unpaid`, for the bills that were open at the start date."""

from dataclasses import replace

from investigations.statements.printed import is_credit, to_sheets
from invoices.tables import common_columns as common
from invoices.tables.kinds import Column, Kind, Need, Type, Values, Working

_REFERENCE = Column(
    "reference",
    "Reference",
    Type.TEXT,
    Need.OPTIONAL,
    "invoice no, bill no, document no, reference, our reference, rechnungsnummer, belegnummer, "
    "numéro de facture, factuurnummer, número de factura, invoice, document, beleg, no",
    unless="your, order, po, account, date, amount, total, customer",
    max_length=255,
)
_AMOUNT = Column(
    "amount",
    "Amount",
    Type.MONEY,
    Need.REQUIRED,
    "amount, invoice amount, original amount, gross, total, value, betrag, montant, "
    "bedrag, importe",
    unless="net, vat, tax, balance, outstanding, due, paid, debit, credit",
)
_OUTSTANDING = replace(
    _AMOUNT,
    label="Still owed",
    wordings="outstanding, amount outstanding, amount due, open balance, open amount, balance, "
    "offener betrag, solde, openstaand, pendiente, amount, total",
    unless="net, vat, tax, paid, running",
)
_TYPE = Column(
    "type", "Type", Type.TEXT, Need.WORKING, "type, transaction type, activity, art", exact=True
)
_CHARGES = replace(common.DEBIT, wordings=f"{common.DEBIT.wordings}, charges, invoices")
_PAYMENTS = replace(common.CREDIT, wordings=f"{common.CREDIT.wordings}, payments")


def _finish(row: Values) -> str | None:
    said = row["type"] or row["description"] or ""
    if "forward" in said.lower() or "opening balance" in said.lower():
        return "a balance"
    if row["amount"] and is_credit(said):
        row["amount"] = -abs(row["amount"])
    return None


SUPPLIER_STATEMENT = Kind(
    name="supplier-statement",
    title="Supplier statement",
    purpose="A supplier's statement of account, as a PDF or a table. Each line is checked against "
    "the bills and payments here.",
    columns=(
        *(common.DATE, replace(common.SUPPLIER, need=Need.OPTIONAL), _REFERENCE),
        *(common.DESCRIPTION, _AMOUNT, _CHARGES, _PAYMENTS, _TYPE),
    ),
    workings=(
        common.difference("amount", _CHARGES, _PAYMENTS),
        Working("amount", ("debit",), list),
    ),
    formats="PDF, CSV or Excel",
    to_sheets=to_sheets,
    finish=_finish,
    template=("date", "supplier", "reference", "description", "amount"),
    store="investigations.statements.storing.store_supplier_statement",
)
UNPAID = Kind(
    name="unpaid",
    title="Unpaid bills at the start",
    purpose="What was still owed at the start date for payments, such as an aged payables "
    "report. Other bills from before that date count as paid.",
    columns=(
        *(common.DATE, replace(common.SUPPLIER, need=Need.REQUIRED), _REFERENCE),
        *(_OUTSTANDING, common.CURRENCY),
    ),
    identity=("date", "supplier", "reference", "amount"),
    template=("date", "supplier", "reference", "amount", "currency"),
    adds_bills=True,
    store="investigations.statements.storing.store_unpaid",
)
