"""Columns that several kinds share. Change one with `dataclasses.replace`.

Wordings are in English, German, French, Dutch and Spanish, with those of Xero, QuickBooks and Sage.
"""

from decimal import Decimal

from invoices.tables.kinds import Column, Need, Type, Working

Figures = list[Decimal | None]

DATE = Column(
    "date",
    "Date",
    Type.DATE,
    Need.REQUIRED,
    "invoice date, bill date, date of invoice, document date, rechnungsdatum, belegdatum, "
    "date de facture, date facture, factuurdatum, fecha de factura, fecha factura, date, datum, "
    "fecha, transaction date, date of transaction, purchase date, tax point, payment date, "
    "date of payment, paid date, date paid, pay date, posting date, posted date, date posted, "
    "entry date, accounting date, gl date, effective date, clearing date, buchungsdatum, "
    "buchungstag, zahlungsdatum, date comptable, boekdatum, boekingsdatum, transactiedatum",
    unless="due, expiry, planned, expected, delivery, start, end, birth, fällig, échéance, "
    "vervaldatum, fälligkeitsdatum, vencimiento",
)
SUPPLIER = Column(
    "supplier",
    "Supplier",
    Type.TEXT,
    Need.EXPECTED,
    "supplier name, vendor name, supplier, vendor, contact name, merchant name, payee name, "
    "beneficiary name, creditor name, payee, merchant, beneficiary, creditor, contact, paid to, "
    "lieferantenname, lieferant, kreditorname, kreditor, empfänger, nom du fournisseur, "
    "fournisseur, tiers, bénéficiaire, leveranciersnaam, leverancier, crediteur, relatie, "
    "nombre del proveedor, proveedor, acreedor, razón social, name, nom, naam, nombre, "
    "counterparty, recipient, from, company name, company, firma, account reference, a/c",
    unless="id, no, code, reference, type, category, group, postcode, address, vat, body, "
    "organisation, entity, authority, account, service, department, directorate, centre, "
    "cost, file, project, card, date, holder, nummer, numéro, código",
)
DESCRIPTION = Column(
    "description",
    "Description",
    Type.TEXT,
    Need.OPTIONAL,
    "description, line description, item description, memo/description, details, narrative, "
    "memo, particulars, purpose of spend, purpose of expenditure, purpose, beschreibung, "
    "buchungstext, verwendungszweck, bezeichnung, libellé, désignation, omschrijving, "
    "beschrijving, descripción, concepto, detalle, text, item, notes, comment",
    unless="account, nominal, vat, tax, centre, code, no, service, department",
    max_length=4_000,
)
CURRENCY = Column(
    "currency",
    "Currency",
    Type.CURRENCY,
    Need.OPTIONAL,
    "currency, currency code, billing currency, billing cur code, ccy, cur, curr, währung, wkz, "
    "devise, monnaie, valuta, munt, moneda, divisa",
    unless="rate, amount, original, foreign, source",
)
QUANTITY = Column(
    "quantity",
    "Quantity",
    Type.NUMBER,
    Need.OPTIONAL,
    "quantity, qty, menge, anzahl, quantité, qté, aantal, hoeveelheid, cantidad, unidades",
)
UNIT_PRICE = Column(
    "unit_price",
    "Unit price",
    Type.NUMBER,
    Need.WORKING,
    "unit price, unit amount, unit cost, price each, einzelpreis, stückpreis, prix unitaire, "
    "stukprijs, eenheidsprijs, precio unitario",
)
TAX_CODE = Column(
    "tax_code",
    "Tax code",
    Type.TEXT,
    Need.OPTIONAL,
    "tax code, tax type, vat code, gst code, line tax code, default tax code, tax rate name, t/c, "
    "tax rate, vat rate, steuerschlüssel, steuercode, bu schlüssel, steuersatz, code tva, "
    "taux de tva, btw code, btw tarief, código iva, código de iva, tipo de iva",
    max_length=100,
)
DEBIT = Column(
    "debit",
    "Debit",
    Type.MONEY,
    Need.WORKING,
    "debit, debit amount, debits, dr, money out, paid out, withdrawal, withdrawals, soll, "
    "belastung, débit, debet, af, debe, cargo",
    unless="card, direct, credit, haben",
)
CREDIT = Column(
    "credit",
    "Credit",
    Type.MONEY,
    Need.WORKING,
    "credit, credit amount, credits, cr, money in, paid in, deposit, deposits, haben, gutschrift, "
    "crédit, bij, haber, abono",
    unless="card, limit, note, debit, soll",
)


def difference(column: str, plus: Column, minus: Column) -> Working:
    """Two columns as one: debit less credit in a purchase ledger, the reverse at a bank."""
    return Working(column, (plus.name, minus.name), _difference)


def _difference(plus: Figures, minus: Figures) -> Figures:
    return [
        None if more is None and less is None else (more or Decimal(0)) - (less or 0)
        for more, less in zip(_unsigned(plus), _unsigned(minus), strict=True)
    ]


def _unsigned(figures: Figures) -> Figures:
    """Some exports put a minus on a whole side. A minus on only some rows is a reversal."""
    if any(figure and figure > 0 for figure in figures):
        return figures
    return [figure and -figure for figure in figures]
