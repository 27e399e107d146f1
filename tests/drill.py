"""Feeds a real `ledgerlane up` documents, and approves a share, while its parts are killed."""

import datetime as dt
import hashlib
import random
import signal
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import cycle
from types import SimpleNamespace

import httpx
import psutil
import redis

from config.home import Home
from config.servers.addresses import running_servers
from invoices import generator
from tests.automation.ledgers.quickbooks import QuickBooks
from tests.installation import Installation, add_business, wait_until
from tests.making import a_reading
from tests.services import serving

BASE = "businesses/cafe"
UNDER_WAY = ["checking", "approved", "publishing"]
# Those that end in "mid-publish" strike as the ledger takes a bill, before its answer is heard.
FAULTS = {
    "kill the reading worker": ("read", signal.SIGKILL),
    "wipe Redis": None,
    "kill the web process": ("web", signal.SIGKILL),
    "kill the ledger worker mid-publish": ("ledger", signal.SIGKILL),
    "kill the deciding worker": ("decide", signal.SIGKILL),
    "restart PostgreSQL mid-publish": ("postgres", signal.SIGINT),
    "kill the scheduler": ("scheduler", signal.SIGKILL),
    "kill Redis": ("redis-server", signal.SIGKILL),
    "kill PostgreSQL": ("postgres", signal.SIGKILL),
}


class ForgetfulLedger(QuickBooks):
    """It remembers no request's key, as Odoo does not, so a bill sent twice is there twice."""

    key_life = dt.timedelta()
    calls_a_minute = 1_000_000


@dataclass
class Report:
    acknowledged: dict = field(default_factory=dict)
    """Each file's name and bytes, by the id that it was given."""
    struck: Counter = field(default_factory=Counter)
    unanswered: int = 0
    documents: Counter = field(default_factory=Counter)
    bills: Counter = field(default_factory=Counter)
    in_ledger: int = 0
    problems: list = field(default_factory=list)


@contextmanager
def drilled(folder, *, seed=0):
    ledger = ForgetfulLedger()
    with serving(ledger.respond) as url:
        settings = {
            "QUICKBOOKS_CLIENT_ID": "id",
            "QUICKBOOKS_CLIENT_SECRET": "s",
            "QUICKBOOKS_API_URL": url,
            "QUICKBOOKS_TOKEN_URL": f"{url}/token",
            "QUICKBOOKS_REVOKE_URL": f"{url}/revoke",
            "LEDGERLANE_ALLOWED_NETWORKS": "127.0.0.1/32",
        }
        with Installation(folder, **settings) as live:
            live.start()
            yield Drill(live, ledger, random.Random(seed))


class Drill:
    def __init__(self, live, ledger, dice):
        self.live, self.ledger, self.dice, self.tab = live, ledger, dice, live.client()
        self.report, self.ambushes, self.reviewed = Report(), deque(), set()
        ledger.trouble = self._spring_ambush
        self._connect_ledger()

    def run(self, count, *, faults, tell=lambda text: None):
        files, kinds, step = [self._file(n) for n in range(count)], cycle(FAULTS), count / faults
        with ThreadPoolExecutor(2) as senders, ThreadPoolExecutor(2) as reviewers:
            for turn in range(faults):
                batch = files[round(turn * step) : round((turn + 1) * step)]
                uploads = [senders.submit(self._upload, *each) for each in batch]
                verdicts = [reviewers.submit(self.approve, each) for each in self.to_review()]
                self.dice.choice(uploads).result()
                time.sleep(self.dice.uniform(0, 0.5))
                fault = next(kinds)
                (self.ambushes.append if fault.endswith("mid-publish") else self._strike)(fault)
                for each in uploads + verdicts:
                    each.result()
                # Faults are to fall on all stages, so the feed stays just ahead of the bills.
                wait_until(lambda: self._unread() <= step, seconds=900)
                tell(f"{len(self.report.acknowledged)} acknowledged; {fault}")
            wait_until(lambda: self._is_settled(reviewers), seconds=1800)
        self._check()
        return self.report

    # The users

    def press(self, path):
        """A button on one of the owner's pages."""
        return self.tab.post(path, headers={"X-CSRFToken": self.tab.cookies["csrftoken"]})

    def _connect_ledger(self):
        add_business(self.live.api, "cafe")
        self.tab.get(httpx.URL(self.live.printed_link).path)
        owner = SimpleNamespace(
            post=lambda path: SimpleNamespace(url=self.press(path).headers["Location"]),
            get=lambda path, query: self.tab.get(path, params=query),
        )
        self.ledger.connect(owner, "cafe")
        wait_until(lambda: self._ask("GET", "ledger/").json()["synced_at"], seconds=300)
        self.coding = {
            key: next(each["id"] for each in self._listed(route) if each["name"] == name)
            for key, route, name in [
                ("account", "accounts/", "Stock"),
                ("tax_code", "tax-codes/", "Standard"),
            ]
        }

    def _file(self, serial):
        """One in 25 is damaged, and one in 25 is an earlier invoice sent again."""
        if serial % 25 == 24:
            return f"damaged-{serial}.pdf", b"%PDF-1.7\n" + self.dice.randbytes(2000)
        serial -= 6 * (serial % 25 == 12)
        date = dt.date.today() - dt.timedelta(serial % 200)  # noqa: DTZ011
        reading = a_reading(
            f"{serial + 2} sacks of flour at 1.25",
            supplier=f"{('Acme', 'Birch', 'Copley', 'Dunmore', 'Elland')[serial % 5]} Mills Ltd",
            number=f"INV-{7000 + serial}",
            date=date,
            due_date=date + dt.timedelta(30),
        )
        name = f"{'approve' if serial % 3 == 0 else 'leave'}-{serial}.pdf"
        return name, generator.pdf(reading, seed=2)

    def _upload(self, name, data):
        answer = self._ask("POST", "documents/", files={"file": (name, data)})
        assert answer.status_code == 202, answer.text
        assert answer.json()["id"] not in self.report.acknowledged, "An id was given twice."
        self.report.acknowledged[answer.json()["id"]] = name, data

    def to_review(self):
        waiting = self._listed("bills/", state="needs_review")
        return [
            x for x in waiting if x["file"].startswith("approve") and x["id"] not in self.reviewed
        ]

    def approve(self, bill):
        if (lines := [line | self.coding for line in bill["lines"]]) != bill["lines"]:
            self._ask("PATCH", f"bills/{bill['id']}/", json={"lines": lines})
        verdict = self._ask("POST", f"bills/{bill['id']}/verdict/", json={"verdict": "approve"})
        if verdict.status_code != 409:  # It is being checked again, or the first answer was lost.
            self.reviewed.add(bill["id"])

    def _ask(self, method, route, **options):
        """Tries until it is answered, as a program would that must not lose a file."""

        def answer():
            with suppress(httpx.TransportError):
                response = self.live.api.request(method, f"{BASE}/{route}", **options)
                if response.status_code == 500:
                    self.report.problems.append(f"{method} {route} got an unexplained 500.")
                elif response.status_code not in {429, 503}:
                    return response
            self.report.unanswered += 1
            return time.sleep(0.5)

        return wait_until(answer, seconds=600)

    def _listed(self, route, **query):
        rows, query = [], {"limit": 1000, **query}
        while query:
            page = self._ask("GET", route, params=query).raise_for_status().json()
            rows += page["results"]
            query = page["next"] and httpx.URL(page["next"]).params
        return rows

    def _unread(self):
        time.sleep(1)
        return sum(each["state"] == "received" for each in self._listed("documents/"))

    def _is_settled(self, reviewers):
        time.sleep(2)
        is_busy = self._unread() or self._listed("bills/", state=UNDER_WAY)
        reviewed = list(reviewers.map(self.approve, self.to_review()))
        return not (is_busy or reviewed or self._listed("bills/", state=UNDER_WAY))

    # The faults

    def _spring_ambush(self, request):
        if self.ambushes and request.method == "POST" and request.path.endswith("/bill"):
            self._strike(self.ambushes.popleft())

    def _strike(self, fault):
        if FAULTS[fault]:
            name, how = FAULTS[fault]
            victim = wait_until(lambda: self.live.child(name))
            with suppress(psutil.NoSuchProcess):
                victim.send_signal(how)
            wait_until(lambda: self.live.child(name) != victim)
        else:
            wait_until(self.live.is_healthy, seconds=300)
            with redis.Redis.from_url(running_servers(Home(self.live.home))["REDIS_URL"]) as client:
                client.flushall()
        self.report.struck[fault] += 1

    # The verdict

    def _check(self):
        report, documents, bills = self.report, self._listed("documents/"), self._listed("bills/")
        report.documents.update(each["state"] for each in documents)
        report.bills.update(each["state"] for each in bills)
        report.in_ledger = len(self.ledger.held())
        report.problems += self.ledger.mistakes
        report.problems += self._losses({each["id"]: each for each in documents})
        report.problems += self._repeats(bills)
        code, output, errors = self.live.attempt("doctor")
        report.problems += [output + errors] if code else []

    def _losses(self, documents):
        for pk, (name, data) in self.report.acknowledged.items():
            if not (document := documents.get(pk)):
                yield f"{name} is not listed."
                continue
            ending = document["state"], len(document["bills"]), bool(document["reason"])
            if ending != (("failed", 0, True) if "damaged" in name else ("read", 1, False)):
                yield f"{name} ended as {document}."
            stored = self._ask("GET", f"documents/{pk}/original/").content
            if stored != data or document["sha256"] != hashlib.sha256(data).hexdigest():
                yield f"{name} is not stored as it was sent."

    def _repeats(self, bills):
        published = [each for each in bills if each["state"] == "published"]
        for name, times in Counter(each["file"] for each in published).items():
            if times > 1:
                yield f"{name} was published {times} times."
        ours = Counter((each["number"], Decimal(each["total"]), 1) for each in published)
        theirs = Counter((each.number, each.total, each.files) for each in self.ledger.held())
        yield from (f"The ledger lacks {each}." for each in ours - theirs)
        yield from (f"The ledger has one {each} too many." for each in theirs - ours)
        yield from (
            f"{x['file']} failed to publish." for x in bills if x["state"] == "publish_failed"
        )
