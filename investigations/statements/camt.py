"""ISO 20022 statements: CAMT.053, and the reports 052 and 054, which share its entries."""

import datetime as dt
import re
from decimal import Decimal
from typing import Any

from investigations.statements.entries import entry, joined, reading, with_balances
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused

Element = Any
_REMITTANCE = ("RmtInf/Ustrd", "RmtInf/Strd/RfrdDocInf/Nb", "RmtInf/Strd/CdtrRefInf/Ref")
_MOST_PARTS = 50  # Of a batch's text, which can have thousands.


def is_camt(head: str) -> bool:
    return bool(re.search(r"<(\w+:)?BkToCstmr", head))


def read_camt(data: bytes) -> list[Row]:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Refused(f"The XML is damaged or cut short at line {error.lineno}.") from error
    rows: list[Row] = []
    for statement in root.iter("{*}Stmt", "{*}Rpt", "{*}Ntfctn"):
        account = _text(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id")
        found = [row for each in statement.iterfind("{*}Ntry") if (row := _row(each, account))]
        balances = {_text(each, "Tp/CdOrPrtry/Cd"): each for each in statement.iterfind("{*}Bal")}
        opening, closing = balances.get("OPBD", balances.get("PRCD")), balances.get("CLBD")
        if opening is not None and closing is not None:
            with_balances(found, _signed(opening), _signed(closing))
        rows += found
    return rows


def _row(element: Element, account: str) -> Row | None:
    day = _text(element, "BookgDt/Dt", "BookgDt/DtTm")
    if not day and _text(element, "Sts/Cd", "Sts") in ("PDNG", "INFO", "FUTR"):
        return None
    place = f"Line {element.sourceline}"
    with reading(place, "the date"):
        date = dt.date.fromisoformat((day or _text(element, "ValDt/Dt", "ValDt/DtTm"))[:10])
        valued = dt.date.fromisoformat((_text(element, "ValDt/Dt", "ValDt/DtTm") or day)[:10])
    amount = _signed(element)
    party = "Cdtr" if amount < 0 else "Dbtr"
    names = _details(element, f"RltdPties/{party}/Nm", f"RltdPties/{party}/Pty/Nm")
    remittance = _details(element, *_REMITTANCE) or _details(element, "AddtlTxInf")
    references = [each for each in _details(element, "Refs/EndToEndId") if each != "NOTPROVIDED"]
    row = entry(
        place,
        date,
        amount,
        joined(*names, *(remittance or [_text(element, "AddtlNtryInf")])),
        counterparty=names[0] if len(set(names)) == 1 else "",
        reference=joined(*references),
        currency=element.find("{*}Amt").get("Ccy", ""),
        account=account,
    )
    row.values["value_date"] = valued  # The only date that MT940 must give.
    return row


def _signed(element: Element) -> Decimal:
    """The indicator gives the way that the money went, in a reversal too."""
    with reading(f"Line {element.sourceline}", "the amount or its direction"):
        sign = {"CRDT": 1, "DBIT": -1}[_text(element, "CdtDbtInd")]
        return sign * abs(Decimal(_text(element, "Amt")))


def _details(element: Element, *paths: str) -> list[str]:
    found = (each for path in paths for each in _texts(element, f"NtryDtls/TxDtls/{path}"))
    return list(found)[:_MOST_PARTS]


def _text(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in _texts(element, path)), "")


def _texts(element: Element, path: str) -> list[str]:
    found = element.iterfind("{*}" + path.replace("/", "/{*}"))
    return [text for each in found if (text := (each.text or "").strip())]
