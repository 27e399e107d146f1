"""Bringing in accounts, tax codes, tracking, rates and the lock date."""

import datetime as dt
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from django.db.models import QuerySet

from automation.ledgers.interface import Declined
from automation.ledgers.values import LedgerChart, LedgerTaxCode, Ref
from automation.links import Crosswalk, Links
from automation.models import Connection, Link, Purpose
from invoices.chart import lock_date
from invoices.imports.lookups import Accounts
from invoices.models import Account, BillLine, ExchangeRate, LockDate, TaxCode, TrackingOption
from tenants import audit

Row = TypeVar("Row", Account, TaxCode, TrackingOption)
Values = dict[str, Any]
MODELS: dict[Link.Kind, type[Account | TaxCode | TrackingOption]] = {
    Link.Kind.ACCOUNT: Account,
    Link.Kind.TAX_CODE: TaxCode,
    Link.Kind.TRACKING: TrackingOption,
}
# The words by which an account is offered for a purpose, if it alone has them.
TELLING_WORDS = {
    Purpose.CARD: r"card|visa|amex",
    Purpose.CASH: r"cash",
    Purpose.OWNER: r"owner|director",
    Purpose.FEE: r"bank (fee|charge|service)",
    Purpose.EXCHANGE: r"exchange (gain or )?loss|realised currency|exchange difference",
    Purpose.WRITE_OFF: r"discounts? (received|taken)|purchase discount|cash discount gain",
}


def store(connection: Connection, chart: LedgerChart) -> bool:
    """Returns whether anything changed that bills are judged against."""
    business = connection.business
    if chart.currency != business.currency:
        raise Declined(
            f"{connection.company_name} keeps its books in {chart.currency}, but {business} is set "
            f"up in {business.currency}. Check that this is the right company."
        )
    changed = [
        _store_tax_codes(connection, chart.tax_codes),
        _store_accounts(connection, chart),
        _store_tracking(connection, chart),
        _store_lock_date(connection, chart),
    ]
    ExchangeRate.objects.bulk_create(
        (
            ExchangeRate(
                business=business,
                currency=x.currency,
                date=x.date,
                rate=x.rate,
                source=str(connection),
            )
            for x in chart.rates
            if x.currency != business.currency and x.rate > 0
        ),
        ignore_conflicts=True,
    )
    if not connection.synced_at:
        connection.store(accounts=_likely_accounts() | connection.accounts)
    return any(changed)


def lines_coded_to(kind: Link.Kind, pk: int) -> QuerySet[BillLine]:
    if kind == Link.Kind.TRACKING:
        return BillLine.objects.filter(tracking_ids__contains=[pk])
    return BillLine.objects.filter(**{kind.value: pk})


def _store_tax_codes(connection: Connection, codes: Sequence[LedgerTaxCode]) -> bool:
    rates = [(each.rate, each.reverse_charge) for each in codes if not each.archived]

    def same(ours: TaxCode, theirs: Values) -> bool:
        rate = ours.rate, ours.reverse_charge
        names = {x.casefold() for x in (ours.name, ours.xero_name, ours.quickbooks_name)}
        # Nothing but its name tells zero-rated from exempt.
        only_one = bool(ours.rate) and rates.count(rate) == 1 and not theirs["archived"]
        named = theirs["name"].casefold() in names
        return rate == (theirs["rate"], theirs["reverse_charge"]) and (named or only_one)

    wanted = {
        x.ref: {
            "code": x.name[:90],
            "name": x.name[:200],
            "rate": x.rate.normalize() + 0,
            "reverse_charge": x.reverse_charge,
            "archived": x.archived,
        }
        for x in codes
    }
    return _mirror(Crosswalk(connection).tax_codes, TaxCode, wanted, same)


def _store_accounts(connection: Connection, chart: LedgerChart) -> bool:
    links, known = Crosswalk(connection), Accounts(connection.business)

    def same(ours: Account, theirs: Values) -> bool:
        if ours.name.casefold() == theirs["name"].casefold():
            return True
        # One ledger's 400 is advertising, and another's is sales.
        akin = ours.name == ours.code or bool(_words(ours.name) & _words(theirs["name"]))
        same_code = bool(ours.code) and ours.code == theirs["code"]
        return same_code and akin and not known.is_starting(ours)

    wanted = {
        x.ref: {
            "code": x.code[:90],
            "name": x.name[:490],
            "kind": x.kind,
            "default_tax_code_id": links.tax_codes.ids.get(x.tax_code),
            "archived": x.archived,
        }
        for x in chart.accounts
    }
    return _mirror(links.accounts, Account, wanted, same)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w{4,}", name.casefold()))


def _store_tracking(connection: Connection, chart: LedgerChart) -> bool:
    def same(ours: TrackingOption, theirs: Values) -> bool:
        return str(ours).casefold() == f"{theirs['category']}: {theirs['name']}".casefold()

    wanted = {
        x.ref: {"category": x.category[:100], "name": x.name[:190], "archived": x.archived}
        for x in chart.tracking
    }
    return _mirror(Crosswalk(connection).tracking, TrackingOption, wanted, same)


def _mirror(
    links: Links,
    model: type[Row],
    wanted: Mapping[Ref, Values],
    same: Callable[[Row, Values], bool],
) -> bool:
    """Gives each of the ledger's records a row: its linked one, a like one, or a new one."""
    rows: dict[Any, Row] = model.objects.in_bulk()
    spare = {pk: row for pk, row in rows.items() if pk not in links.refs}
    paired: dict[Ref, Row] = {}
    for ref, values in sorted(wanted.items(), key=lambda pair: pair[1]["archived"]):
        row = rows.get(links.ids.get(ref))
        if row is None:
            alike = [each for each in spare.values() if same(each, values)]
            alike.sort(key=lambda each: getattr(each, "code", "") != values.get("code"))
            row = spare.pop(alike[0].pk) if alike else model(business=links.connection.business)
        paired[ref] = row
    before = {pk: dict(vars(row)) for pk, row in rows.items()}
    for ref, row in paired.items():
        # Where the ledger has no value, the firm's own stays.
        vars(row).update({name: x for name, x in wanted[ref].items() if x is not None})
    mirrored = {row.pk for row in paired.values()}
    others: list[Row] = [row for pk, row in rows.items() if pk not in mirrored]
    for row in others:
        # One that bills are coded to stays, until a person says what it is in the ledger.
        row.archived = (
            row.archived or row.pk not in spare or not lines_coded_to(links.kind, row.pk).exists()
        )
    _keep_apart([*paired.values(), *others])
    changed = [row for pk, row in rows.items() if vars(row) != before[pk]]
    new = [row for row in paired.values() if row.pk is None]
    _write(model, changed, new)
    links.rows.filter(ref__in=[ref for ref in paired if links.ids.get(ref) not in rows]).delete()
    links.add((row.pk, ref) for ref, row in paired.items() if links.ids.get(ref) != row.pk)
    return bool(changed or new)


def _unique_field(row: Account | TaxCode | TrackingOption) -> str:
    return "code" if getattr(row, "code", "") else "name"


def _keep_apart(rows: Sequence[Row]) -> None:
    """A ledger may repeat a name that must be unique here. The first keeps it."""
    taken = set()
    for row in rows:
        field = _unique_field(row)
        stem, copy = getattr(row, field), 1
        while (key := (field, getattr(row, "category", ""), getattr(row, field))) in taken:
            copy += 1
            setattr(row, field, f"{stem} ({copy})")
        taken.add(key)


def _write(model: type[Row], changed: Sequence[Row], new: Sequence[Row]) -> None:
    # Out of each other's way first, since two rows may be swapping codes.
    field = "name" if model is TrackingOption else "code"
    model.objects.bulk_update(
        [model(pk=row.pk, **{field: f"\t{row.pk}"}) for row in changed], [field]
    )
    names = [each.name for each in model._meta.concrete_fields if not each.primary_key]
    model.objects.bulk_update(changed, names, batch_size=200)
    model.objects.bulk_create(new, batch_size=2000)


def _store_lock_date(connection: Connection, chart: LedgerChart) -> bool:
    business, was = connection.business, lock_date(connection.business)
    # A lock that was set here stands until the ledger's passes it.
    own = was if str(was) != connection.cursors.get("lock") else None
    connection.cursors["lock"] = str(chart.lock_date or "")
    if was == chart.lock_date or (own and own > (chart.lock_date or dt.date.min)):
        return False
    LockDate.objects.filter(business=business).delete()
    if chart.lock_date:
        LockDate.objects.create(business=business, date=chart.lock_date)
    before, after = {"lock date": was}, {"lock date": chart.lock_date}
    audit.record("took the lock date from", connection, by=None, before=before, after=after)
    return True


def _likely_accounts() -> dict[str, int]:
    accounts = list(Account.objects.filter(archived=False))
    banks = [each for each in accounts if each.kind == Account.Kind.BANK]
    found = {}
    for purpose, words in TELLING_WORDS.items():
        among = banks if purpose.is_paid_from else accounts
        named = [each for each in among if re.search(words, each.name, re.IGNORECASE)]
        if len(named) == 1:
            found[purpose.value] = named[0].pk
    if len(plain := [each.pk for each in banks if each.pk not in found.values()]) == 1:
        # With no card account, a card is the bank account's debit card.
        found = {Purpose.BANK.value: plain[0], Purpose.CARD.value: plain[0]} | found
    return found
