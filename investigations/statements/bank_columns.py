"""The columns of a bank's table, by their headings or, failing that, by what they hold."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from investigations.statements.signs import direction
from invoices.tables import amounts, dates
from invoices.tables import common_columns as common
from invoices.tables.kinds import Column, Need, Printed, Type
from invoices.tables.sheets import Cell

DATE = replace(
    common.DATE,
    wordings="transaction date, date of transaction, date de transaction, date opération, "
    "date de l'opération, date d'opération, fecha operación, fecha de operación, f operación, "
    "data operazione, datum verrichting, transactiedatum, transaktionsdatum, transaksjonsdato, "
    "transaktionsdag, "
    "umsatzdatum, belegdatum, data operacji, data transakcji, date, datum, fecha, data, dato, "
    "booking date, buchungstag, buchungsdatum, buchung, boekingsdatum, boekdatum, "
    "date comptable, date de comptabilisation, fecha contable, data contabile, bokföringsdag, "
    "bokföringsdatum, bogført, bokført, kirjauspäivä, data księgowania, posting date, "
    "posted date, post date, date posted, entry date, completed date, date completed, "
    "processed date, date processed, payment date, started date, created, timestamp, "
    "effective date, value date, date de valeur, fecha valor, f valor, valutadatum, "
    "wertstellung, rentedatum, data valuta",
    unless=f"{common.DATE.unless}, from, to, statement, début, fin, évaluation",
)
DESCRIPTION = replace(
    common.DESCRIPTION,
    wordings="description, transaction description, original description, details, "
    "transaction details, narrative, narration, verwendungszweck, mededelingen, mededeling, "
    "omschrijving, libellé, libellé opération, communication, concepto, descripción, "
    "descrizione, causale, descrição, histórico, beskrivning, beskrivelse, tekst, opis, tytuł, "
    "memo, particulars, remarks, transaction remarks, beschreibung, buchungstext, toelichting, "
    "purpose, text, notes",
)
COUNTERPARTY = Column(
    "counterparty",
    "Paid to or by",
    Type.TEXT,
    Need.OPTIONAL,
    "payee, payee name, counterparty name, counter party, merchant name, merchant, beneficiary, "
    "beneficiary name, naam tegenpartij, naam omschrijving, name zahlungsbeteiligter, "
    "begünstigter zahlungspflichtiger, beguenstigter zahlungspflichtiger, "
    "auftraggeber empfänger, auftraggeber begünstigter, zahlungsempfänger, empfänger, "
    "bénéficiaire, beneficiario, handelaar, mottagare, partner name, recipient, name, naam, nom",
    unless="account, iban, bic, id, no, code, category, card, holder, address, city, country",
    never_holds=r"^[A-Z]{2}\d\d[A-Z0-9 ]{10,}$",
)
REFERENCE = Column(
    "reference",
    "Reference",
    Type.TEXT,
    Need.OPTIONAL,
    "payment reference, reference, your reference, customer reference, betalingskenmerk, "
    "kundenreferenz, référence, referencia, referentie, check no, cheque no",
    exact=True,
)
AMOUNT = Column(
    "amount",
    "Amount",
    Type.MONEY,
    Need.REQUIRED,
    "billing amount, amount, transaction amount, net amount, betrag, umsatz, buchungsbetrag, "
    "montant, bedrag, transactiebedrag, importe, monto, importo, valor, montante, belopp, beløb, "
    "beløp, määrä, summa, kwota, částka, objem, összeg, suma, value, net, sum, total",
    unless="balance, saldo, solde, foreign, original, local, fee, fees, tax, vat, rate, date, "
    "debit, credit, withdrawal, deposit, fremdwährung, ursprünglicher, étrangère, running, sous",
    credit_sign=1,
)
DEBIT = replace(
    common.DEBIT,
    wordings=f"{common.DEBIT.wordings}, amount debit, withdrawal amount, outflow, out, spent, "
    "payments, payment, charges, ausgang, ausgaben, lastschrift, débito, cargos, addebiti, "
    "uscite, dare, uttag, ut, hævet, obciążenia",
    unless=f"{common.DEBIT.unless}, reference, type, method, date, no, id",
)
CREDIT = replace(
    common.CREDIT,
    wordings=f"{common.CREDIT.wordings}, amount credit, deposit amount, inflow, in, received, "
    "receipts, lodgements, eingang, einnahmen, crédito, abonos, accrediti, entrate, avere, "
    "insättning, inn, indsat, uznania",
    unless=f"{common.CREDIT.unless}, amount, balance, bedrag, betrag, saldo, date",
)
BALANCE = Column(
    "balance",
    "Balance",
    Type.MONEY,
    Need.OPTIONAL,
    "balance, running balance, closing balance, running bal, saldo, saldo na mutatie, "
    "saldo nach buchung, kontostand, solde",
    unless="opening, available",
    credit_sign=1,
)
DIRECTION = Column(
    "direction",
    "Debit or credit mark",
    Type.TEXT,
    Need.WORKING,
    "debit credit, credit debit, debit or credit, credit debit indicator, dr cr, cr dr, d c, "
    "af bij, soll haben, s h, direction, sens",
    exact=True,
)
STATUS = Column("status", "Status", Type.TEXT, Need.WORKING, "status, state", exact=True)
CARD = Column(
    "card", "Card", Type.TEXT, Need.WORKING, "card member, card no, cardholder, card used"
)
ACCOUNT = Column(
    "account",
    "Own account",
    Type.TEXT,
    Need.OPTIONAL,
    "account no, auftragskonto, iban auftragskonto, rekening, iban bban, numéro de compte",
    exact=True,
)

_UNHEADED = re.compile(r"Column \d+").fullmatch
_PACKED_DATE = re.compile(r"20\d{6}").fullmatch
_CENTS = re.compile(r"\d[.,]\d\d?(?![\d.,])").search


def by_contents(found: dict[str, str], sample: Printed) -> None:
    """Many banks give no headings, or put the debit or credit mark under any heading at all."""
    free = {heading: cells for heading, cells in sample.items() if heading not in found.values()}
    unheaded = all(map(_UNHEADED, sample))
    dated = [heading for heading, cells in free.items() if _mostly(cells, _is_date)]
    if unheaded and dated:
        found.setdefault("date", dated[0])
    if unheaded:
        _find_amounts(found, {h: c for h, c in sample.items() if not _mostly(c, dates.is_date)})
    for heading, cells in free.items():
        # A C on every row may as well mean cleared.
        if (marks := set(cells)) not in ({""}, {"C"}) and all(map(direction, marks - {""})):
            found.setdefault("direction", heading)
    _drop_what_does_not_fit(found, sample)
    letters = {
        heading: sum(sum(map(str.isalpha, str(cell))) for cell in set(cells))
        for heading, cells in free.items()
        if heading not in dated and heading not in found.values()
    }
    if not found.keys() & {"description", "counterparty"} and any(letters.values()):
        found["description"] = max(letters, key=letters.__getitem__)


def _drop_what_does_not_fit(found: dict[str, str], sample: Printed) -> None:
    def under(name: str) -> Sequence[Cell]:
        return sample.get(found.get(name, ""), ())

    # The balance only serves as a check, so it must not have the file refused.
    if not all(amounts.readings(cell) for cell in under("balance") if cell != ""):
        del found["balance"]
    if _mostly(under("currency"), dates.is_date):  # Valuta is also the value date.
        del found["currency"]
    if found.keys() >= {"amount", "debit", "credit"}:
        sides = zip(under("debit"), under("credit"), strict=True)
        if all((debit == "") != (credit == "") for debit, credit in sides):
            del found["amount"]  # It may be unsigned, or in the currency of the purchase.


def _is_date(cell: Cell) -> bool:
    return dates.is_date(cell) or bool(_PACKED_DATE(str(cell)) and dates.readings(cell))


def _mostly(cells: Sequence[Cell], test: Callable[[Cell], object]) -> bool:
    filled = [cell for cell in cells if cell != ""]
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)


def _find_amounts(found: dict[str, str], free: Printed) -> None:
    """Of several columns of money, the amount is the one by which another, the balance, moves."""
    money = {
        heading: [next(iter(amounts.readings(cell).values()), None) for cell in cells]
        for heading, cells in free.items()
        if _mostly(cells, amounts.readings) and any(_CENTS(str(cell)) for cell in cells)
    }
    for balance, figures in money.items():
        steps = [abs(b - a) for a, b in pairwise(figures) if a is not None and b is not None]
        for heading, moves in money.items():
            sizes = [abs(each or 0) for each in moves]
            if heading != balance and all(sizes) and steps in (sizes[1:], sizes[:-1]):
                found |= {"amount": heading, "balance": balance}
                return
    for (first, debits), (second, credits_) in pairwise(money.items()):
        if all(bool(a) != bool(b) for a, b in zip(debits, credits_, strict=True)):
            found.pop("amount", None)
            found |= {"debit": first, "credit": second}  # Money out stands first by custom.
