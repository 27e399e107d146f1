"""The `bank` kind: a bank's or a card's statement, in which money out is negative."""

import re
from dataclasses import replace

from investigations.statements import bank_columns as columns
from investigations.statements.bai2 import is_bai2, read_bai2
from investigations.statements.balances import imbalances
from investigations.statements.camt import is_camt, read_camt
from investigations.statements.mt940 import is_mt940, read_mt940
from investigations.statements.ofx import is_ofx, read_ofx
from investigations.statements.signs import SIGN, settle_signs
from invoices.tables import common_columns as common
from invoices.tables.kinds import Kind, Row, Values
from invoices.tables.sheets import decoded

_HEAD = 16_384
_TEXT_FORMATS = {
    "ofx": (is_ofx, read_ofx),
    "bai2": (is_bai2, read_bai2),
    "mt940": (is_mt940, read_mt940),
}
_NEVER_PAID = {"declined", "failed", "reverted", "cancelled", "canceled", "rejected", "denied"}
_A_BALANCE = re.compile(
    r"(?i)\W*((opening|closing|beginning|ending|starting|previous) balance( as (of|at) .*)?"
    r"|(balance )?(brought|carried) forward|balance [bc]/f|(anfangs|end|begin|eind)saldo"
    r"|saldo (anterior|inicial|final)|(ancien|nouveau) solde)\W*"
).fullmatch


def _read(data: bytes) -> list[Row] | None:
    head = data[:_HEAD].replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n")
    if data.startswith((b"PK", b"\xd0\xcf")):
        return None
    if is_camt(head):
        return _marked("camt", read_camt(data))
    for name, (fits, read) in _TEXT_FORMATS.items():
        if fits(head):
            return _marked(name, read(decoded(data)))
    return None


def _marked(name: str, rows: list[Row]) -> list[Row]:
    for row in rows:
        row.values["format"] = name
    return rows


def _finish(row: Values) -> str | None:
    if (row["status"] or "").lower() in _NEVER_PAID:
        return f"never paid ({row['status']})"
    row["description"] = row["description"] or row["counterparty"] or row["reference"]
    if _A_BALANCE(row["description"] or ""):
        return "a balance"
    if row["amount"] is None and row["balance"] is not None:
        return "no amount"
    return None


BANK = Kind(
    name="bank",
    title="Bank statement",
    purpose="A bank's or a card's statement. Its payments are matched to bills, and what is left "
    "is investigated. Overlapping files add nothing twice.",
    formats="OFX, QFX, CAMT.053, MT940, BAI2, CSV or Excel",
    columns=(
        *(columns.DATE, columns.DESCRIPTION, columns.AMOUNT, columns.COUNTERPARTY),
        *(columns.REFERENCE, replace(common.CURRENCY, exact=True), columns.ACCOUNT),
        *(columns.BALANCE, columns.DEBIT, columns.CREDIT, columns.DIRECTION, columns.STATUS),
        columns.CARD,
    ),
    workings=(common.difference("amount", columns.CREDIT, columns.DEBIT),),
    reader=_read,
    by_contents=columns.by_contents,
    settle=settle_signs,
    questions=(SIGN,),
    finish=_finish,
    warnings=imbalances,
    skips_undated=True,
    new_rows="investigations.statements.overlaps.new_rows",
    template=("date", "description", "amount"),
    store="investigations.statements.storing.store_bank_lines",
)
