"""Drives the real `ledgerlane` command, as its user would."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import httpx
import psutil

from config.servers.ports import free_port

# Another install of Ledgerlane can be put to the same tests.
COMMAND = os.environ.get("LEDGERLANE_COMMAND") or Path(sys.executable).with_name("ledgerlane")
SETTINGS = re.compile(
    r"LEDGERLANE_|DJANGO_|DATABASE_URL|REDIS_URL|SECRET_KEY|ENCRYPTION_KEY|EMAIL_|S3_|LOG_|METRICS_"
)


def wait_until(condition, *, seconds=90):
    """Return what `condition` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s"
        time.sleep(0.05)
    return result


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Installation:
    """A home and a port of its own. Leaving its block stops it."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.home = folder / "home"
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.process = None
        self.environment = {
            key: text for key, text in os.environ.items() if not SETTINGS.match(key)
        }
        self.environment |= {"LEDGERLANE_HOME": str(self.home), **settings}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process:
            self.stop()

    def spawn(self, *arguments, **options):
        command = [COMMAND, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)

    def attempt(self, *arguments):
        """Run a command to its end, and return its exit code, output and errors."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with self.spawn(*arguments, **pipes) as process:
            try:
                output, errors = process.communicate(timeout=180)
            finally:
                process.terminate()
        return process.returncode, output.strip(), errors.strip()

    def run(self, *arguments):
        """The output of a command that must succeed."""
        code, output, errors = self.attempt(*arguments)
        assert code == 0, errors
        return output

    def start(self, *options):
        with (self.folder / "up.log").open("w") as log:
            self.process = self.spawn("up", f"--port={self.port}", *options, stdout=log, stderr=log)

        def is_up():
            # The port alone would not tell this copy from a killed one that is still answering.
            return "Ledgerlane is ready" in self.output and self.is_healthy()

        wait_until(lambda: is_up() or self.process.poll() is not None, seconds=600)
        assert self.process.poll() is None, self.output

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(60)

    def restart(self):
        self.stop()
        self.start()

    def child(self, word):
        """The process of `up` that has this name or argument, if it is running."""
        for process in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if is_alive(process) and word in {process.name(), *process.cmdline()}:
                    return process
        return None

    def is_healthy(self):
        try:
            return self.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def wait_for_bills(self):
        """Until every document of the first firm is read, and every bill checked."""

        def is_settled():
            time.sleep(0.5)
            slugs = [each["slug"] for each in self.api.get("businesses/").json()["results"]]
            routes = [
                f"businesses/{x}/{y}/?limit=1000" for x in slugs for y in ("documents", "bills")
            ]
            rows = (row for route in routes for row in self.api.get(route).json()["results"])
            return all(row["state"] not in {"received", "checking"} for row in rows)

        wait_until(is_settled, seconds=900)

    @property
    def output(self):
        """All that `up` has printed since it was last started, emails included."""
        return (self.folder / "up.log").read_text()

    @property
    def printed_link(self):
        return re.search(r"http://\S+", self.output)[0]

    def sign_in_link(self, *arguments):
        """Takes the arguments of `ledgerlane firm link`."""
        return self.run("firm", "link", *arguments)

    def token(self, *arguments):
        """Takes the arguments of `ledgerlane token`."""
        return self.run("token", *arguments)

    def client(self, *, host="localhost", **options):
        """Reaches any firm's host name, without asking a resolver for it."""
        headers = {"Host": f"{host}:{self.port}", **options.pop("headers", {})}
        address = f"http://127.0.0.1:{self.port}"
        plain = {"verify": False, "trust_env": False}  # There is no TLS to load certificates for.
        return httpx.Client(base_url=address, headers=headers, timeout=60, **plain, **options)

    def get(self, path):
        with self.client() as client:
            return client.get(path)

    @cached_property
    def api(self):
        """A client for the first firm's owner, with paths relative to /api/v1/."""
        return api_at(self, None, self.token())


def api_at(web, firm, token):
    host = f"{firm}.localhost" if firm else "localhost"
    client = web.client(host=host, headers={"Authorization": f"Bearer {token}"})
    client.base_url = client.base_url.join("/api/v1/")
    return client


def add_business(api, slug):
    details = {"name": slug.title(), "slug": slug, "country": "GB", "currency": "GBP"}
    api.post("businesses/", json=details).raise_for_status()


def upload(api, slug, data, name="invoice.pdf"):
    answer = api.post(f"businesses/{slug}/documents/", files={"file": (name, data)})
    return answer.raise_for_status().json()["id"]


def decided(api, slug):
    bills = api.get(f"businesses/{slug}/bills/?limit=1000").json()["results"]
    return [each for each in bills if each["state"] != "checking"]
