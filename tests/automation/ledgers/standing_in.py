"""What the stand-ins for Xero and QuickBooks share: OAuth, throttling, keys and faults."""

import base64
import datetime as dt
import json
import secrets
from collections import Counter, deque
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qsl, unquote, urlsplit

from django.conf import settings
from django.test import override_settings
from django.utils import timezone

from tests.services import serving

SPECS = Path(__file__).parents[3].parent / "shared" / "specs"
ACCOUNTS = {"310": "Stock", "400": "Advertising", "445": "Light and heat", "404": "Bank fees"}
TAXES = {"Standard": [20], "Reduced": [5], "Zero": [0], "Reverse": [20, -20]}


@dataclass
class Held:
    """A bill as the ledger itself has it, read without Ledgerlane's help."""

    number: str
    supplier: str
    is_credit: bool
    draft: bool
    date: str
    due: str
    currency: str
    tax: Decimal
    total: Decimal
    owed: Decimal
    accounts: list
    prices: list
    tracked: bool
    files: int


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    def json(self):
        return json.loads(self.body, parse_float=Decimal)


class Rejected(Exception):
    """The vendor's own answer to a request that it understands and will not carry out."""


def pennies(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


class StandIn:
    """A subclass gives the vendor's figures, `answer`, `key_of` and `rejection`."""

    def __init__(self):
        self.one_at_a_time = Lock()
        self.access, self.refresh, self.spent_tokens = {}, None, {}
        self.recent, self.replies, self.late = deque(), {}, []
        self.requests, self.mistakes, self.faults = [], [], Counter()
        # Called with each request. It may name a fault: see `_with_faults`.
        self.trouble = lambda request: None

    @classmethod
    @contextmanager
    def running(cls):
        vendor = cls()
        with serving(vendor.respond) as url:
            urls = {"authorize_url": f"{url}/consent", "token_url": f"{url}/token", "api_url": url}
            urls["revoke_url"] = f"{url}/revoke"
            app = settings.LEDGER_APPS[cls.kind] | urls | {"client_id": "id", "client_secret": "s"}
            with override_settings(LEDGER_APPS=settings.LEDGER_APPS | {cls.kind: app}):
                yield vendor
        assert not vendor.mistakes, vendor.mistakes

    def connect(self, web, slug):
        consent = web.post(f"/b/{slug}/ledger/consent/{self.kind}/").url
        asked = dict(parse_qsl(urlsplit(consent).query))
        self.code = secrets.token_hex(), asked["redirect_uri"]
        answer = {"code": self.code[0], "state": asked["state"], "realmId": "4620"}
        return web.get(urlsplit(asked["redirect_uri"]).path, answer)

    def revoke(self):
        self.access, self.refresh, self.spent_tokens = {}, None, {}

    def respond(self, handler, body):
        url = urlsplit(handler.path)
        request = Request(
            handler.command, unquote(url.path), dict(parse_qsl(url.query)), handler.headers, body
        )
        with self.one_at_a_time:
            self.requests.append(request)
            try:
                status, headers, answer = self._with_faults(request)
            except Exception as error:  # Ledgerlane sent what the vendor does not describe.
                self.mistakes.append(f"{request.method} {handler.path}: {error!r}")
                status, headers, answer = 400, {}, self.rejection(repr(error))
        return status, headers, json.dumps(answer, default=float).encode()

    def _with_faults(self, request):
        now = timezone.now()
        while self.late and self.late[0][0] <= now:
            self._once(self.late.pop(0)[1])
        fault = self.trouble(request)
        self.faults[fault] += 1
        cut_off = 200, {"Content-Length": 999}, {}
        if fault == "down":
            return 503, {}, {}
        if fault == "throttled":
            return 429, {"Retry-After": 40}, {}
        if fault == "expired":
            self.access.clear()
        if fault == "lost request":
            return cut_off
        doors = {"/token": self._token, "/revoke": self._revoke}
        answer = doors.get(request.path, self._admit)(request)
        if answer is None and fault == "late":
            self.late.append((now + dt.timedelta(seconds=100), request))
            return 504, {}, {}
        answer = answer or self._once(request)
        return cut_off if fault == "lost reply" else answer

    def _token(self, request):
        assert request.headers["Authorization"] == f"Basic {base64.b64encode(b'id:s').decode()}"
        form, now = dict(parse_qsl(request.body.decode())), timezone.now()
        if form["grant_type"] == "authorization_code":
            assert (form["code"], form["redirect_uri"]) == self.code
            self.revoke()
        elif form["refresh_token"] == self.refresh:
            self.spent_tokens[self.refresh] = now + self.grace
        elif self.spent_tokens.get(form["refresh_token"], now) <= now:
            return 400, {}, {"error": "invalid_grant"}
        claims = base64.urlsafe_b64encode(b'{"xero_userid": "someone"}').decode().rstrip("=")
        token, self.refresh = f"h.{claims}.{secrets.token_hex()}", secrets.token_hex()
        self.access[token] = now + self.token_life
        life = self.token_life.seconds
        return 200, {}, {"access_token": token, "refresh_token": self.refresh, "expires_in": life}

    def _revoke(self, request):
        assert request.headers["Authorization"] == f"Basic {base64.b64encode(b'id:s').decode()}"
        is_json = self.kind == "quickbooks"
        form = request.json() if is_json else dict(parse_qsl(request.body.decode()))
        if form["token"] != self.refresh:
            return 400, {}, {}
        self.revoke()
        return 200, {}, {}

    def _admit(self, request):
        now = timezone.now()
        if self.access.get(request.headers["Authorization"].removeprefix("Bearer "), now) <= now:
            return 401, {}, {}
        while self.recent and self.recent[0] <= now - dt.timedelta(minutes=1):
            self.recent.popleft()
        if len(self.recent) >= self.calls_a_minute:
            self.faults["over the limit"] += 1
            return 429, {"Retry-After": 61 - (now - self.recent[0]).seconds}, {}
        self.recent.append(now)
        return None

    def _once(self, request):
        key, now = self.key_of(request), timezone.now()
        if key in self.replies and now < self.replies[key][0]:
            return self.replies[key][1]
        headers = {"X-MinLimit-Remaining": self.calls_a_minute - len(self.recent)}
        try:
            answer = 200, headers, json.loads(json.dumps(self.answer(request), default=float))
        except Rejected as rejection:
            answer = 400, headers, self.rejection(str(rejection))
        if key:
            self.replies[key] = now + self.key_life, answer
        return answer
