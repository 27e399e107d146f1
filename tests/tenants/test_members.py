import re

import pytest
from django.core.exceptions import ValidationError
from django_tenants.utils import schema_context

from tenants.firms.founding import check_firm, ensure_operator
from tenants.members import add_member, change_access
from tenants.models import AuditEvent, Member, Role
from tenants.refusals import Refusal
from tenants.signin import sign_in_path
from tests.making import a_bill, a_member, api_as, signed_in, signed_out

PASSWORD = {"password1": "tall green ledger", "password2": "tall green ledger"}


def choose_password(browser, email):
    link = re.search(r"http://north.localhost\S*(/accounts/\S+)", email.body)[1]
    browser.post(browser.get(link).url, PASSWORD)


def test_a_sign_in_link_works_once(owner):
    path = sign_in_path(owner.user)
    assert signed_out().get(path, follow=True).request["PATH_INFO"] == "/"
    assert signed_out().get(path).status_code == 403


def test_an_invited_member_chooses_a_password_and_signs_in_with_it(web, business, mailoutbox):
    form = {"email": "Desk@North.example", "role": "reviewer", "businesses": [business.pk]}
    web.post("/members/invite/", form)
    choose_password(signed_out(), mailoutbox[0])

    browser = signed_out()
    browser.post("/accounts/login/", {"login": form["email"], "password": PASSWORD["password1"]})
    assert browser.get("/b/cafe/bills/").status_code == 200


def test_a_forgotten_password_is_reset_by_email(owner, mailoutbox):
    browser = signed_out()
    browser.post("/accounts/password/reset/", {"email": owner.user.email})
    choose_password(browser, mailoutbox[0])
    assert browser.get("/members/").status_code == 200


def test_no_one_can_sign_themselves_up(firm):
    signed_out().post("/accounts/signup/", {"email": "new@north.example", **PASSWORD})
    assert Member.objects.count() == 1


def test_an_owner_gets_no_link_for_someone_who_has_signed_in(web, reviewer):
    assert web.post(f"/members/{reviewer.pk}/invite/").status_code == 200
    signed_in(reviewer)
    assert web.post(f"/members/{reviewer.pk}/invite/").status_code == 404


def test_the_last_owner_stays(owner):
    with pytest.raises(Refusal, match="needs an owner"):
        change_access(member=owner, role=Role.REVIEWER, businesses=[], active=True, by=owner)


def test_a_client_has_exactly_one_business(owner):
    with pytest.raises(Refusal, match="exactly one"):
        add_member(email="shop@client.example", role=Role.CLIENT, by=owner)


def test_deactivating_a_member_ends_their_session_and_tokens_and_is_audited(
    web, reviewer, business
):
    browser, program = signed_in(reviewer), api_as(reviewer)
    web.post(f"/members/{reviewer.pk}/", {"role": "reviewer", "businesses": [business.pk]})

    assert browser.get("/").status_code == 302
    assert program.get("/api/v1/businesses/").status_code == 401
    assert AuditEvent.objects.first().changes == [["active", "yes", "no"]]


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        (Role.OWNER, [200, 302, 200, 200, 200, 200]),
        (Role.REVIEWER, [200, 302, 200, 200, 403, 403]),
        (Role.CLIENT, [200, 302, 403, 403, 403, 403]),
        (Role.AUDITOR, [200, 403, 200, 403, 403, 403]),
    ],
)
def test_each_role_can_do_its_own_work_and_no_more(business, role, expected):
    bill = a_bill(business)
    browser, url = signed_in(a_member(role, business)), bill.get_absolute_url()
    responses = [
        browser.get("/b/cafe/"),
        browser.post("/b/cafe/documents/upload/"),
        browser.get(url),
        browser.post(f"{url}verdict/", {"verdict": "reject", "revision": bill.revision}),
        browser.get("/members/"),
        browser.get("/admin/invoices/account/", follow=True),
    ]
    assert [each.status_code for each in responses] == expected


@pytest.mark.parametrize(
    ("slug", "host"),
    [("north", "new.example"), ("x; drop", "new.example"), ("new", "north.localhost")],
)
def test_a_firm_needs_a_free_and_plain_name_and_host(firm, slug, host):
    with pytest.raises(ValidationError):
        check_firm(slug=slug, hosts=[host])


def test_the_operator_sees_the_firms_but_none_of_their_pages(business):
    with schema_context("public"):
        path = sign_in_path(ensure_operator())
    browser = signed_out("operator.localhost")

    assert "North &amp; Co" in browser.get(path, follow=True).text
    assert browser.get("/b/cafe/").status_code == 404
    assert browser.get("/admin/tenants/business/").status_code == 404
