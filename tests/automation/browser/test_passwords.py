import traceback
from urllib.parse import quote_plus

import pytest
from playwright.sync_api import Error

from automation.browser.passwords import MASK, Passwords
from automation.browser.perception.checking import jpeg_of
from automation.browser.session import browsing
from automation.models import Run, Step
from tests.automation.browser.sites import PASSWORD, a_connection, a_site
from tests.installation import wait_until

pytestmark = pytest.mark.browser
# Every letter is as wide as the next, so two passwords of one length take the same room.
FORM = """<style>* { font: 20px/30px monospace; outline: 0 }</style>
<input id=secret type=password size=40><input id=other size=40><p id=words></p>"""
SHOWINGS = {
    "a toggle": "secret.type = 'text'",
    "a selection": "secret.type = 'text'; secret.select()",
    "a new field": "other.after(Object.assign(other.cloneNode(), {value: secret.value}))",
    "another field": "other.value = secret.value",
    "words": "words.textContent = `Wrong password: ${secret.value}.`",
    "a shadow tree": "words.attachShadow({mode: 'closed'}).textContent = secret.value",
}


@pytest.fixture
def site(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with a_site(form=FORM) as site:
        yield site


def test_however_a_page_shows_a_password_the_picture_does_not_depend_on_it(business, site):
    def picture(showing, text):
        page = run.tabs.open("Ledger", f"{site.url}/form")
        page.evaluate("secret.focus()")
        page.keyboard.insert_text(text)
        page.evaluate(f"() => {{ {showing} }}")
        return jpeg_of(page)

    with browsing(a_connection(business, site.url), purpose="Sign in") as run:
        for name, showing in SHOWINGS.items():
            assert picture(showing, "first-typed") == picture(showing, "other-WORDS"), name
        harmless = "other.value = [...secret.value].reverse().join('')"
        assert picture(harmless, "first-typed") != picture(harmless, "other-WORDS")


def test_a_password_that_a_person_typed_stays_hidden_on_later_pages(business, site):
    def picture(text):
        site.pages["/echo"] = f"{FORM}<p>You typed {text} there.</p>"
        return jpeg_of(run.tabs.open("Ledger", f"{site.url}/echo"))

    with browsing(a_connection(business, site.url), purpose="Sign in") as run:
        page = run.tabs.open("Ledger", f"{site.url}/form")
        page.locator("#secret").press_sequentially("typed-by-reviewer\n")
        wait_until(lambda: run.scrubbed("typed-by-reviewer") == MASK)
        assert picture("typed-by-reviewer") == picture(PASSWORD) != picture("no-password-at-al")


def test_a_password_is_in_no_record_and_no_error(business, site):
    def attempt():
        with browsing(a_connection(business, site.url), purpose=f"Use {PASSWORD}") as run:
            page = run.tabs.open("Ledger", f"{site.url}/{quote_plus(PASSWORD)}")
            with run.step(f"Type {PASSWORD}", reason=PASSWORD):
                try:
                    page.evaluate("text => { throw Error(text) }", PASSWORD)
                except Error as error:
                    raise ValueError(f"It said {error.message}") from error

    with pytest.raises(ValueError, match=MASK) as raised:
        attempt()
    kept = [traceback.format_exception(raised.value), *Run.objects.values(), *Step.objects.values()]
    assert "green" not in str(kept)
    assert Step.objects.get().error == f"It said Page.evaluate: Error: {MASK}"


def test_a_short_password_is_hidden_only_as_a_word_of_its_own():
    assert Passwords("admin").scrubbed("admin, administrator") == f"{MASK}, administrator"
