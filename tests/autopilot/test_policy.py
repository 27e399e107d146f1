import re
from decimal import Decimal

import pytest

from autopilot import verdicts
from autopilot.models import ApprovalLimit, Decision, PolicyVersion
from autopilot.policy.versions import change_policy, current_version, policy_for
from autopilot.router import route
from invoices.models import ExchangeRate
from matching.orders.pairings import pair_lines
from tenants.refusals import Conflict, Refusal
from tests.making import a_bill, a_business, coded, edited, settled
from tests.matching.ordering import an_order

FORM = "/admin/autopilot/policyversion/add/"


def set_policy(owner, business=None, **settings):
    current = current_version(business)
    replaces = current and current.pk
    return change_policy(
        business=business, settings=settings, replaces=replaces, reason="Why", by=owner
    )


def approve(bill, member):
    verdicts.approve(bill=bill, revision=None, reviewer=member)
    return settled(bill).state


def test_a_business_overrides_some_settings_and_follows_the_firm_in_the_rest(business, owner):
    set_policy(owner, error_budget=0.01, auto_ceiling="500")
    set_policy(owner, business, auto_ceiling="900")

    ours, theirs = policy_for(business).policy, policy_for(a_business("garage")).policy
    assert (ours.error_budget, ours.auto_ceiling, theirs.auto_ceiling) == (0.01, 900, 500)


def test_a_firm_setting_that_breaks_a_businesss_overrides_is_refused(business, owner):
    set_policy(owner, business, prior_start=0.85)
    with pytest.raises(Refusal, match="For Cafe: The starting prior"):
        set_policy(owner, prior_highest=0.8)


def test_a_change_made_meanwhile_is_not_overwritten(business, owner):
    set_policy(owner, gamma=2)
    with pytest.raises(Conflict):
        change_policy(business=None, settings={"gamma": 3}, replaces=None, reason="x", by=owner)


def test_the_owner_sees_which_bills_would_move_before_saving_and_can_revert(business, web):
    bill = a_bill(business)
    form = {"reason": "Stricter", "lane_new_supplier": "block"}

    preview = web.post(FORM, form).text
    assert "review → block" in preview
    assert not PolicyVersion.objects.exists()

    web.post(FORM, form | {"previewed": re.search(r'name="previewed" value="(\w+)"', preview)[1]})
    version = PolicyVersion.objects.get()
    assert version.changes == [["Lane for new supplier", "review", "block"]]
    assert settled(bill).state == "blocked"
    assert "Stricter" in web.get("/admin/autopilot/policyversion/").text

    reverting = web.get(f"{FORM}?revert={version.pk}").context["form"].initial
    assert reverting == {"reason": f"Revert {version}", "replaces": version.pk}


def test_a_setting_out_of_range_is_named(business, web):
    assert (
        "Error budget: Input should be less"
        in web.post(FORM, {"reason": "x", "error_budget": 3}).text
    )


def test_a_stored_decision_replays_identically_after_the_policy_has_changed(business, owner):
    first = a_bill(business, number="1")
    a_bill(business, number="1")
    set_policy(owner, lane_duplicate="review", lane_new_supplier="block")
    settled(first)

    decisions = list(Decision.objects.all())
    assert len({(each.lane, each.policy_version) for each in decisions}) >= 3
    assert all(route(each.inputs, each.policy) == each.route for each in decisions)


def test_a_reviewer_cannot_approve_above_their_limit(business, owner, reviewer):
    set_policy(owner, reviewer_limit="20")
    bill = coded(a_bill(business), by=reviewer)
    with pytest.raises(Refusal, match="over your limit of 20"):
        approve(bill, reviewer)
    ApprovalLimit.objects.create(member=reviewer, amount=24)
    assert approve(bill, reviewer) == "approved"


def test_a_foreign_bill_is_held_to_the_limit_at_its_rate(business, owner, reviewer):
    set_policy(owner, reviewer_limit="22")
    bill = coded(a_bill(business, currency="EUR"), by=reviewer)
    with pytest.raises(Refusal, match="exchange rate"):
        approve(bill, reviewer)

    rate = {"currency": "EUR", "date": "2026-03-01", "rate": Decimal("0.85"), "source": "HMRC"}
    ExchangeRate.objects.create(business=business, **rate)
    edited(bill, by=reviewer, number="again")
    assert (bill.exchange_rate, bill.rate_source) == (Decimal("0.85"), "HMRC, 2026-03-01")
    assert approve(bill, reviewer) == "approved"


def test_a_large_bill_needs_two_people_and_an_edit_voids_the_first(business, owner, reviewer):
    set_policy(owner, second_approver_above="20")
    bill = coded(a_bill(business), by=reviewer)

    assert approve(bill, reviewer) == "needs_review"
    with pytest.raises(Conflict, match="second person"):
        approve(bill, reviewer)
    edited(bill, by=owner, number="changed")
    assert approve(bill, owner) == "needs_review"
    assert approve(bill, reviewer) == "approved"


def test_a_block_is_released_only_with_a_reason_and_stays_released(business, reviewer):
    a_bill(business, number="9")
    copy = a_bill(business, number="9")
    with pytest.raises(Refusal, match="Say why"):
        verdicts.release(bill=copy, revision=None, reviewer=reviewer)

    verdicts.release(bill=copy, revision=None, reviewer=reviewer, note="A second delivery.")

    assert settled(copy).state == "needs_review"
    assert approve(coded(copy, by=reviewer), reviewer) == "approved"


def test_pairing_lines_afresh_voids_the_first_of_two_approvals(business, owner, reviewer):
    set_policy(owner, second_approver_above="20")
    an_order(business, received=[10])
    bill = coded(a_bill(business, po_number="PO-1001"), by=reviewer)
    assert approve(bill, reviewer) == "needs_review"

    pair_lines(bill=bill, revision=None, choices={1: None}, by=owner)

    assert approve(settled(bill), owner) == "needs_review"
