"""A real `ledgerlane up` on a small filesystem of its own, which the test fills."""

import random
import subprocess
from contextlib import contextmanager, suppress
from itertools import count
from urllib.parse import urlsplit

import psycopg
import pytest

from config.home import Home
from config.servers.addresses import running_servers
from invoices import generator
from tests.installation import Installation, add_business, decided, is_alive, upload, wait_until
from tests.making import a_reading

NEW_LOG_FILE = "SELECT pg_logical_emit_message(false, '', ''::text), pg_switch_wal()"


@contextmanager
def mounted(folder, size):
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def disk(tmp_path):
    with mounted(tmp_path / "disk", "300m") as disk:
        yield disk


def has_run_out_of_log(server, address):
    """It cannot go on, or recover, without its log. It may have stopped by itself already."""
    with suppress(psycopg.Error), psycopg.connect(address, autocommit=True) as database:
        database.execute(NEW_LOG_FILE)
    return not is_alive(server)


def fill(disk):
    with suppress(OSError), (disk / "ballast").open("ab", buffering=0) as ballast:
        for _ in range(400):
            ballast.write(bytes(1024 * 1024))


@pytest.mark.simulation
def test_a_full_disk_is_named_acknowledges_nothing_and_loses_nothing(disk, tmp_path):
    pdf, large = generator.pdf(a_reading(), seed=2), random.Random(0).randbytes(5_000_000)
    with Installation(tmp_path, LEDGERLANE_HOME=str(disk / "home"), TMPDIR=str(disk)) as live:
        live.home = disk / "home"
        live.start()
        api, tab = live.api, live.client()
        tab.get(urlsplit(live.printed_link).path)
        add_business(api, "cafe")
        kept = upload(api, "cafe", pdf)
        wait_until(lambda: decided(api, "cafe"))
        with mounted(tmp_path / "backups", "16k") as backups:
            assert "disk is full" in live.attempt("backup", backups / "backup.zip")[2]
        server, address = live.child("postgres"), running_servers(Home(live.home))["DATABASE_URL"]
        with psycopg.connect(address, autocommit=True) as database:
            database.execute(NEW_LOG_FILE)  # So that its log has room for a while yet.
        fill(disk)

        form = {"X-CSRFToken": tab.cookies["csrftoken"], "Accept": "text/html"}
        refusals = []
        for data in (pdf, large):
            file = {"file": ("late.pdf", data)}
            refusals.append(api.post("businesses/cafe/documents/", files=file))
            refusals.append(tab.post("/b/cafe/documents/upload/", files=file, headers=form))
        # The database has some room inside its own files, until that too is used up.
        for added in count():
            details = {"name": "More", "slug": f"more-{added}", "country": "GB", "currency": "GBP"}
            if (answer := api.post("businesses/", json=details)).status_code != 201:
                break
        wait_until(lambda: has_run_out_of_log(server, address))
        for refusal in (*refusals, answer, api.post("businesses/", json=details)):
            assert (refusal.status_code, "disk is full" in refusal.text) == (507, True)

        (disk / "ballast").unlink()
        wait_until(live.is_healthy, seconds=300)
        assert len(api.get("businesses/?limit=1000").json()["results"]) == added + 1
        documents = api.get("businesses/cafe/documents/").json()["results"]
        assert [each["id"] for each in documents] == [kept]
        upload(api, "cafe", generator.pdf(a_reading("3 nuts at 1.00"), seed=2))
        wait_until(lambda: len(decided(api, "cafe")) == 2, seconds=300)
        live.run("doctor")
