"""Two-factor sign-in and the content policy, in a browser."""

import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from playwright.sync_api import expect

from tests.browsing import Client, invited
from tests.servers import BLOCKED
from tests.test_every_page import faults_of


def test_a_member_turns_it_on_signs_in_with_a_recovery_code_and_is_reset(live, page):
    page.goto(live.sign_in_link())
    email = "auditor@guarded.example"
    with invited(page, "auditor", Client(live, "guarded")) as tab:
        tab.goto("/account/")
        tab.get_by_role("link", name="Set it up").click()
        key, faults = tab.locator("code").inner_text(), faults_of(tab)
        code = format_hotp_value(hotp_value(key, int(time.time()) // 30))
        tab.get_by_label("Authenticator code").fill(code)
        tab.get_by_role("button", name="Turn on").click()
        recovery_code = tab.locator(".codes code").first.inner_text()
        faults += faults_of(tab)

        tab.context.clear_cookies()
        tab.goto(live.sign_in_link(email))
        faults += faults_of(tab)
        tab.get_by_label("Code").fill(recovery_code)
        tab.get_by_role("button", name="Sign in").click()
        expect(tab.get_by_role("link", name=email)).to_be_visible()

        link = live.sign_in_link(email, "--reset-two-factor")
        tab.goto("/account/")
        expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
        tab.goto(link)
        expect(tab.get_by_role("link", name=email)).to_be_visible()
    assert faults == []


def test_an_inline_script_is_blocked_in_words_that_would_fail_any_other_test(live, chromium):
    with chromium.new_context() as context:
        tab = context.new_page()
        tab.goto(f"{live.url}/accounts/login/")
        with tab.expect_console_message(lambda message: BLOCKED in message.text, timeout=60_000):
            tab.evaluate("""document.body.append(
                Object.assign(document.createElement("script"), {text: "document.title = 'ran'"})
            )""")
        assert tab.title() != "ran"
