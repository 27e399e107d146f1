"""Which of a business's suppliers a bill is from."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, F, Func, OuterRef, TextField, Value

from invoices import bills, topics
from invoices.content import BillContent
from invoices.models import Alias, Bill, Revision, Supplier
from invoices.names import name_key, tax_key
from invoices.suppliers import add_supplier, called, current_ids, family
from matching import bank_details
from matching.checks.likeness import nearest_names
from matching.models import BankAccount
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Refusal


def identify(business: Business, bill: BillContent) -> int | None:
    """By tax number, then confirmed alias, then name. Likeness alone never links a bill."""
    registered = _with_tax_number(business, bill.supplier_tax_number)
    if len(registered) == 1:
        return registered.pop()
    named = with_name(business, bill.supplier_name)
    # The companies of a VAT group share one number.
    found = (named & registered) or named
    return found.pop() if len(found) == 1 else None


def _with_tax_number(business: Business, tax_number: str) -> set[int]:
    key = tax_key(tax_number)
    if not key or key == tax_key(business.tax_number):
        return set()
    digits = Func(
        F("tax_number"),
        *map(Value, (r"\D", "", "g")),
        function="regexp_replace",
        output_field=TextField(),
    )
    suppliers = Supplier.objects.filter(business=business).exclude(tax_number="")
    alike = suppliers.alias(digits=digits).filter(digits="".join(filter(str.isdigit, key)))
    aliases = _aliases(business, Alias.Kind.TAX_NUMBER, key)
    return current_ids(
        [*(x for x in alike if tax_key(x.tax_number) == key), *(x.supplier for x in aliases)]
    )


def with_name(business: Business, name: str) -> set[int]:
    if not (key := name_key(name)):
        return set()
    alike = Supplier.objects.filter(business=business, key=key)
    return called(name, alike, _aliases(business, Alias.Kind.NAME, key))


def _aliases(business: Business, kind: Alias.Kind, key: str) -> Iterable[Alias]:
    return Alias.objects.filter(business=business, kind=kind, key=key).select_related("supplier")


def suggestions(business: Business, name: str) -> list[Supplier]:
    """The suppliers with the most similar names or aliases, for a person to choose from."""
    if not name:
        return []
    aliases = Alias.objects.filter(business=business, kind=Alias.Kind.NAME)
    rows = [
        *Supplier.objects.filter(business=business)
        .values_list("merged_into", "pk", "name")
        .order_by(),
        *aliases.values_list("supplier__merged_into", "supplier", "text"),
    ]
    ids = nearest_names(name, ((head or pk, text) for head, pk, text in rows))
    found = Supplier.objects.in_bulk(ids)
    return [found[each] for each in ids]


def tax_numbers(suppliers: list[Supplier]) -> tuple[str, ...]:
    aliases = Alias.objects.filter(supplier__in=suppliers, kind=Alias.Kind.TAX_NUMBER)
    keys = [*(tax_key(x.tax_number) for x in suppliers), *aliases.values_list("key", flat=True)]
    return tuple(filter(None, keys))


@transaction.atomic
def link(*, bill: Bill, revision: int, supplier: Supplier, by: Member) -> None:
    """A reviewer says whose the bill is. Nothing is learned until the bill is approved."""
    content = replace(bill.content(), supplier_id=supplier.merged_into_id or supplier.pk)
    bills.edit(bill_id=bill.pk, revision=revision, content=content, by=by)


def confirm(bill: Bill, *, by: Member) -> None:
    """Part of approving a locked bill: adds its supplier if that is new, or learns its aliases."""
    business, content = bill.business, bill.content()
    if not content.supplier_id and not content.supplier_name:
        return
    supplier_id = content.supplier_id or identify(business, content)
    is_new = supplier_id is None
    if is_new and with_name(business, content.supplier_name):
        raise Refusal(f"Several suppliers are called {content.supplier_name}. Say which this is.")
    supplier_id = supplier_id or (
        add_supplier(
            business=business,
            name=content.supplier_name,
            country=(bill.reading and bill.reading.supplier_country) or "",
            by=by,
        ).pk
    )
    bills.revise(bill, replace(content, supplier_id=supplier_id), by=by)
    unlearn(bill)
    if is_new:
        bank_details.adopt(bill, by=by)
    elif content.supplier_id is None and bank_details.unconfirmed(bill):
        raise Refusal(
            "This supplier has just been added with other bank details. The bill is being "
            "checked again."
        )
    _learn(bill, family(supplier_id)[0], by)


def _learn(bill: Bill, supplier: Supplier, by: Member) -> None:
    """A name that is already some supplier's is left to it. A VAT group shares its number."""
    business, name, number = bill.business, bill.supplier_name, bill.supplier_tax_number
    learned = []
    # Learned before the business had given its own number.
    for own in _aliases(business, Alias.Kind.TAX_NUMBER, tax_key(business.tax_number)):
        forget(own, by=None)
    if name_key(name) and not with_name(business, name):
        learned.append((Alias.Kind.NAME, name, name_key(name)))
    if tax_key(number) not in ("", tax_key(business.tax_number), *tax_numbers(family(supplier.pk))):
        learned.append((Alias.Kind.TAX_NUMBER, number, tax_key(number)))
    for kind, text, key in learned:
        details = {"supplier": supplier, "text": text, "bill": bill}
        if Alias.objects.get_or_create(business=business, kind=kind, key=key, defaults=details)[1]:
            audit.record("added an alias of", supplier, by=by, after={kind.label.lower(): text})
            topics.supplier_changed.post(business, supplier.pk)
            if kind == Alias.Kind.TAX_NUMBER:
                Supplier.objects.filter(pk=supplier.pk, tax_number="").update(tax_number=text)


def unlearn(bill: Bill) -> None:
    """What an approval taught does not outlive the bill's rejection, or its move to another."""
    is_rejected = bill.state == Bill.State.REJECTED
    whose = [] if is_rejected else family(bill.supplier_id)
    for alias in Alias.objects.filter(bill=bill).exclude(supplier__in=whose):
        forget(alias, by=None)
    why = f"The bill that they came from was {'rejected' if is_rejected else 'moved'}."
    adopted = BankAccount.objects.filter(bill=bill, basis=BankAccount.Basis.FIRST_BILL)
    for account in adopted.exclude(supplier__in=whose):
        bank_details.retire(account, by=None, note=why)


@transaction.atomic
def forget(alias: Alias, *, by: Member | None) -> None:
    take_turn(alias.business)
    before = {alias.get_kind_display().lower(): alias.text}
    audit.record("removed an alias of", alias.supplier, by=by, before=before)
    if alias.kind == Alias.Kind.TAX_NUMBER:
        Supplier.objects.filter(pk=alias.supplier_id, tax_number=alias.text).update(tax_number="")
    alias.delete()
    _unlink_strays(family(alias.supplier_id))


def _unlink_strays(suppliers: list[Supplier]) -> None:
    """Waiting bills that no person has edited, and that nothing now ties to their supplier."""
    edits = Revision.objects.filter(bill=OuterRef("pk")).exclude(author=None)
    linked = Bill.objects.unsettled().filter(~Exists(edits), supplier__in=suppliers)
    for bill in linked.select_for_update().order_by("pk"):
        content = bill.content()
        if identify(bill.business, content) != content.supplier_id:
            bills.revise(bill, replace(content, supplier_id=None), by=None)
            bills.move(bill, Bill.State.CHECKING)
