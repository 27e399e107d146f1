"""The `history` kind: bills that the business has already booked, a line to a row."""

from decimal import Decimal

from invoices.tables import common_columns as common
from invoices.tables.common_columns import Figures
from invoices.tables.kinds import Column, Kind, Need, Type, Values, Working
from invoices.tables.spelling import plain

_REFERENCE = Column(
    "reference",
    "Reference",
    Type.TEXT,
    Need.OPTIONAL,
    "invoice no, bill no, supplier invoice no, invoice reference, invoice id, rechnungsnummer, "
    "rechnungs nr, numéro de facture, n° de facture, n° facture, factuurnummer, factuur nr, "
    "número de factura, nº factura, reference, reference no, document no, doc no, "
    "transaction no, transaction reference, transaction id, voucher no, belegnummer, beleg nr, "
    "belegfeld 1, referenz, référence, pièce, referentie, kenmerk, boekstuk, referencia, "
    "invoice, rechnung, facture, factuur, factura, no",
    unless="supplier, vendor, account, nominal, vat, card, line, order, po, date, amount, total, "
    "company, charity, registration, seq, phone, contract, value, due",
    max_length=255,
)
_AMOUNT = Column(
    "amount",
    "Net amount",
    Type.MONEY,
    Need.REQUIRED,
    "line amount, net amount, amount net, net, net value, net total, total net, amount excl vat, "
    "amount ex vat, amount excluding vat, amount exc vat, amount net of vat, net of vat, "
    "amount excl tax, amount ex gst, amount excl gst, value excl vat, total excl vat, "
    "total ex vat, excl vat, ex vat, exc vat, excluding vat, exclusive of vat, "
    "without vat, before tax, ex gst, including irrecoverable vat, inc irrecoverable vat, "
    "subtotal, nettobetrag, betrag netto, "
    "netto, montant ht, total ht, ht, bedrag excl btw, excl btw, nettobedrag, base imponible, "
    "importe neto, neto, amount, betrag, montant, bedrag, importe, billing amount, "
    "transaction amount, invoice amount, amount paid, payment amount, ap amount, value, umsatz, "
    "umsatz ohne soll/haben kz, spend, cost, expenditure, sum",
    unless="vat, tax, gst, mwst, ust, tva, btw, iva, gross, brutto, ttc, balance, saldo, solde, "
    "due, outstanding, open, unit, discount, foreign, debit, credit, centre, center, code, "
    "type, category, date, id, no, budget, running, cumulative",
    telling="net, net of vat, excl vat, ex vat, exc vat, excluding vat, exclusive of vat, netto",
)
_GROSS = Column(
    "gross",
    "Amount with tax",
    Type.MONEY,
    Need.WORKING,
    "billing gross amount, gross amount, amount gross, gross, gross value, amount incl vat, "
    "amount inc vat, amount including vat, total incl vat, incl vat, inc vat, including vat, "
    "inc gst, incl gst, total amount, invoice total, total, bruttobetrag, brutto, gesamtbetrag, "
    "summe, montant ttc, total ttc, ttc, bedrag incl btw, incl btw, totaal, importe total",
    unless="tax, net, running, due, balance",
)
_TAX = Column(
    "tax",
    "Tax amount",
    Type.MONEY,
    Need.WORKING,
    "tax amount, vat amount, gst amount, tax total, total tax, total vat, vat, gst, tax, "
    "steuerbetrag, mwst, ust, montant tva, tva, btw bedrag, btw, cuota iva, iva",
    exact=True,
)
_ACCOUNT = Column(
    "account",
    "Account",
    Type.TEXT,
    Need.OPTIONAL,
    "account name, account description, nominal name, nominal description, expense account, "
    "account full name, distribution account, ledger account, gl account, account, nominal, "
    "expense type, expenses type, expenditure category, expense category, expense description, "
    "subjective description, subjective, cost element, category, expenditure type, "
    "kontobezeichnung, sachkonto, aufwandskonto, konto, kategorie, compte, catégorie, "
    "grootboekrekening, grootboek, rekening, categorie, cuenta contable, cuenta, categoría, "
    "split, item split account",
    unless="code, no, id, bank, supplier, vendor, reference, payable, manager, nummer, date",
    never_holds=r"(?i)^[\d\W]*(?:accounts payable|trade creditors|trade payables)",
)
_ACCOUNT_CODE = Column(
    "account_code",
    "Account code",
    Type.TEXT,
    Need.OPTIONAL,
    "account code, nominal code, nominal a/c ref, n/c, gl code, ledger code, expense code, "
    "expenditure code, subjective code, category code, account no, kontonummer, "
    "numéro de compte, grootboeknummer, código de cuenta",
    unless="bank, supplier, vendor",
    max_length=100,
)
_TYPE = Column(
    "type",
    "Bill or credit",
    Type.TEXT,
    Need.WORKING,
    "transaction type, document type, type, tp, source, debit/credit, dr/cr, d/c, "
    "soll/haben kennzeichen, soll/haben, s/h, belegart, sens, soort, tipo",
    exact=True,
)
_STATUS = Column("status", "Status", Type.TEXT, Need.WORKING, "status, statut, estado", exact=True)

_SORT = Column("sort", "Sort of entry", Type.TEXT, Need.WORKING, wordings="")

_CREDIT, _OTHER = "credit", "other"
_CREDIT_NOTES = (
    "credit note, credit memo, bill credit note, vendor credit, supplier credit, purchase credit, "
    "purchase credit note, payable credit note, accpaycredit, gutschrift, avoir, creditnota, abono"
)
# By the word for a bill: the words for a credit, then those for sales and payments. A word counts
# only beside its word for a bill, since elsewhere C is capital and CR is a creditor.
_VOCABULARIES = {
    "bill": (
        "credit card credit",
        "invoice, payment, deposit, sales receipt, estimate, transfer, purchase order, "
        "bill payment, bill payment check, bill payment cheque, bill payment credit card, "
        "bill pmt check, bill pmt cheque",
    ),
    "payable invoice": ("", "payable payment, receivable invoice, receivable payment"),
    "pi": ("pc", "pp, pa, pd, si, sc, sr, sa"),
    "debit": ("credit", ""),
    "dr": ("cr", ""),
    "d": ("c", ""),
    "soll": ("haben", ""),
    "s": ("h", ""),
}
_NOT_BOOKED = {"void", "voided", "deleted", "draft"}


def _sorts(types: list[str | None]) -> list[str | None]:
    said = {each: plain(each or "") for each in set(types)}
    sorts = dict.fromkeys(_CREDIT_NOTES.split(", "), _CREDIT)
    for bill in _VOCABULARIES.keys() & said.values():
        for words, sort in zip(_VOCABULARIES[bill], (_CREDIT, _OTHER), strict=True):
            sorts |= {word: sort for word in words.split(", ") if word}
    return [sorts.get(said[each]) for each in types]


def _less_tax(gross: Figures, tax: Figures) -> Figures:
    return [whole and whole - (part or 0) for whole, part in zip(gross, tax, strict=True)]


def _extended(quantity: Figures, price: Figures) -> Figures:
    return [
        each and each * (Decimal(1) if count is None else count)
        for count, each in zip(quantity, price, strict=True)
    ]


def _finish(row: Values) -> str | None:
    if row["sort"] == _OTHER:
        return f"not a bill ({row['type']})"
    if row["status"] and row["status"].lower() in _NOT_BOOKED:
        return f"not booked ({row['status']})"
    if row["sort"] == _CREDIT and row["amount"]:
        row["amount"] = -abs(row["amount"])
    return None


HISTORY = Kind(
    name="history",
    title="Purchase history",
    purpose="Bills that are already booked. They teach Ledgerlane how this business codes its "
    "spending, and catch duplicates. They are never exported or published again.",
    columns=(
        *(common.DATE, common.SUPPLIER, _REFERENCE, common.DESCRIPTION, _AMOUNT),
        *(common.CURRENCY, _ACCOUNT, _ACCOUNT_CODE, common.TAX_CODE, common.QUANTITY),
        *(common.DEBIT, common.CREDIT, _GROSS, _TAX, common.UNIT_PRICE, _TYPE, _SORT, _STATUS),
    ),
    workings=(
        common.difference("amount", common.DEBIT, common.CREDIT),
        Working("amount", ("quantity", "unit_price"), _extended),
        Working("amount", ("gross", "tax"), _less_tax),
        Working("amount", ("gross",), list),
        Working("amount", ("debit",), list),
        Working("account", ("account_code",), list),
        Working("sort", ("type",), _sorts),
    ),
    finish=_finish,
    # Not the account: a line that has since been recoded is still the same line.
    identity=("date", "supplier", "reference", "description", "amount"),
    template=(
        *("date", "supplier", "reference", "description", "amount", "currency", "account"),
        *("tax_code", "quantity"),
    ),
    adds_bills=True,
    store="invoices.imports.history.store",
)
