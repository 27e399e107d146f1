"""Stores a chart of accounts, bringing up to date the accounts that are already there."""

import re
from collections.abc import Sequence

from django.db.models import ManyToOneRel

from invoices.imports.lookups import Accounts, TaxCodes
from invoices.imports.storing import Stored, counted
from invoices.models import Account
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused, quoted
from invoices.tables.spelling import plain
from tenants import audit
from tenants.models import Business, Member

# The first that fits, so "Income tax expense" and "Bank loan (liability)" come out right.
_KINDS = {
    Account.Kind.EXPENSE: "expens|cost|overhead|purchase|aufwand|charge|kosten|gasto|^depreciation",
    Account.Kind.LIABILITY: "liab|payable|creditor|^vat|^gst|passi|verbindlich|schuld|pasivo",
    Account.Kind.BANK: "bank|banque|banco|credit card|cash",
    Account.Kind.ASSET: "asset|receivable|debtor|inventory|stock|prepay|fixed|a[ck]ti[vf]|anlage",
    Account.Kind.EQUITY: "equity|[ck]apita|retained|eigen vermogen|patrimonio",
    Account.Kind.INCOME: "income|revenue|sales|ertrag|erlos|produit|omzet|opbrengst|ingreso",
}


def store(*, business: Business, rows: Sequence[Row], by: Member | None) -> Stored:
    _check_codes(rows)
    accounts, tax_codes = Accounts(business), TaxCodes(business)
    changed = 0
    for _, row in rows:
        account = _account(accounts, row["code"] or "", row["name"], by)
        was = account.code, account.name, account.kind, account.default_tax_code_id
        now = (
            row["code"] or account.code,
            row["name"],
            _kind(row["type"] or "") or account.kind,
            tax_codes.id_of(row["tax_code"]) or account.default_tax_code_id,
        )
        before = audit.values_of(account) if account.pk and now != was else None
        account.code, account.name, account.kind, account.default_tax_code_id = now
        accounts.remember(account)
        if before:
            _save(account, before, by)
            changed += 1
    Account.objects.bulk_create(accounts.new, batch_size=2000)
    summary = f"Added {counted(len(accounts.new), 'account')}"
    summary += f" and changed {changed:,}." if changed else "."
    return Stored(len(accounts.new) + changed, summary + tax_codes.remark)


def _account(accounts: Accounts, code: str, name: str, by: Member | None) -> Account:
    found = accounts.by_code.get(code.casefold())
    if found and accounts.only_shares_a_code(found, name):
        accounts.by_name.pop(found.name.casefold(), None)
        if not _is_used(found):
            found.kind, found.default_tax_code = Account.Kind.EXPENSE, None
            return found
        # Renaming it would recode whatever uses it, so it gives up its code instead.
        before, found.code = audit.values_of(found), ""
        _save(found, before, by)
        accounts.remember(found)
        found = None
    namesake = accounts.by_name.get(name.casefold())
    if not found and namesake and (not (code and namesake.code) or accounts.is_starting(namesake)):
        accounts.by_code.pop(namesake.code.casefold(), None)
        found = namesake
    return found or accounts.add(code, name)


def _is_used(account: Account) -> bool:
    """By a bill's line, a coding rule, an order, or any other record of any app."""
    relations = (
        x for x in Account._meta.get_fields(include_hidden=True) if isinstance(x, ManyToOneRel)
    )
    return any(
        x.related_model._base_manager.filter(**{x.field.name: account}).exists() for x in relations
    )


def _save(account: Account, before: dict[str, object], by: Member | None) -> None:
    account.save()
    audit.record("changed account", account, by=by, before=before, after=audit.values_of(account))


def _kind(wording: str) -> str | None:
    said = plain(wording)
    return next((kind for kind, words in _KINDS.items() if re.search(words, said)), None)


def _check_codes(rows: Sequence[Row]) -> None:
    first: dict[str, Row] = {}
    for row in rows:
        if code := row.values["code"]:
            earlier = first.setdefault(code.casefold(), row)
            if earlier.values["name"] != row.values["name"]:
                raise Refused(
                    f"{row.place}: the code {quoted(code)} is already that of "
                    f"{quoted(earlier.values['name'])} ({earlier.place.lower()})."
                )
