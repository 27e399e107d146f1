"""The verbs by which bank details come to be trusted."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from invoices.bills import check_again
from invoices.content import BillContent
from invoices.models import Bill, Supplier
from invoices.suppliers import family, merge
from matching.checks.banking import BankDetails, asked_for, in_words, strange
from matching.models import BankAccount, BankCheck
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Ability, Member, Role
from tenants.refusals import Conflict, Refusal


@dataclass(frozen=True)
class Standing:
    """How far a bill's unconfirmed bank details have got."""

    accounts: tuple[BankDetails, ...]
    # Whoever typed them, uploaded the bill, or checked them first. Someone else must confirm.
    first: Member | None
    checks: list[BankCheck]
    # Whether only one member may review this business's bills.
    alone: bool

    def waits_for_another(self, member: Member) -> bool:
        return member == self.first and not self.alone


def trusted(suppliers: list[Supplier]) -> tuple[BankDetails, ...]:
    accounts = BankAccount.objects.filter(supplier__in=suppliers, retired=False)
    return tuple(each.details for each in accounts)


def accounts_on(bill: Bill, content: BillContent | None = None) -> tuple[BankDetails, ...]:
    """As it stands, or at another revision."""
    return asked_for(content or bill, bill.reading.accounts if bill.reading else ())


def unconfirmed(bill: Bill, content: BillContent | None = None) -> list[BankDetails]:
    accounts, supplier_id = accounts_on(bill, content), (content or bill).supplier_id
    return strange(accounts, trusted(family(supplier_id))) if accounts and supplier_id else []


def standing(bill: Bill) -> Standing:
    accounts = accounts_on(bill)
    checks = BankCheck.objects.filter(
        bill=bill, supplier=bill.supplier_id, details=in_words(accounts)
    )
    said = list(checks.select_related("by__user").order_by("pk"))
    first = _brought_by(bill, BankDetails.of(bill)) or (said[0].by if said else None)
    return Standing(accounts, first, said, alone=_has_one_reviewer(bill))


def edited_away_by(bill: Bill) -> Member | None:
    """Who lifted the block by changing the details or the supplier, if another could check that."""
    person, was_held = None, False
    for revision in bill.revisions.select_related("author"):
        is_held = bool(unconfirmed(bill, revision.content()))
        if was_held and not is_held:
            person = revision.author
        was_held = is_held
    if person is None or _has_one_reviewer(bill):
        return None
    confirmed = BankAccount.objects.filter(bill=bill, basis=BankAccount.Basis.TWO_PEOPLE)
    return None if any(each.details == BankDetails.of(bill) for each in confirmed) else person


def _has_one_reviewer(bill: Bill) -> bool:
    members = Member.objects.filter(Q(role=Role.OWNER) | Q(assigned=bill.business_id))
    return len({x for x in members.filter(user__is_active=True) if x.may(Ability.REVIEW)}) == 1


def _brought_by(bill: Bill, details: BankDetails) -> Member | None:
    """A client who passes an invoice on has not vouched for it, so only a reviewer counts."""
    sender = bill.document.sender if bill.document else None
    person, was = sender, None
    for revision in bill.revisions.select_related("author__user"):
        if (now := BankDetails.of(revision.content())) == details and now != was:
            person = revision.author or sender
        was = now
    return person if person and person.may(Ability.REVIEW) else None


@transaction.atomic
def confirm(*, bill: Bill, revision: int | None, by: Member, note: str) -> bool:
    """One person's word for a bill's bank details. Returns whether they are now trusted."""
    take_turn(bill.business)
    bill = Bill.objects.awaiting_verdict().lock(bill.pk, revision=revision)
    if not bill.supplier or not unconfirmed(bill):
        raise Conflict("This bill has no bank details that need confirming.")
    if not note.strip():
        raise Refusal("Say how you checked the bank details.")
    now = standing(bill)
    if now.waits_for_another(by):
        raise Refusal("Someone else must confirm these bank details.")
    BankCheck.objects.create(
        business=bill.business,
        bill=bill,
        supplier=bill.supplier,
        details=in_words(now.accounts),
        by=by,
        note=note,
    )
    is_second = now.first not in (None, by)
    if not is_second and not now.alone:
        after = {"bank details": in_words(now.accounts)}
        audit.record("checked the bank details on", bill, by=by, after=after, note=note)
        live.announce("bills", bill.business_id)
        return False
    basis = BankAccount.Basis.TWO_PEOPLE if is_second else BankAccount.Basis.ALONE
    _trust(bill, basis, by, note)
    check_again(Bill.objects.filter(supplier__in=family(bill.supplier_id)))
    return True


def adopt(bill: Bill, *, by: Member) -> None:
    """A new supplier's first details are taken as its own when its first bill is approved."""
    _trust(bill, BankAccount.Basis.FIRST_BILL, by, "")


def _trust(bill: Bill, basis: BankAccount.Basis, by: Member, note: str) -> None:
    for details in unconfirmed(bill):
        account = BankAccount.objects.create(
            business=bill.business,
            supplier=family(bill.supplier_id)[0],
            iban=details.iban,
            bank_code=details.code,
            bank_account=details.account,
            basis=basis,
            bill=bill,
            confirmed_by=by,
        )
        after = {"bank details": details, "basis": basis.label}
        for subject in (account.supplier, bill):
            audit.record("confirmed the bank details of", subject, by=by, after=after, note=note)


@transaction.atomic
def merge_suppliers(supplier: Supplier, *, into: Supplier, by: Member) -> None:
    """One person must not get new details trusted by adding a supplier and then merging it."""
    take_turn(supplier.business)
    merged, kept = family(supplier.pk), family(into.pk)
    _retire_unchecked(merged, joining=kept, by=by)
    # Merging the old supplier into the new one would come to the same thing.
    if min(each.pk for each in merged) < min(each.pk for each in kept):
        _retire_unchecked(kept, joining=merged, by=by)
    merge(supplier, into=into, by=by)


def _retire_unchecked(suppliers: list[Supplier], *, joining: list[Supplier], by: Member) -> None:
    known, why = trusted(joining), f"Merged with {joining[0]}, for which they are not confirmed."
    unchecked = BankAccount.objects.filter(basis=BankAccount.Basis.FIRST_BILL, retired=False)
    for account in unchecked.filter(supplier__in=suppliers):
        if not account.details.is_among(known):
            retire(account, by=by, note=why)


@transaction.atomic
def retire(account: BankAccount, *, by: Member | None, note: str = "") -> None:
    """A bill that asks for payment there is blocked from now on."""
    take_turn(account.business)
    if BankAccount.objects.filter(pk=account.pk, retired=False).update(retired=True):
        before = {"bank details": account}
        audit.record("retired bank details of", account.supplier, by=by, before=before, note=note)
        check_again(Bill.objects.filter(supplier__in=family(account.supplier_id)))
