import gzip
from contextlib import suppress
from io import BytesIO
from threading import Event

import pytest

from automation.ledgers import http
from automation.ledgers.interface import Fault, NoAnswer
from tests.services import serving


@pytest.fixture
def ask(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]

    def ask(respond):
        with serving(respond) as url, http.client() as client:
            return http.send(client, "Odoo", "GET", url)

    return ask


def test_a_reply_is_refused_once_it_unpacks_past_the_limit(ask, monkeypatch):
    def zipped(size):
        return lambda *_: (200, {"Content-Encoding": "gzip"}, gzip.compress(b"1" * size))

    monkeypatch.setattr(http, "MOST_BYTES", 1000)
    assert ask(zipped(1000)).content == b"1" * 1000
    with pytest.raises(Fault, match="too large"):
        ask(zipped(1001))


@pytest.mark.parametrize("start", [b"X-Slow: ", b"\r\n"], ids=["headers", "body"])
def test_a_reply_that_trickles_is_given_up_on(ask, monkeypatch, start):
    def trickle(handler, body):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n" + start)
        with suppress(OSError):
            for _ in range(1000):
                if given_up.wait(0.02):
                    break
                handler.wfile.write(b"1")
        handler.wfile = BytesIO()  # Nobody is listening by now.
        return 200, {}, b""

    given_up = Event()
    monkeypatch.setattr(http, "MOST_SECONDS", 1)
    with pytest.raises(NoAnswer):
        ask(trickle)
    given_up.set()
