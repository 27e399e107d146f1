"""The verbs that make and change suppliers."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import Q

from invoices import bills, topics
from invoices.models import Alias, Bill, Supplier
from invoices.names import name_key, same_name
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Conflict, Refusal


@transaction.atomic
def add_supplier(
    *, business: Business, name: str, tax_number: str = "", country: str = "", by: Member | None
) -> Supplier:
    """Returns the supplier of exactly this name, if there already is one."""
    details = {"key": name_key(name), "tax_number": tax_number, "country": country}
    supplier, added = Supplier.objects.get_or_create(business=business, name=name, defaults=details)
    if added:
        audit.record("added supplier", supplier, by=by, after=audit.values_of(supplier))
        topics.supplier_changed.post(business, supplier.pk)
    return supplier.merged_into or supplier


def called(name: str, suppliers: Iterable[Supplier], aliases: Iterable[Alias]) -> set[int]:
    """Which of these go by the name."""
    alike = [each for each in suppliers if same_name(each.name, name)]
    taught = [each for each in aliases if same_name(each.text, name)]
    # An import may since have added a supplier under the very name that a reviewer taught.
    exact = [x.supplier for x in taught if x.text == name] or [x for x in alike if x.name == name]
    return current_ids(exact or [each.supplier for each in taught] or alike)


def current_ids(suppliers: Iterable[Supplier]) -> set[int]:
    return {each.merged_into_id or each.pk for each in suppliers}


def family(supplier_id: int | None) -> list[Supplier]:
    """The supplier as it is now known, then all that were merged into it."""
    if supplier_id is None:
        return []
    head = Supplier.objects.values_list("merged_into", flat=True).get(pk=supplier_id) or supplier_id
    members = Supplier.objects.filter(Q(pk=head) | Q(merged_into=head))
    return sorted(members, key=lambda each: each.pk != head)


@transaction.atomic
def merge(supplier: Supplier, *, into: Supplier, by: Member) -> None:
    """Adds a redirect. Settled bills keep the supplier that they were approved with."""
    take_turn(supplier.business)
    current = Supplier.objects.current().filter(business=supplier.business_id)
    if supplier == into:
        raise Refusal("A supplier cannot be merged into itself.")
    if current.filter(pk__in=[supplier.pk, into.pk]).count() < 2:
        raise Conflict("One of these suppliers has already been merged into another.")
    Supplier.objects.filter(Q(pk=supplier.pk) | Q(merged_into=supplier)).update(merged_into=into)
    audit.record("merged supplier", supplier, by=by, after={"merged into": into})
    for bill in (
        Bill.objects.unsettled().filter(supplier=supplier).select_for_update().order_by("pk")
    ):
        bills.revise(bill, replace(bill.content(), supplier_id=into.pk), by=by)
    # Their bills may now be copies of each other, so none may be approved before it is checked.
    bills.check_again(Bill.objects.filter(supplier=into))
    topics.supplier_changed.post(into.business, into.pk)


@transaction.atomic
def unmerge(supplier: Supplier, *, by: Member) -> None:
    """Removes the redirect. Bills that were given to the other supplier meanwhile stay there."""
    take_turn(supplier.business)
    supplier.refresh_from_db()
    if into := supplier.merged_into:
        Supplier.objects.filter(pk=supplier.pk).update(merged_into=None)
        audit.record("separated supplier", supplier, by=by, before={"merged into": into})
        bills.check_again(Bill.objects.filter(supplier=into))
