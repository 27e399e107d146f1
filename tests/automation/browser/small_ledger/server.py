"""A small web ledger with no API, which tests host on loopback.

with SmallLedger.running() as ledger:
    page.goto(ledger.url)  # Sign in as EMAIL with PASSWORD, then look at ledger.books.bills.
"""

import re
import secrets
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.cookies import SimpleCookie
from threading import Lock
from urllib.parse import urlsplit

from tests.automation.browser.small_ledger import pages
from tests.automation.browser.small_ledger.books import Books, Rejected
from tests.services import serving

EMAIL, PASSWORD = "clerk@small.example", "blue paper lantern"
FORMS = {"/bills/new": "Bill", "/credit-notes/new": "Credit note"}


class SmallLedger:
    def __init__(self):
        self.books, self.one_at_a_time = Books(), Lock()
        # Each cookie's device, which must also be in the browser's local storage.
        self.sessions, self.awaiting_code = {}, set()
        self.requests, self.sign_ins = [], 0
        # The second factor. Empty for none.
        self.code = ""
        # The bill form is replaced by a copy just after each choice from a list.
        self.rerenders = False
        # The heading of a dialog, with a Close button, that opens once the supplier is chosen.
        self.dialog = ""
        # What a unit price is drawn as, whatever was typed.
        self.misprint = ""
        # Called with each request's method and path. It may answer "expire" to end all sessions
        # first, "down" to fail before doing anything, or "lost" to fail after.
        self.trouble = lambda method, path: None

    @classmethod
    @contextmanager
    def running(cls):
        ledger = cls()
        with serving(ledger.respond) as ledger.url:
            yield ledger

    def expire_sessions(self):
        self.sessions.clear()

    def respond(self, request, body):
        method, path = request.command, urlsplit(request.path).path
        cookie = SimpleCookie(request.headers.get("Cookie", "")).get("session")
        trouble = self.trouble(method, path)
        with self.one_at_a_time:
            self.requests.append((method, path))
            if trouble == "expire":
                self.expire_sessions()
            if trouble != "down":
                sent = _Sent(request.headers, body) if method == "POST" else None
                answer = self._answer(path, cookie and cookie.value, sent)
        return _html(pages.page("Server error", ""), 500) if trouble in ("down", "lost") else answer

    def _answer(self, path, session, sent):
        if path == "/login":
            return self._sign_in(sent)
        if path == "/code" and session in self.awaiting_code:
            return self._second_factor(session, sent)
        if path == "/logout":
            self.sessions.pop(session, None)
        if session not in self.sessions:
            return _redirect("/login")
        switches = {name: getattr(self, name) for name in ("rerenders", "dialog", "misprint")}
        switches["device"] = self.sessions[session]
        try:
            if sent:
                return _redirect(self._change(path, sent))
            return _html(pages.page(*self._shown(path), switches=switches))
        except Rejected as error:
            return _html(pages.page("Not saved", "", switches=switches, error=error), 422)
        except KeyError:
            return _html(pages.page("Not found", "", switches=switches), 404)

    def _sign_in(self, sent):
        if not sent or (sent.one("email"), sent.one("password")) != (EMAIL, PASSWORD):
            error = "The email or the password is wrong." if sent else ""
            return _html(pages.page("Sign in", pages.sign_in(), error=error))
        session = secrets.token_hex()
        if self.code:
            self.awaiting_code.add(session)
        status, headers, content = _redirect("/code") if self.code else self._welcome(session)
        return status, headers | {"Set-Cookie": f"session={session}; Path=/; HttpOnly"}, content

    def _second_factor(self, session, sent):
        if sent and sent.one("code") == self.code:
            self.awaiting_code.remove(session)
            return self._welcome(session)
        error = "The code is wrong." if sent else ""
        return _html(pages.page("Enter your code", pages.second_factor(), error=error))

    def _welcome(self, session):
        self.sign_ins += 1
        self.sessions[session] = secrets.token_hex(8)
        return _html(pages.welcome(self.sessions[session]))

    def _shown(self, path):
        if path in FORMS:
            return f"New {FORMS[path].lower()}", pages.bill_form(self.books, FORMS[path])
        if match := re.fullmatch(r"/bills/(\d+)", path):
            bill = self.books.bills[match[1]]
            return f"{bill.kind} {bill.id}", pages.bill(self.books, bill)
        lists = {f"/{name.lower()}": name for name in pages.MENU} | {"/": "Bills"}
        return lists[path], getattr(pages, lists[path].lower())(self.books)

    def _change(self, path, sent):
        if path == "/suppliers":
            self.books.add_supplier(sent.one("name"), sent.one("tax_number"))
            return path
        if path == "/bills":
            bill = self.books.post(sent.fields)
        else:
            bill = self.books.bills[path.removeprefix("/bills/").removesuffix("/files")]
        bill.files |= sent.files
        return f"/bills/{bill.id}"


class _Sent:
    def __init__(self, headers, body):
        self.fields, self.files = {}, {}
        head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
        for part in message_from_bytes(head + body, policy=policy.HTTP).iter_parts():
            name, data = (
                part.get_param("name", header="Content-Disposition"),
                part.get_payload(decode=True),
            )
            if part.get_filename():
                self.files[part.get_filename()] = data
            else:
                self.fields.setdefault(name, []).append(data.decode())

    def one(self, name):
        return self.fields.get(name, [""])[0]


def _html(text, status=200):
    return status, {"Content-Type": "text/html; charset=utf-8"}, text.encode()


def _redirect(path):
    return 303, {"Location": path}, b""
