"""Every feature through each way in, at one size."""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.stack import Stack, Took, timed
from benchmarks.speed.ways import ByApi, ByPages
from tests.browsing import Client
from tests.installation import wait_until

TABLES = ("history", "orders", "receipts", "bank")
NOT_PAGES = re.compile(r"/(original|template|logout)/|/exports/\d|^/api/|^/static/")


@dataclass(frozen=True)
class Size:
    """How many of each unit."""

    pages: int
    photos: int
    files: int
    lines: int
    rows: int
    bills: int


SIZES = {
    "small": Size(pages=1, photos=1, files=2, lines=2, rows=100, bills=100),
    "large": Size(pages=10, photos=2, files=10, lines=100, rows=3000, bills=10_000),
    "tenfold": Size(pages=100, photos=20, files=100, lines=1000, rows=30_000, bills=100_000),
}


class Round:
    def __init__(self, stack: Stack, size: Size, seed: str) -> None:
        self.stack, self.size = stack, size
        self.inputs = Inputs(seed, suppliers=max(10, size.rows // 50))
        self.times: dict[tuple[str, str], Took] = {}

    @contextmanager
    def timing(self, feature: str, way: str) -> Iterator[None]:
        with timed() as took:
            yield
        self.times[feature, way] = took
        print(f"  {feature}, {way}: {took}", file=sys.stderr)

    def run(self) -> dict[tuple[str, str], Took]:
        self.fill()
        self.commands()
        ways = ByApi(self.stack, "by-api"), ByPages(self.stack, "by-pages")
        for way in ways:
            self.tables(way)
            self.documents(way)
            self.one_bill(way)
        self.lists(way)
        self.pages(way)
        self.keeping(ways)
        return self.times

    def fill(self) -> None:
        """Other clients' bills. Sending their templates also warms the workers."""
        others = ByApi(self.stack, "others")
        for data in (*self.inputs.pdfs(10), *self.inputs.photos(2)):
            others.upload(data)
        self.stack.wait_for_jobs()
        counts = map(str, (max(2, self.size.bills // 1000), self.size.bills))
        filling = [sys.executable, "-m", "benchmarks.large_firm", *counts]
        subprocess.run(filling, env=self.stack.environment, check=True)

    def commands(self) -> None:
        inputs, size = self.inputs, self.size
        for feature, arguments, files in (
            ("Read a PDF of several bills (pages)", ["read"], [inputs.bound_pdf(size.pages)]),
            ("Read photos", ["read"], inputs.photos(size.photos)),
            ("Read an archive (files)", ["read"], [inputs.archive(size.files)]),
            ("Read an e-invoice (lines)", ["read"], [inputs.einvoice(size.lines)]),
            *(
                (f"Import {kind} (rows)", ["preview", kind], [getattr(inputs, kind)(size.rows)])
                for kind in TABLES
            ),
            ("Learn a history and backtest it (rows)", ["backtest"], [inputs.history(size.rows)]),
        ):
            paths = [self.stack.folder / f"input-{at}" for at in range(len(files))]
            for path, data in zip(paths, files, strict=True):
                path.write_bytes(data)
            self.command(feature, *arguments, *paths)

    def command(self, feature: str, *arguments: object) -> None:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with self.timing(feature, "command"), self.stack.spawn(*arguments, **quiet) as process:
            errors = process.communicate()[1]
        assert process.returncode == 0, errors

    def tables(self, way: ByApi) -> None:
        sequels = {
            "history": "Learn a history and backtest it (rows)",
            "bank": "Reconcile and investigate (rows)",
        }
        for kind in TABLES:
            data = getattr(self.inputs, kind)(self.size.rows)
            with self.timing(f"Import {kind} (rows)", way.title):
                way.import_table(kind, data)
                self.stack.wait_for_jobs("%.run_import")
            (outcome,) = way.listed(f"imports/{kind}")
            assert outcome["state"] == "done", outcome
            if kind in sequels:
                with self.timing(sequels[kind], way.title):
                    self.stack.wait_for_jobs()
            self.stack.wait_for_jobs()

    def documents(self, way: ByApi) -> None:
        """From the upload until each bill has its lane, in a business with all those rows."""
        inputs, size = self.inputs, self.size
        for feature, files in (
            ("Read a PDF of several bills (pages)", [inputs.bound_pdf(size.pages)]),
            ("Read photos", inputs.photos(size.photos)),
            ("Read an archive (files)", [inputs.archive(size.files)]),
            ("Read an e-invoice (lines)", [inputs.einvoice(size.lines)]),
        ):
            with self.timing(feature, way.title):
                for data in files:
                    way.upload(data)
                self.stack.wait_for_jobs()
        assert {each["state"] for each in way.listed("documents")} == {"read"}

    def one_bill(self, way: ByApi) -> None:
        pk = max(each["id"] for each in way.listed("bills"))
        with self.timing("Open a bill (lines)", way.title):
            way.open(pk)
        with self.timing("Code it and check it again (lines)", way.title):
            way.code(pk)
            self.stack.wait_for_jobs("%.decide_bill")
        if way.bill(pk)["state"] == "blocked":
            release = {"verdict": "release", "note": "A made-up bill."}
            way.api.post(f"{way.base}/bills/{pk}/verdict/", json=release).raise_for_status()
            self.stack.wait_for_jobs("%.decide_bill")
        way.open(pk)
        with self.timing("Approve it (lines)", way.title):
            way.approve(pk)
        wait_until(lambda: way.bill(pk)["state"] == "published")
        self.stack.wait_for_jobs()
        with self.timing("Export it (lines)", way.title):
            way.export()

    def keeping(self, ways: Iterable[ByApi]) -> None:
        file, elsewhere = self.stack.folder / "backup", self.stack.folder / "elsewhere"
        self.command("Check the installation (bills)", "doctor")
        self.command("Back up (bills)", "backup", file)
        elsewhere.mkdir()
        with self.timing("Restore (bills)", "command"):
            Stack(elsewhere).run("restore", file)
        for way in ways:
            with self.timing("Export a business whole (rows)", way.title):
                way.export_whole()
            with self.timing("Erase a business (rows)", way.title):
                way.erase()

    def lists(self, business: Client) -> None:
        """Each route of the API that needs nothing but a business."""
        paths = self.stack.api.get("schema/?format=json").json()["paths"]
        for route, methods in paths.items():
            address = route.replace("{business}", business.slug).removeprefix("/api/v1/")
            if "get" in methods and "{" not in address and "sign-in" not in address:
                self.fetch(self.stack.api, address, name=route, way="API")

    def pages(self, business: ByApi) -> None:
        """One page of each kind that links lead to, from the largest business outwards."""
        waiting, seen = [f"{business.pages}/", "/"], set()
        while waiting:
            path = waiting.pop(0)
            kind = re.sub(r"/\d+/", "/ID/", re.sub(r"^/b/[^/]+/", "/b/SLUG/", path))
            if kind not in seen and not NOT_PAGES.search(path):
                seen.add(kind)
                page = self.fetch(self.stack.web, path, name=kind, way="pages")
                waiting += re.findall(r'<a [^>]*href="(/[^"?#]*)', page)

    def fetch(self, client, address: str, *, name: str, way: str) -> str:
        tries = []
        for _ in range(3):
            with timed() as took:
                text = client.get(address).raise_for_status().text
            tries.append(took)
        self.times[f"`{name}` (bills)", way] = Took(
            median(each.elapsed for each in tries), median(each.processor for each in tries)
        )
        return text
