import socket

import pytest
from playwright.sync_api import Error

from automation.browser.gate import Site
from automation.browser.session import browsing
from automation.models import Run
from tenants.refusals import Refusal
from tests.automation.browser.sites import a_connection, a_site
from tests.installation import wait_until

pytestmark = pytest.mark.browser

# Each way out is tried until it has either worked or failed.
EVERY_WAY_OUT = """async other => {
    const ended = target => new Promise(end => target.onload = target.onerror = end);
    const added = (tag, values) =>
        ended(document.body.appendChild(Object.assign(document.createElement(tag), values)));
    const reply = target => new Promise(end => target.onmessage = end);
    await navigator.serviceWorker.register('/service.js');
    (await navigator.serviceWorker.ready).active.postMessage('go');
    await Promise.allSettled([
        reply(navigator.serviceWorker),
        reply(new Worker('/worker.js')),
        fetch(other + '/fetch', {mode: 'no-cors'}),
        fetch('/away', {mode: 'no-cors'}),
        added('img', {src: other + '/image'}),
        added('script', {src: other + '/script'}),
        added('link', {rel: 'stylesheet', href: other + '/style'}),
        added('iframe', {src: other + '/frame'}),
        ended(new WebSocket(other.replace('http', 'ws') + '/socket')),
    ]);
}"""
WAYS = "service worker fetch redirect image script style frame socket popup"


@pytest.fixture
def other():
    with a_site() as other:
        yield other


@pytest.fixture
def ledger(other, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    fetch = f"fetch('{other.url}/%s', {{mode: 'no-cors'}}).catch(() => 0).then(() => %s)"
    pages = {
        "home": "<body>Home</body>",
        "away": lambda _: (302, {"Location": f"{other.url}/redirect"}, b""),
        "service.js": "onmessage = e => " + fetch % ("service", "e.source.postMessage(0)"),
        "worker.js": fetch % ("worker", "postMessage(0)"),
    }
    with a_site(**pages) as ledger:
        yield ledger


@pytest.mark.parametrize("is_allowed", [True, False])
def test_no_kind_of_request_reaches_a_host_unless_the_connection_allows_it(
    business, ledger, other, is_allowed
):
    reach = [other.url] if is_allowed else []
    with browsing(a_connection(business, ledger.url), purpose="Look", reach=reach) as run:
        page = run.tabs.open("Ledger", f"{ledger.url}/home")
        page.evaluate(EVERY_WAY_OUT, other.url)
        with page.expect_popup() as popup:
            page.evaluate("url => void open(url)", f"{other.url}/popup")
        wait_until(lambda: popup.value.url != "about:blank")
    reached = {path[1:] for path in other.visits} - {"favicon.ico"}
    assert reached == set(WAYS.split() if is_allowed else [])


def test_a_call_does_not_go_round_the_gate(business, ledger):
    gathering = """async port => {
        const call = new RTCPeerConnection({iceServers: [{urls: `stun:127.0.0.1:${port}`}]});
        call.createDataChannel('out');
        const done = new Promise(end => call.onicecandidate = e => e.candidate || end());
        await call.setLocalDescription();
        await done;
    }"""
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        with browsing(a_connection(business, ledger.url), purpose="Look") as run:
            page = run.tabs.open("Ledger", f"{ledger.url}/home")
            page.evaluate(gathering, listener.getsockname()[1])
        with pytest.raises(BlockingIOError):
            listener.recv(100, socket.MSG_DONTWAIT)


def failure_of_visit(connection, url):
    with (
        pytest.raises((Error, Refusal)),
        browsing(connection, purpose="Look") as run,
        run.step("Open the ledger"),
    ):
        run.tabs.open("Ledger", url)
    return Run.objects.get().error


def test_a_redirect_to_another_host_fails_with_its_name(business, ledger, other):
    error = failure_of_visit(a_connection(business, ledger.url), f"{ledger.url}/away")
    assert error == f"{other.url[7:]} is not among the addresses that this connection may reach."


def test_the_ledger_itself_is_out_of_reach_on_a_private_network(business, ledger, settings):
    settings.ALLOWED_NETWORKS = []
    error = failure_of_visit(a_connection(business, ledger.url), f"{ledger.url}/home")
    assert "is on a private network" in error
    assert ledger.visits == []


def test_a_tab_does_not_open_a_file(business, ledger, tmp_path):
    (file := tmp_path / "notes.txt").write_text("private")
    assert "opens only addresses" in failure_of_visit(
        a_connection(business, ledger.url), file.as_uri()
    )


@pytest.mark.parametrize(
    ("allowed", "asked", "expected"),
    [
        ("https://Books.example/web", "https://books.example:443", True),
        ("https://books.example", "http://books.example", False),
        ("https://books.example", "https://a.books.example", False),
        ("https://bücher.example", "https://xn--bcher-kva.example", True),
    ],
)
def test_a_site_is_a_host_and_a_port(allowed, asked, expected):
    assert (Site.of(allowed) == Site.of(asked)) is expected
