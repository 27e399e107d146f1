"""Follows the links of a running demo, and puts one page of each kind before axe.

The `page` fixture also fails on anything that a page's content security policy blocks.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.installation import Installation

DOWNLOADS = re.compile(r"/original/|/template/|/exports/\d|/schema/|/logout/")
SIGNED_OUT = ["/accounts/login/", "/accounts/password/reset/", "/enter/1/spent/", "/nowhere/"]
UNLINKED = ["/b/sample-harbour-lane-cafe/portal/", "/b/sample-harbour-lane-cafe/setup/"]


@pytest.fixture(scope="module")
def live():
    with TemporaryDirectory() as folder, Installation(Path(folder)) as demo:
        demo.start("--demo")
        demo.wait_for_bills()
        yield demo


def kind_of(path):
    """The admin's pages are all made from the same few templates."""
    path = re.sub(r"^/admin/\w+/(?!policyversion)\w+/", "/admin/app/model/", path)
    return re.sub(r"/\d+/", "/1/", re.sub(r"^/b/[^/]+/", "/b/slug/", path))


def faults_of(page, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    return [
        f"{urlsplit(page.url).path}: {fault['id']}: {fault['nodes'][0]['html'][:160]}"
        for fault in Axe().run(page, options=options).response["violations"]
        if fault["impact"] in {"serious", "critical"}
    ]


def test_every_page_opens_and_has_no_serious_fault_in_light_or_dark(live, page):
    faults = []
    for path in SIGNED_OUT:
        page.goto(path)
        faults += faults_of(page)

    page.goto(live.printed_link)
    # The bills with findings have panels of their own, so each kind of finding is visited.
    by_finding = page.eval_on_selector_all(
        "[data-bill]",
        "rows => rows.map(row => [row.cells[4].innerText, row.querySelector('a').pathname])",
    )
    waiting = ["/", *UNLINKED, *dict(by_finding).values()]
    seen = set(map(kind_of, waiting))
    while waiting:
        path = waiting.pop(0)
        page.emulate_media(color_scheme="light")
        assert page.goto(path).status == 200, path
        faults += faults_of(page)
        page.emulate_media(color_scheme="dark")
        faults += [f"In the dark, {fault}" for fault in faults_of(page, ["color-contrast"])]
        links = "all => all.filter(a => a.origin === location.origin).map(a => a.pathname)"
        for link in page.eval_on_selector_all("a[href]", links):
            if kind_of(link) not in seen and not DOWNLOADS.search(link):
                seen.add(kind_of(link))
                waiting.append(link)

    assert {"/b/slug/bills/1/", "/b/slug/month-end/", "/admin/app/model/add/"} <= seen
    assert not faults, "\n".join(faults)
