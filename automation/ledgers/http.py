"""Requests to a ledger, with each way that they can fail told apart."""

import datetime as dt
import json
from decimal import Decimal
from threading import Timer
from typing import Any

import httpx2

from automation.ledgers.interface import Fault, NoAnswer, Unavailable
from tenants.addresses import AddressRefused, UnknownHost, guarded_client

TIMEOUT = httpx2.Timeout(30, connect=5)
# For one whole reply. The time-out above is only for each pause in it.
MOST_SECONDS, MOST_BYTES = 120, 50_000_000
# A ledger's JSON, as it comes.
Json = Any


def client() -> httpx2.Client:
    return guarded_client(timeout=TIMEOUT, headers={"Accept": "application/json"})


def send(http: httpx2.Client, title: str, method: str, url: str, **options: Any) -> httpx2.Response:
    """Raises Unavailable where the ledger did nothing, and NoAnswer where that is unknown."""
    if (body := options.pop("json", None)) is not None:
        options["content"] = encoded(body)
        options["headers"] = {**options.get("headers", {}), "Content-Type": "application/json"}
    try:
        response = _whole_reply(http, title, method, url, **options)
    except (AddressRefused, UnknownHost) as refusal:
        raise Unavailable(str(refusal)) from refusal
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise Unavailable(f"{title} could not be reached.") from error
    except httpx2.RequestError as error:
        raise NoAnswer(f"{title} did not answer.") from error
    if response.status_code == 429:
        seconds = response.headers.get("Retry-After", "")
        wait = dt.timedelta(seconds=int(seconds) if seconds.isdecimal() else 60)
        raise Unavailable(f"{title} has asked for a pause, as its rate limit was reached.", wait)
    if response.status_code > 500 or response.status_code == 408:
        raise NoAnswer(f"{title} is out of service (HTTP {response.status_code}).")
    return response


def _whole_reply(
    http: httpx2.Client, title: str, method: str, url: str, **options: Any
) -> httpx2.Response:
    # Only closing the client stops a reply whose headers trickle in.
    watchdog, body = Timer(MOST_SECONDS, http.close), bytearray()
    watchdog.start()
    try:
        with http.stream(method, url, **options) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise Fault(f"{title} sent a reply that is too large to read.")
    finally:
        watchdog.cancel()
    response.headers.pop("Content-Encoding", None)
    return httpx2.Response(response.status_code, headers=response.headers, content=bytes(body))


def encoded(body: Json) -> bytes:
    # A float prints as the same digits for any amount of up to 15 of them.
    def plain(value: object) -> object:
        return float(value) if isinstance(value, Decimal) else str(value)

    return json.dumps(body, default=plain).encode()


def decoded(response: httpx2.Response, title: str) -> Json:
    try:
        return response.json(parse_float=Decimal)
    except ValueError as error:
        status = response.status_code
        raise NoAnswer(
            f"{title}'s address answered, but not as its API (HTTP {status})."
        ) from error


def number(value: Json) -> Decimal:
    return Decimal(value or 0)


def inverse(rate: Json) -> Decimal | None:
    """Odoo and Xero quote a rate the other way up: the bill's currency for one of the books'."""
    return round(1 / Decimal(rate), 10).normalize() if rate else None


def given(values: dict[str, Json]) -> dict[str, Json]:
    return {name: value for name, value in values.items() if value not in (None, "", [], {})}
