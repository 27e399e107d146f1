"""A real `ledgerlane up`, with the means to time it and to know when its work is done."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import psycopg
from bs4 import BeautifulSoup

from config.home import Home
from config.servers.addresses import running_servers
from tests.installation import Installation, wait_until


@dataclass
class Took:
    elapsed: float = 0
    # Of this process's descendants, which are the whole stack and any command that was run.
    processor: float = 0

    def __str__(self) -> str:
        return f"{self.elapsed:.2f} s, and {self.processor:.2f} s of processor time"


class Stack(Installation):
    @cached_property
    def web(self) -> httpx.Client:
        return self.signed_in()

    def signed_in(self, *email: str) -> httpx.Client:
        web = self.client(follow_redirects=True)
        web.timeout = httpx.Timeout(600)
        web.get(re.search("/enter/.*", self.sign_in_link(*email))[0]).raise_for_status()
        web.headers["X-CSRFToken"] = web.cookies["csrftoken"]
        return web

    @cached_property
    def database(self) -> psycopg.Connection:
        address = running_servers(Home(self.home))["DATABASE_URL"]
        return psycopg.connect(address, autocommit=True, options="-c search_path=firm_main")

    def wait_for_jobs(self, name: str = "%") -> None:
        """Asks the database, because asking the API often would itself be a load."""
        due = """SELECT 1 FROM tenants_pendingjob
            WHERE due_at <= now() + interval '1 minute' AND name LIKE %s LIMIT 1"""
        wait_until(lambda: not self.database.execute(due, [name]).fetchone(), seconds=3600)

    def megabytes(self) -> float:
        """Proportional set size, so that pages which processes share count once."""
        total = 0
        for each in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
        return total / 1e6


@contextmanager
def running() -> Iterator[Stack]:
    with TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        stack.start()
        yield stack


@contextmanager
def timed() -> Iterator[Took]:
    took, used, started = Took(), _processor_time(), time.perf_counter()
    yield took
    took.elapsed = time.perf_counter() - started
    took.processor = _processor_time() - used


def _processor_time() -> float:
    own = psutil.Process()
    total = sum(own.cpu_times()[2:4])
    for each in own.children(recursive=True):
        with suppress(psutil.Error):
            total += sum(each.cpu_times()[:4])
    return total


def form_in(page: str, selector: str) -> tuple[str, dict[str, str]]:
    """A form's address, and what a browser would send if nothing in it were touched."""
    form = BeautifulSoup(page, "lxml").select_one(selector)
    fields = {}
    for field in form.select("input[name], select[name]"):
        if field.name == "select":
            chosen = field.select_one("[selected]") or field.option
            fields[field["name"]] = chosen["value"]
        elif field.get("type") not in {"checkbox", "radio"} or field.has_attr("checked"):
            fields[field["name"]] = field.get("value", "")
    return form["action"], fields
