"""Two-factor sign-in, and the limits on guessing."""

import re
import time

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core import mail
from django.core.cache import cache
from redis import RedisError

from tenants.models import AuditEvent, SignInSettings
from tenants.signin import sign_in_path
from tenants.tokens import issue_token
from tenants.two_factor import reset_two_factor
from tests.making import APP_KEY, api_as, signed_in, signed_out, with_two_factor

PASSWORD, ASKS_FOR_CODE = "tall green ledger", "/accounts/2fa/authenticate/"


def code_of(key=APP_KEY):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30))


def is_in(browser):
    return browser.get("/account/").status_code == 200


@pytest.fixture
def member(reviewer):
    reviewer.user.set_password(PASSWORD)
    reviewer.user.save()
    return reviewer


def by_password(browser, member, password=PASSWORD, **origin):
    details = {"login": member.user.email, "password": password}
    return browser.post("/accounts/login/", details, **origin)


def by_link(browser, member):
    return browser.get(sign_in_path(member.user))


def by_reset(browser, member):
    browser.post("/accounts/password/reset/", {"email": member.user.email})
    form = browser.get(re.search(r"/accounts/\S+", mail.outbox[-1].body)[0]).url
    return browser.post(form, {"password1": "another one", "password2": "another one"})


def turn_on(browser):
    key = browser.get("/accounts/2fa/on/").context["form"].secret
    return key, browser.post("/accounts/2fa/on/", {"code": code_of(key)}, follow=True)


def test_turning_it_on_shows_recovery_codes_ends_other_sessions_and_stores_no_secret(member):
    browser, elsewhere = signed_out(), signed_in(member)
    by_password(browser, member)
    key, page = turn_on(browser)

    codes = re.findall(r"<code>(\d{8})</code>", page.text)
    assert len(codes) == 10
    assert (is_in(browser), is_in(elsewhere)) == (True, False)
    stored = str([*Authenticator.objects.values("data"), browser.session.load()])
    assert not any(secret in stored for secret in [key, *codes])
    assert AuditEvent.objects.first().action == "turned on two-factor sign-in for"


@pytest.mark.parametrize("first_step", [by_password, by_link, by_reset])
def test_no_way_in_skips_the_code(member, first_step):
    browser = signed_out()
    assert first_step(browser, with_two_factor(member)).url == ASKS_FOR_CODE
    browser.post(ASKS_FOR_CODE, {"code": "wrong"})
    assert "_auth_user_id" not in browser.session
    browser.post(ASKS_FOR_CODE, {"code": code_of()})
    assert is_in(browser)


def test_a_link_opened_in_someone_elses_browser_signs_them_out_and_asks_for_the_code(web, member):
    by_link(web, with_two_factor(member))
    assert not is_in(web)
    web.post(ASKS_FOR_CODE, {"code": code_of()})
    assert member.user.email in web.get("/account/").text


def test_the_admin_has_no_sign_in_of_its_own(owner):
    owner.user.set_password(PASSWORD)
    owner.user.save()
    browser = signed_out()
    browser.post("/admin/login/", {"username": owner.user.email, "password": PASSWORD})
    assert not is_in(browser)


def test_a_code_and_a_recovery_code_each_work_once(member):
    codes = Authenticator.objects.get(user=with_two_factor(member).user, type="recovery_codes")
    for code in (code_of(), codes.wrap().get_unused_codes()[0]):
        browsers = [signed_out(), signed_out()]
        for browser in browsers:
            by_password(browser, member)
            browser.post(ASKS_FOR_CODE, {"code": code})
        assert list(map(is_in, browsers)) == [True, False]


def test_an_old_session_must_prove_itself_to_turn_it_off_or_see_the_codes(member):
    browser = signed_in(with_two_factor(member))
    for response in (
        browser.post("/accounts/2fa/off/"),
        browser.get("/accounts/2fa/recovery-codes/"),
    ):
        assert "/reauthenticate/" in response.url
    assert member.authenticator_apps.exists()

    browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
    browser.post("/accounts/2fa/off/")
    assert not Authenticator.objects.exists()


def test_an_owner_requires_it_only_after_setting_it_up_and_members_then_must(web, reviewer):
    browser, program, wanted = signed_in(reviewer), api_as(reviewer), {"two_factor_required": "on"}
    assert "for yourself first" in web.post("/sign-in/", wanted).text
    turn_on(web)
    web.post("/sign-in/", wanted)
    assert AuditEvent.objects.first().changes == [["require two-factor sign-in", "no", "yes"]]

    assert "requires this of everyone" in browser.get("/", follow=True).text
    assert "requires two-factor" in program.get("/api/v1/businesses/").json()["detail"]
    turn_on(browser)
    assert is_in(browser)
    assert program.get("/api/v1/businesses/").status_code == 200


def test_an_owner_lets_back_someone_who_lost_their_device(web, owner, member):
    with_two_factor(owner)
    SignInSettings.objects.create(two_factor_required=True)
    lost_phone, browser = signed_in(with_two_factor(member)), signed_out()
    web.post(f"/members/{member.pk}/two-factor/")
    assert AuditEvent.objects.first().actor == owner

    assert lost_phone.get("/").url.startswith("/accounts/login/")
    by_password(browser, member)
    assert browser.get("/").url == "/accounts/2fa/on/"


def test_only_the_operator_resets_an_owners_own(web, owner):
    web.post(f"/members/{with_two_factor(owner).pk}/two-factor/")
    assert owner.authenticator_apps.exists()
    reset_two_factor(owner, by=None)
    browser = signed_out()
    by_link(browser, owner)
    assert is_in(browser)


def test_five_wrong_passwords_from_anywhere_lock_that_account_alone_for_a_while(member, owner):
    for n in range(5):
        assert by_password(signed_out(), member, "x", REMOTE_ADDR=f"192.0.2.{n}").status_code == 200
    refused = by_password(signed_out(), member)
    assert (refused.status_code, refused["Retry-After"]) == (429, "300")
    assert by_password(signed_out(), owner, "x").status_code == 200


def test_five_wrong_codes_lock_it_too_however_often_the_password_is_given(member):
    with_two_factor(member)
    for code in ["wrong"] * 5 + [code_of()]:
        by_password(browser := signed_out(), member)
        response = browser.post(ASKS_FOR_CODE, {"code": code})
    assert (response.status_code, is_in(browser)) == (429, False)


def test_password_reset_emails_are_limited(member, mailoutbox):
    for _ in range(6):
        response = signed_out().post("/accounts/password/reset/", {"email": member.user.email})
    assert (len(mailoutbox), response.status_code, response["Retry-After"]) == (5, 429, "60")


def test_a_members_tokens_share_a_limit_that_hinders_no_one_else(api, reviewer, settings):
    settings.API_CALLS_A_MINUTE = 3
    *allowed, refused = (api_as(reviewer).get("/api/v1/businesses/") for _ in range(4))
    assert [each.status_code for each in (*allowed, refused)] == [200, 200, 200, 429]
    assert 0 < int(refused["Retry-After"]) <= 60
    assert api.get("/api/v1/businesses/").status_code == 200


def test_wrong_tokens_are_limited_without_hindering_a_right_one(api, monkeypatch):
    monkeypatch.setattr("tenants.api.authentication.WRONG_TOKENS_A_MINUTE", 2)
    wrong = {"authorization": "Bearer ll_wrong"}
    answers = [signed_out().get("/api/v1/businesses/", headers=wrong) for _ in range(3)]
    assert [each.status_code for each in answers] == [401, 401, 429]
    assert api.get("/api/v1/businesses/").status_code == 200


def test_the_api_answers_while_redis_is_away(api, monkeypatch):
    def away(*arguments, **options):
        raise RedisError

    monkeypatch.setattr(type(cache._cache), "get_client", away)
    assert api.get("/api/v1/businesses/").status_code == 200


def test_a_token_is_kept_only_as_a_hash_and_shows_when_it_was_used(web, owner):
    token = issue_token(owner, name="Scanner")
    assert token[3:] not in str([*owner.tokens.values(), *AuditEvent.objects.values()])
    assert "never used" in web.get("/account/").text
    signed_out().get("/api/v1/businesses/", headers={"authorization": f"Bearer {token}"})
    assert "last used" in web.get("/account/").text


def test_no_one_can_change_the_address_that_they_were_invited_at(web):
    assert web.post("/accounts/email/", {"email": "b@north.example"}).status_code == 404
