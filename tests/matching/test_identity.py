import csv
from dataclasses import replace
from pathlib import Path

import pytest
from django.urls import reverse

from autopilot import corrections, verdicts
from invoices.content import BillContent
from invoices.models import Alias, Bill, Document, Supplier
from invoices.names import same_name
from invoices.suppliers import add_supplier, unmerge
from matching import bank_details, identity
from matching.checks.likeness import WORTH_SUGGESTING, name_likeness
from matching.models import BankAccount
from tenants.models import AuditEvent, Role
from tenants.refusals import Refusal
from tests.investigations.banking import imported
from tests.making import a_bill, a_member, coded, codes, edited, published, settled, signed_in

NAMES = Path(__file__).parents[3] / "shared/data/supplier-names.csv"
OLD, NEW = "GB33BUKB20201555555555", "GB94BARC10201530093459"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Acme Ltd", "ACME LIMITED", True),
        ("The Café Co. Ltd", "cafe", True),
        ("Smith & Sons L.L.C.", "Smith and Sons", True),
        ("BT", "BP", False),
        ("Acme Supplies", "Acme Logistics", False),
        ("Acme Ltd", "Acme GmbH", False),
        ("Limited Editions", "Editions", False),
        ("", "", False),
    ],
)
def test_names_are_the_same_only_apart_from_how_they_are_written(one, other, same):
    assert same_name(one, other) == same


@pytest.mark.skipif(not NAMES.exists(), reason="needs ../shared/data/supplier-names.csv")
def test_real_names_are_linked_precisely_and_their_variants_suggested():
    pairs = list(csv.DictReader(NAMES.read_text().splitlines()))
    linked = [x["truth"] == "same" for x in pairs if same_name(x["name_a"], x["name_b"])]
    near = [x for x in pairs if x["truth"] == "same" and float(x["similarity"]) >= 0.6]
    offered = [name_likeness(x["name_a"], x["name_b"]) >= WORTH_SUGGESTING for x in near]
    assert sum(linked) / len(linked) >= 0.995
    assert sum(offered) / len(offered) >= 0.95


def test_a_tax_number_outranks_a_name_unless_a_group_shares_it(business):
    def whose(name, number):
        content = BillContent(supplier_name=name, supplier_tax_number=number)
        return identity.identify(business, content)

    acme = add_supplier(business=business, name="Acme Ltd", tax_number="GB 123 4567 89", by=None)
    bolt = add_supplier(business=business, name="Bolt Ltd", by=None)
    assert whose("Bolt Ltd", "123456789") == acme.pk
    Supplier.objects.filter(pk=bolt.pk).update(tax_number="GB123456789")
    assert [whose(name, "123456789") for name in ("Bolt Ltd", "Other")] == [bolt.pk, None]


def test_a_suggestion_links_in_one_click_and_is_learned_only_on_approval(business, owner, web):
    acme = add_supplier(business=business, name="Acme Supplies Ltd", by=None)
    bill = a_bill(business, supplier="Acme Suplies")
    assert "new_supplier" in codes(bill)
    assert f'name="supplier" value="{acme.pk}"' in web.get(bill.get_absolute_url()).text
    web.post(
        reverse("link-supplier", args=["cafe", bill.pk]),
        {"supplier": acme.pk, "revision": bill.revision},
    )
    assert (settled(bill).supplier, Alias.objects.count()) == (acme, 0)
    published(bill, by=owner)
    assert a_bill(business, "1 saw at 9.00", supplier="ACME SUPLIES").supplier == acme
    assert Supplier.objects.count() == 1


def test_approving_a_first_bill_links_the_others_and_checks_their_bank_details(business, owner):
    first, second = a_bill(business, iban=OLD), a_bill(business, "1 saw at 9.00", iban=NEW)
    coded(second, by=owner)
    verdicts.approve(bill=coded(first, by=owner), revision=None, reviewer=owner)
    with pytest.raises(Refusal, match="other bank details"):
        verdicts.approve(bill=second, revision=None, reviewer=owner)
    assert (settled(second).state, second.supplier) == ("blocked", settled(first).supplier)


def test_what_an_approval_taught_is_dropped_if_the_bill_is_then_rejected(business, owner):
    bill = coded(a_bill(business, iban=OLD), by=owner)
    for verb in (verdicts.approve, verdicts.withdraw, verdicts.reject):
        verb(bill=bill, revision=None, reviewer=owner)
        settled(bill)
    assert BankAccount.objects.get().retired


def confirm(bill, by):
    bank_details.confirm(bill=bill, revision=None, by=by, note="Rang them.")
    return settled(bill).state


def test_changed_bank_details_are_blocked_until_two_people_confirm(business, owner, reviewer):
    published(a_bill(business, iban=OLD), by=owner)
    bill = a_bill(business, "1 saw at 9.00", iban=NEW)
    assert confirm(bill, reviewer) == "blocked"
    with pytest.raises(Refusal, match="Someone else"):
        confirm(bill, reviewer)
    assert "someone else must confirm" in signed_in(reviewer).get(bill.get_absolute_url()).text
    assert confirm(bill, owner) == "needs_review"
    assert "bank_details_changed" not in codes(a_bill(business, "2 drills at 7.00", iban=NEW))


def test_whoever_typed_the_details_cannot_confirm_them(business, owner, reviewer):
    published(a_bill(business, iban=OLD), by=owner)
    bill = a_bill(business, "1 saw at 9.00", iban="GB29NWBK60161331926819")
    confirm(bill, reviewer)
    edited(bill, by=owner, iban=NEW)
    with pytest.raises(Refusal, match="Someone else"):
        confirm(bill, owner)
    assert confirm(bill, reviewer) == "needs_review"


def test_a_client_who_uploads_a_bill_is_not_one_of_the_two(business, owner, reviewer):
    add_supplier(business=business, name="Acme Supplies Ltd", by=None)
    bill = a_bill(business, iban=NEW)
    Document.objects.update(sender=a_member(Role.CLIENT, business))
    assert confirm(bill, owner) == "blocked"


def test_a_firm_of_one_confirms_a_known_suppliers_first_details_alone(business, owner):
    add_supplier(business=business, name="Acme Supplies Ltd", by=None)
    bill = a_bill(business, iban=OLD)
    assert (bill.state, confirm(bill, owner)) == ("blocked", "needs_review")
    assert "Confirmed alone" in str(AuditEvent.objects.filter(actor=owner).last().changes)


def test_merging_redirects_finds_copies_and_brings_no_unconfirmed_account(business, owner, web):
    kept = published(a_bill(business, number="77", iban=OLD), by=owner).supplier
    extra = published(
        a_bill(business, "1 saw at 9.00", supplier="ASL", iban=NEW), by=owner
    ).supplier
    copy = a_bill(business, "3 nuts at 1.00", number="0077", supplier="ASL", iban=NEW)
    page = web.post(
        reverse("merge-supplier", args=["cafe", extra.pk]), {"into": kept.name}, follow=True
    )
    assert "Separate" in page.text
    assert codes(settled(copy)) >= {"duplicate", "bank_details_changed"}
    assert identity.identify(business, BillContent(supplier_name="ASL")) == kept.pk
    unmerge(extra, by=owner)
    assert identity.identify(business, BillContent(supplier_name="ASL")) == extra.pk


@pytest.mark.parametrize("edit", [{"iban": ""}, {"iban": OLD}, {"supplier_name": "Acme UK"}])
def test_whoever_edits_changed_bank_details_away_cannot_approve(business, owner, reviewer, edit):
    published(a_bill(business, iban=OLD), by=owner)
    bill = coded(a_bill(business, "1 saw at 9.00", iban=NEW), by=owner, **edit)
    with pytest.raises(Refusal, match="someone else must approve"):
        verdicts.approve(bill=bill, revision=None, reviewer=owner)
    verdicts.approve(bill=bill, revision=None, reviewer=reviewer)
    assert settled(bill).state == "approved"


def test_whoever_mended_details_that_another_then_confirmed_can_approve(business, owner, reviewer):
    published(a_bill(business, iban=OLD), by=owner)
    bill = edited(a_bill(business, "1 saw at 9.00", iban=NEW[:-1]), by=owner, iban=NEW)
    confirm(bill, reviewer)
    assert published(bill, by=owner).state == "published"


def test_merging_a_supplier_into_a_newer_one_trusts_no_unconfirmed_account(business, owner):
    old = published(a_bill(business, iban=OLD), by=owner).supplier
    new = published(a_bill(business, "1 saw at 9.00", supplier="ASL", iban=NEW), by=owner).supplier
    bank_details.merge_suppliers(old, into=new, by=owner)
    assert "bank_details_changed" in codes(a_bill(business, "2 drills at 7.00", iban=NEW))


def two_suppliers(business):
    return [add_supplier(business=business, name=x, by=None) for x in ("Acme Ltd", "Bolt Ltd")]


def test_a_name_taught_wrongly_is_taught_afresh_when_the_bill_is_approved_again(business, owner):
    suppliers, bill = two_suppliers(business), a_bill(business, supplier="ABL")
    for supplier in suppliers:
        coded(bill, by=owner, supplier_id=supplier.pk)
        for verb in (verdicts.approve, verdicts.withdraw):
            verb(bill=bill, revision=None, reviewer=owner)
        assert settled(bill).supplier == Alias.objects.get().supplier == supplier


def test_correcting_the_supplier_unteaches_the_name_and_frees_bills_it_linked(business, owner):
    (acme, bolt), bill = two_suppliers(business), a_bill(business, supplier="ABL")
    published(bill, by=owner, supplier_id=acme.pk)
    waiting = a_bill(business, "1 saw at 9.00", supplier="ABL")
    assert waiting.supplier == acme
    content = replace(bill.content(), supplier_id=bolt.pk)
    corrections.correct(bill=bill, revision=bill.revision, content=content, by=owner)
    assert (settled(waiting).supplier, Alias.objects.count()) == (None, 0)


def test_a_tax_number_from_a_first_bill_can_be_forgotten(business, owner, web):
    supplier = published(a_bill(business, supplier_tax_number="GB123456789"), by=owner).supplier
    assert supplier.tax_number == "GB123456789"
    web.post(reverse("forget-alias", args=["cafe", Alias.objects.get().pk]))
    assert a_bill(business, supplier="Bolt", supplier_tax_number="GB123456789").supplier is None


def test_one_suppliers_tax_number_under_anothers_name_is_a_question(business):
    acme, _ = two_suppliers(business)
    Supplier.objects.filter(pk=acme.pk).update(tax_number="GB123456789")
    for name, is_asked in [("Bolt Ltd", True), ("Acme Trade Counter", False)]:
        bill = a_bill(business, supplier=name, supplier_tax_number="GB123456789")
        assert (bill.supplier, "new_supplier" in codes(bill)) == (acme, is_asked)


def test_a_confirmed_alias_outranks_a_supplier_later_added_under_that_name(business, owner):
    acme, _ = two_suppliers(business)
    published(a_bill(business, supplier="ABL"), by=owner, supplier_id=acme.pk)
    add_supplier(business=business, name="ABL", by=None)
    assert identity.identify(business, BillContent(supplier_name="ABL")) == acme.pk


def test_a_correction_cannot_take_bank_details_to_another_supplier(business, owner):
    bill = published(a_bill(business, iban=NEW), by=owner)
    bolt = published(a_bill(business, "1 saw at 9.00", supplier="Bolt", iban=OLD), by=owner)
    moved = replace(bill.content(), supplier_id=bolt.supplier_id)
    with pytest.raises(Refusal, match="not confirmed"):
        corrections.correct(bill=bill, revision=bill.revision, content=moved, by=owner)
    corrections.correct(bill=bill, revision=None, content=replace(moved, iban=""), by=owner)
    assert (settled(bill).supplier, bill.iban) == (bolt.supplier, "")


def test_an_import_knows_suppliers_as_a_bill_does(business, owner):
    acme, _ = two_suppliers(business)
    published(a_bill(business, supplier="ABL"), by=owner, supplier_id=acme.pk)
    names = ["ABL", "ACME LIMITED", "Acme GmbH", "Zed", "Zed Ltd", "Zed BV", "ZED B.V."]
    rows = [f"2025-01-05,{name},{at},5.00" for at, name in enumerate(names)]

    imported(business, "history", *rows, headings="date,supplier,reference,amount")

    booked = Bill.objects.filter(source="history").order_by("number")
    expected = ["Acme Ltd", "Acme Ltd", "Acme GmbH", "Zed", "Zed Ltd", "Zed BV", "Zed BV"]
    assert [each.supplier.name for each in booked] == expected


def test_a_number_that_may_be_the_businesss_own_ties_no_stranger_to_a_supplier(business, owner):
    own = {"supplier_tax_number": "GB123456789"}
    acme = published(a_bill(business, **own), by=owner).supplier
    assert "new_supplier" in codes(a_bill(business, "1 saw at 9.00", supplier="Zed Ltd", **own))

    business.tax_number = "123 4567 89"
    business.save()
    bill = a_bill(business, "2 mops at 4.00", supplier_tax_number="GB100000034")
    assert "new_supplier" not in codes(bill)
    published(bill, by=owner)
    acme.refresh_from_db()
    assert acme.tax_number == Alias.objects.get().text == "GB100000034"
