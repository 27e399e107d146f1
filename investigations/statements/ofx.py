"""OFX and QFX, in both the SGML form, whose tags need not close, and the XML form."""

import datetime as dt
import html
import re
from collections.abc import Iterator
from decimal import Decimal

from investigations.statements.entries import entry, joined, reading
from invoices.tables import amounts
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused

_TAG = re.compile(r"<(/?)([\w.]+)\s*>(?:\s*<!\[CDATA\[(.{0,4000}?)\]\]>|([^<]*))", re.DOTALL)
_ENDS_A_TRANSACTION = {"STMTTRN", "BANKTRANLIST", "INVBANKTRAN", "LEDGERBAL", "OFX"}
_ALWAYS_OUT = {"DEBIT", "CHECK", "FEE", "SRVCHG", "DIRECTDEBIT"}


def is_ofx(head: str) -> bool:
    return bool(re.search(r"(?i)<OFX[\s>]|^\s*OFXHEADER:", head))


def read_ofx(text: str) -> list[Row]:
    if not re.search(r"(?i)</(OFX|BANKTRANLIST|INVTRANLIST)\s*>", text):
        raise Refused("The OFX file is cut short. Download it again.")
    found = [
        (_row(f"Transaction {number}", fields), fields.get("TRNTYPE", "").upper())
        for number, fields in enumerate(_transactions(text), 1)
        if fields.get("DTPOSTED") or fields.get("DTUSER")
    ]
    # Some banks leave every amount unsigned, and let the type say which way it went.
    if all(row.values["amount"] >= 0 for row, _ in found):
        for row, kind in found:
            row.values["amount"] *= -1 if kind in _ALWAYS_OUT else 1
    return [row for row, _ in found]


def _transactions(text: str) -> Iterator[dict[str, str]]:
    statement: dict[str, str] = {}
    fields: dict[str, str] | None = None
    for tag in _TAG.finditer(text):
        name, value = tag[2].upper(), (tag[3] or html.unescape(tag[4] or "")).strip()
        if name in _ENDS_A_TRANSACTION:
            if fields is not None:
                yield statement | fields
            fields = {} if name == "STMTTRN" and not tag[1] else None
        elif tag[1]:
            continue
        elif fields is None:
            statement |= {name: value} if name in ("CURDEF", "ACCTID") else {}
        elif name != "ACCTID":  # Inside a transaction it is the other side's.
            fields.setdefault(name, value)


def _row(place: str, fields: dict[str, str]) -> Row:
    with reading(place, "the date"):
        digits = re.sub(r"\D", "", fields.get("DTPOSTED") or fields["DTUSER"])
        day = dt.date.fromisoformat(digits[:8])
    with reading(place, "the amount"):
        amount = _amount(fields["TRNAMT"])
    name, cheque = fields.get("NAME", ""), fields.get("CHECKNUM", "")
    # CURRENCY says that the amount is in that currency; ORIGCURRENCY, that it was converted.
    own = fields.get("CURSYM") if "CURRENCY" in fields else None
    return entry(
        place,
        day,
        amount,
        joined(name, fields.get("MEMO", "")),
        counterparty=name,
        reference=fields.get("REFNUM") or (cheque if cheque.strip("0") else ""),
        currency=own or fields.get("CURDEF", ""),
        account=fields.get("ACCTID", ""),
    )


def _amount(printed: str) -> Decimal:
    """The format allows a decimal point or comma and no grouping, so the last mark is decimal."""
    return amounts.parse(printed, "," if printed.rfind(",") > printed.rfind(".") else ".")
