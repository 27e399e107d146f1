from playwright.sync_api import expect


def test_the_sign_in_link_opens_the_firm_in_a_browser(live, page):
    page.goto(live.sign_in_link())
    expect(page.locator("body")).to_contain_text("owner@localhost")
    assert "/accounts/" not in page.url
