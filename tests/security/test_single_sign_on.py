import httpx
import pytest
from django.db import connection

from tenants.members import change_access
from tenants.models import AuditEvent, Member, SignInSettings
from tests.making import OTHER_HOST, signed_out, with_two_factor
from tests.security.provider import CLIENT_ID, CLIENT_SECRET, Provider
from tests.services import serving

DETAILS = {"provider_name": "Entra", "client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}


@pytest.fixture
def provider(web, reviewer, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with Provider.running() as provider:
        provider.claims = {"email": reviewer.user.email.upper(), "email_verified": True}
        assert web.post("/sign-in/", DETAILS | {"issuer": f"{provider.url}/"}).status_code == 302
        yield provider


def way_back(browser, query=""):
    there = browser.get(f"/accounts/oidc/firm/{query}").url
    return httpx.get(there, trust_env=False, verify=False).headers["Location"]


def sign_in(query=""):
    browser = signed_out()
    return browser, browser.get(way_back(browser, query), follow=True)


def who(browser):
    return Member.objects.filter(user=browser.session.get("_auth_user_id")).first()


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic"])
def test_an_invited_member_signs_in_through_the_provider(provider, reviewer, method):
    provider.described = {"token_endpoint_auth_methods_supported": [method]}
    login = signed_out().get("/accounts/login/?next=/b/cafe/").text
    assert 'href="/accounts/oidc/firm/?next=%2Fb%2Fcafe%2F">Continue with Entra' in login

    browser, page = sign_in("?next=/b/cafe/")
    assert (who(browser), page.request["PATH_INFO"]) == (reviewer, "/b/cafe/")
    assert AuditEvent.objects.first().action == "was identified by Entra as"


def test_microsofts_own_word_for_a_verified_address_counts(provider, reviewer):
    provider.claims = {"email": reviewer.user.email, "xms_edov": True}
    assert who(sign_in()[0]) == reviewer


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"email": "stranger@north.example"}, "is not a member here"),
        ({"email_verified": False}, "has not verified"),
        ({"email_verified": "false"}, "has not verified"),
        ({"email_verified": None}, "has not verified"),
        ({"aud": "another application"}, "could not sign you in"),
        ({"iss": "https://another.example"}, "could not sign you in"),
        ({"exp": 1}, "could not sign you in"),
    ],
)
def test_anyone_else_is_turned_back_with_the_reason(provider, claims, reason):
    provider.claims |= claims
    browser, page = sign_in()
    assert reason in page.text
    assert (who(browser), Member.objects.count()) == (None, 2)


def test_a_deactivated_member_is_turned_back(provider, reviewer, owner):
    change_access(member=reviewer, role=reviewer.role, businesses=[], active=False, by=owner)
    assert who(sign_in()[0]) is None


def test_the_provider_does_not_replace_the_second_factor(provider, reviewer):
    with_two_factor(reviewer)
    browser, page = sign_in()
    assert (who(browser), page.request["PATH_INFO"]) == (None, "/accounts/2fa/authenticate/")


def test_the_way_back_works_only_in_the_browser_that_set_out_and_stays_on_this_site(provider):
    browser, other = signed_out(), signed_out()
    back = way_back(browser, "?next=https://elsewhere.example/")
    other.get(back)
    assert who(other) is None
    assert browser.get(back).url == "/"


def test_another_firm_has_no_such_provider(provider):
    assert signed_out(OTHER_HOST).get("/accounts/oidc/firm/").status_code == 404


def test_the_secret_is_encrypted_never_shown_and_not_sent_to_a_new_address(provider, web):
    with connection.cursor() as cursor:
        cursor.execute("SELECT client_secret FROM tenants_signinsettings")
        seen = [cursor.fetchone(), web.get("/sign-in/").text, *AuditEvent.objects.values()]
    assert CLIENT_SECRET not in str(seen)

    unchanged = DETAILS | {"client_secret": ""}
    web.post("/sign-in/", unchanged | {"issuer": provider.url})
    assert SignInSettings.current().client_secret == CLIENT_SECRET
    with Provider.running() as other:
        assert "needs this" in web.post("/sign-in/", unchanged | {"issuer": other.url}).text


def test_a_provider_on_a_private_network_is_never_called_unless_allowed(provider, web, settings):
    settings.ALLOWED_NETWORKS = []
    provider.paths.clear()
    assert "private network" in signed_out().get("/accounts/oidc/firm/", follow=True).text
    SignInSettings.objects.all().delete()
    assert "private network" in web.post("/sign-in/", DETAILS | {"issuer": provider.url}).text
    assert provider.paths == []


def test_nor_is_a_private_address_that_an_allowed_provider_names(provider):
    calls = []
    with serving(lambda request, _: calls.append(request) or (200, {}, b""), "127.0.0.2") as url:
        provider.described = {"token_endpoint": url}
        browser, page = sign_in()
    assert "private network" in page.text
    assert (who(browser), calls) == (None, [])


def test_an_address_with_no_provider_or_another_issuer_is_refused(provider, web):
    assert "No OpenID" in web.post("/sign-in/", DETAILS | {"issuer": f"{provider.url}/x"}).text
    SignInSettings.objects.all().delete()
    provider.described = {"issuer": "https://id.example"}
    assert "as https://id.example" in web.post("/sign-in/", DETAILS | {"issuer": provider.url}).text


def test_a_provider_that_is_down_leaves_the_password_form(provider):
    provider.description = dict
    assert "use your password" in signed_out().get("/accounts/oidc/firm/", follow=True).text
