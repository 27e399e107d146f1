import pytest
from django.template import RequestContext, Template
from django.test import RequestFactory

from autopilot.backtest import runs
from autopilot.coding import jobs
from autopilot.coding.settings import AutopilotSettings
from autopilot.coding.standing import mode_for
from autopilot.models import Backtest, CodingRule, Study
from invoices.models import Account, Supplier, TrackingOption
from tenants.jobs import Later
from tenants.models import AuditEvent
from tests.autopilot.coding.teaching import ACME, from_acme, grounds_of, taught
from tests.making import a_business, run_jobs, signed_in

PAGE = "/b/cafe/autopilot/"


def rendered(tag, member, **values):
    request = RequestFactory().get("/")
    request.member, request.user = member, member.user
    return Template(f"{{% load coding %}}{{% {tag} %}}").render(RequestContext(request, values))


def test_an_import_starts_the_backtest_from_whose_page_the_owner_switches_on(business, web):
    assert "No history to test on yet" in web.get(PAGE).text
    taught(business)
    page = web.get(PAGE).text
    assert "The autopilot is in shadow" in page
    assert "<polyline" in page
    backtest = Backtest.objects.get()
    assert backtest.summary.ours.auto > backtest.strict.ours.auto > 0

    assert "The autopilot is on" in web.post(f"{PAGE}mode/", {"mode": "on"}, follow=True).text
    assert AuditEvent.objects.latest("pk").changes == [["mode", "shadow", "on"]]
    assert "Replaying the history" in web.post(f"{PAGE}backtest/", follow=True).text
    run_jobs()
    assert Backtest.objects.get().summary == backtest.summary


def test_a_backtest_with_nothing_to_replay_says_so(business, web):
    web.post(f"{PAGE}backtest/")
    run_jobs()
    assert "No coded bill is in the books" in web.get(PAGE).text


def test_only_an_owner_switches_and_only_to_a_real_mode(business, reviewer, web):
    assert signed_in(reviewer).post(f"{PAGE}mode/", {"mode": "on"}).status_code == 403
    for mode in ("always", ""):
        assert (
            "Choose off, shadow or on" in web.post(f"{PAGE}mode/", {"mode": mode}, follow=True).text
        )
    assert mode_for(business) == "shadow"


def test_the_tags_show_a_bills_precedents_and_a_suppliers_switch(business, owner, web):
    taught(business, days=20)
    grounds = grounds_of(from_acme(business))
    trace = rendered("coding_trace g s", owner, g=grounds, s=AutopilotSettings())
    assert all(each in trace for each in ("310 Stock", "Imported", "Posterior", "Tax rate"))
    acme = Supplier.objects.get(name=ACME)
    web.post(f"{PAGE}suppliers/{acme.pk}/mode/", {"mode": "off"})
    assert 'value="off" aria-pressed="true"' in rendered("supplier_autopilot s", owner, s=acme)
    web.post(f"{PAGE}suppliers/{acme.pk}/mode/")
    assert mode_for(business, [acme.pk]) == "shadow"


def test_a_rule_needs_a_condition_and_its_own_businesss_records(business, web):
    address = "/admin/autopilot/codingrule/add/"
    rule = {"business": business.pk, "account": Account.objects.get(code="400").pk}
    assert "Name a supplier" in web.post(address, rule).text
    foreign = TrackingOption(business=a_business("garage"), category="Site", name="Yard")
    foreign.save()
    assert (
        "only this business"
        in web.post(address, rule | {"phrase": "ad", "tracking": foreign.pk}).text
    )
    web.post(f"{address}?business={business.pk}", rule | {"phrase": "flyers"})
    assert str(CodingRule.objects.get()) in web.get(PAGE).text


def test_a_second_history_waits_so_that_the_worker_can_still_decide_bills(business, monkeypatch):
    monkeypatch.setattr(runs, "run", lambda business: jobs.study_history.run())
    with pytest.raises(Later):
        jobs.run_backtest.run()
    jobs.study_history.run()
    assert Study.objects.get().lines == 0
