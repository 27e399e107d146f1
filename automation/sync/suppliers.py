"""Bringing in suppliers."""

from collections.abc import Iterable, Sequence

from django.db.models import Q

from automation.ledgers.values import LedgerBill, LedgerOrder, LedgerSupplier, Ref
from automation.links import Crosswalk
from invoices.models import Supplier
from invoices.names import name_key, same_name


def store(links: Crosswalk, records: Sequence[LedgerSupplier]) -> bool:
    """Links each to one of ours with its name or tax number, or adds it. Ours keep their names."""
    known = links.suppliers.ids_of(each.ref for each in records)
    # As a supplier, the bank's payee would make the next charge look like a missing bill.
    unknown = [x for x in records if x.ref not in known and x.name and not x.is_bank_payee]
    if not unknown:
        return False
    business = links.connection.business
    alike = Supplier.objects.filter(
        Q(key__in={name_key(each.name) for each in unknown})
        | Q(name__in={each.name for each in unknown})
        | Q(tax_number__in={each.tax_number for each in unknown if each.tax_number})
    ).order_by("-pk")
    linked = links.suppliers.refs_of(each.pk for each in alike)
    spare = {
        key: each
        for each in alike
        if each.pk not in linked
        for key in (each.tax_number, each.key, each.name)
        if key
    }
    names, taken = {each.name for each in alike}, set()
    pairs: list[tuple[Supplier, Ref]] = []
    # Exact names choose first, so that a near namesake cannot take another's supplier.
    for record in sorted(unknown, key=lambda each: each.name not in spare):
        found = [spare.get(record.name), spare.get(record.tax_number)]
        if (namesake := spare.get(name_key(record.name))) and same_name(namesake.name, record.name):
            found.append(namesake)
        supplier = next((each for each in found if each and each.pk not in taken), None)
        if supplier is None:
            name = f"{record.name} ({record.ref[:8]})" if record.name in names else record.name
            supplier = Supplier(business=business, name=name, key=name_key(record.name))
            supplier.tax_number, supplier.country = record.tax_number, record.country
            names.add(name)
        taken.add(supplier.pk)
        pairs.append((supplier, record.ref))
    Supplier.objects.bulk_create([each for each, _ in pairs if each.pk is None], batch_size=2000)
    links.suppliers.add((supplier.pk, ref) for supplier, ref in pairs)
    return True


def ids_for(links: Crosswalk, records: Iterable[LedgerBill | LedgerOrder]) -> dict[Ref, int]:
    """Each record's supplier, which a ledger need not have listed among its suppliers."""
    named = {
        x.supplier: LedgerSupplier(ref=x.supplier, name=x.supplier_name)
        for x in records
        if x.supplier
    }
    store(links, list(named.values()))
    ids = links.suppliers.ids_of(named)
    merged = Supplier.objects.filter(pk__in=ids.values()).exclude(merged_into=None)
    heads = dict(merged.values_list("pk", "merged_into"))
    return {ref: heads.get(pk) or pk for ref, pk in ids.items()}
