"""Reads permissions.txt, and tells what became of a request."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from django.urls import URLResolver

from tests.making import HOST

OPERATOR_HOST = "operator.localhost"
ROLES = {
    "anyone": set(),
    "members": {"owner", "reviewer", "auditor", "client"},
    "uploaders": {"owner", "reviewer", "client"},
    "readers": {"owner", "reviewer", "auditor"},
    "reviewers": {"owner", "reviewer"},
    "owners": {"owner"},
    "operator": {"operator"},
    "nobody": set(),
}
LET_IN, SIGN_IN, FORBIDDEN, NOT_FOUND = "let in", "asked to sign in", "forbidden", "not found"


@dataclass(frozen=True)
class Row:
    method: str
    who: str
    address: str
    fields: str = ""

    def __str__(self):
        return f"{self.method} {self.address}"

    @property
    def host(self):
        return OPERATOR_HOST if self.address.startswith("//operator") else HOST

    @property
    def data(self):
        return {} if self.method == "GET" else dict(parse_qsl(self.fields))

    @property
    def is_api(self):
        return self.address.startswith("/api/")

    @property
    def in_business(self):
        return "/cafe/" in self.address

    def path(self, ids):
        return self.address.removeprefix("//operator").format_map(ids)


def _rows_in(line):
    methods, who, address, *fields = line.split()
    if methods != "ADMIN":
        return [Row(method, who, address, *fields) for method in methods.split(",")]
    listing = address.rpartition("{")[0]
    forms = [listing, f"{listing}add/", f"{address}change/", f"{address}delete/"]
    reads = [Row("GET", who, each) for each in [*forms, address, f"{address}history/"]]
    return reads + [Row("POST", who, each) for each in forms]


_lines = Path(__file__).with_name("permissions.txt").read_text().splitlines()
_rows = (row for line in _lines if line and not line.startswith("#") for row in _rows_in(line))
TABLE = list({str(row): row for row in _rows}.values())
REQUESTS = [row for row in TABLE if row.method != "SOCKET"]
SOCKETS = [row for row in TABLE if row.method == "SOCKET"]


def routes_in(patterns, prefix=""):
    """Each route as a match names it, with its view."""
    for each in patterns:
        route = URLResolver._join_route(prefix, str(each.pattern))
        if isinstance(each, URLResolver):
            yield from routes_in(each.url_patterns, route)
        else:
            yield route, each.callback


def outcome_of(response):
    sent_to = urlsplit(response.get("Location", "")).path
    if response.status_code == 401 or sent_to == "/accounts/login/":
        return SIGN_IN
    # The admin sends someone away to its front page from a row that it cannot find.
    if response.status_code == 404 or sent_to == "/admin/":
        return NOT_FOUND
    if response.status_code == 403:
        return FORBIDDEN
    return LET_IN if response.status_code not in {405, 429} else f"answered {response.status_code}"
