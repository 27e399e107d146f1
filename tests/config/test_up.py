import re
import signal
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

from config.home import Home
from config.servers.addresses import running_servers
from invoices import generator
from tests.installation import Installation, add_business, is_alive, wait_until
from tests.making import a_reading


def children(live):
    return psutil.Process(live.process.pid).children(recursive=True)


def test_pages_come_with_their_styles_and_without_debugging(live):
    with live.client(follow_redirects=True) as browser:
        page = browser.get("/").text
        stylesheet = re.search(r'href="(/static/[^"]+\.css)[^"]*"', page)[1]
        assert browser.get(stylesheet).status_code == 200
        missing = browser.get("/no/such/page/at/all.txt")
    assert missing.status_code == 404
    assert "DEBUG" not in missing.text


def test_the_first_firm_is_at_localhost_and_at_the_loopback_address(live):
    token = live.api.headers["Authorization"]
    for host, status in {"localhost": 200, "127.0.0.1": 200, "elsewhere.example": 404}.items():
        with live.client(host=host, headers={"Authorization": token}) as client:
            assert client.get("/api/v1/businesses/").status_code == status


def test_it_listens_on_loopback_only(live):
    ports = {urlsplit(url).port for url in running_servers(Home(live.home)).values()}
    listening = [
        connection.laddr.ip
        for connection in psutil.net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN and connection.laddr.port in {*ports, live.port}
    ]
    assert listening == ["127.0.0.1"] * 3


def test_no_password_is_on_a_command_line_or_printed(live):
    shown = live.output
    for process in children(live):
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's come and go.
            shown += str(process.cmdline())
    for name in ("postgres", "redis", "django"):
        assert Home(live.home).secret(name) not in shown


def test_a_second_copy_is_told_where_the_first_is(live):
    code, _, errors = live.attempt("up")
    assert code == 1
    assert errors.startswith(f"Error: Ledgerlane is already running at {live.url}")
    assert live.is_healthy()


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    installation = Installation(tmp_path)
    with socket.create_server(("127.0.0.1", installation.port)):
        code, _, errors = installation.attempt("up", f"--port={installation.port}")
    assert code == 1
    assert errors == f"Error: Port {installation.port} is in use. Choose another with --port."


def test_every_crashed_child_is_restarted_and_bills_are_read_and_decided_again(live):
    names = ["read", "decide", "scheduler", "web", "redis-server", "postgres"]
    crashed = {name: live.child(name) for name in names}
    for process in crashed.values():
        process.kill()
    wait_until(lambda: all(live.child(name) not in (None, crashed[name]) for name in names))
    wait_until(live.is_healthy)
    assert "The reading worker stopped unexpectedly. Restarting it." in live.output

    add_business(live.api, "after-crash")
    for number, draw in enumerate([generator.pdf, generator.photo]):
        invoice = draw(a_reading(f"{number + 1} bolts at 10.00"), seed=1)
        live.api.post("businesses/after-crash/documents/", files={"file": ("invoice", invoice)})

    def totals_decided():
        bills = live.api.get("businesses/after-crash/bills/").json()["results"]
        return sorted(bill["total"] for bill in bills if bill["state"] != "checking")

    wait_until(lambda: len(totals_decided()) == 2)
    assert totals_decided() == ["12.00", "24.00"]


def test_stopping_ends_every_child_and_commands_work_until_the_next_start(live):
    started = children(live)
    try:
        assert live.stop(signal.SIGTERM) == 0
        assert [process for process in started if is_alive(process)] == []
        token = live.token()
    finally:
        live.start()
    with live.client(headers={"Authorization": f"Bearer {token}"}) as client:
        assert client.get("/api/v1/businesses/").status_code == 200


def test_a_killed_copy_loses_nothing_and_does_not_block_the_next_which_prints_a_new_link(live):
    add_business(live.api, "kept")
    started = children(live)
    live.stop(signal.SIGKILL)
    live.start()
    wait_until(lambda: not any(map(is_alive, started)))
    assert live.api.get("businesses/kept/").json()["name"] == "Kept"
    with live.client() as first, live.client() as second:
        assert first.get(live.printed_link).status_code == 302
        assert second.get(live.printed_link).status_code == 403
