"""The `accounts` kind: a chart of accounts."""

from invoices.tables.common_columns import TAX_CODE
from invoices.tables.kinds import Column, Kind, Need, Type

ACCOUNTS = Kind(
    name="accounts",
    title="Chart of accounts",
    purpose="The accounts that bills are coded to, as exported from Xero, QuickBooks, Sage or "
    "any other ledger. An account that is already here is brought up to date.",
    columns=(
        # QuickBooks works without account numbers, and Xero's bank accounts have none.
        Column(
            "code",
            "Code",
            Type.TEXT,
            Need.OPTIONAL,
            "account code, code, nominal code, account no, n/c, gl code, ledger code, accnum, no, "
            "reference, refn, kontonummer, konto nr, konto, sachkonto, numéro de compte, "
            "n° de compte, compte, numéro, rekeningnummer, grootboeknummer, nummer, rekening, "
            "código de cuenta, código, cuenta, número, nominal",
            unless="tax, vat, gst, tva, btw, iva, bank, report, reporting, sort, parent, currency, "
            "name, nom, libellé, intitulé, nombre, type, tipo",
            max_length=100,
        ),
        Column(
            "name",
            "Name",
            Type.TEXT,
            Need.REQUIRED,
            "account name, name, full name, ledger name, nominal name, account, "
            "account description, kontobezeichnung, kontoname, bezeichnung, beschriftung, "
            "intitulé, libellé, nom, naam, omschrijving, nombre, denominación, title, "
            "description, beschreibung, descripción",
            unless="type, code, no, tax, parent, report, reporting",
        ),
        Column(
            "type",
            "Type",
            Type.TEXT,
            Need.OPTIONAL,
            "account type, type, accnttype, category, class, kontoart, kontotyp, typ, art, "
            "type de compte, classe, soort, rubriek, tipo de cuenta, tipo",
            unless="tax, vat, detail, iva",
        ),
        TAX_CODE,
    ),
    template=("code", "name", "type", "tax_code"),
    store="invoices.imports.accounts.store",
)
