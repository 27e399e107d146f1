import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from invoices.intake.receiving import receive
from invoices.models import Document
from tenants.files import folder
from tenants.files.discarding import discard, files_kept
from tenants.files.store import store
from tenants.jobs import Queue
from tenants.jobs.running import run_next
from tenants.models import PendingJob


@pytest.fixture
def full_disk(monkeypatch):
    """No disk has this much to spare. tests/config/test_full_disk.py fills a real one."""
    monkeypatch.setattr(folder, "RESERVE_BYTES", 2 * shutil.disk_usage("/").total + 2**50)


def test_an_original_and_each_folder_above_it_reach_the_disk_before_it_is_listed(
    business, monkeypatch
):
    flushed, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (fsync(file), flushed.add(os.fstat(file).st_ino)))
    name = Path(receive(business=business, file=ContentFile(b"x", "a.pdf"), by=None).original.name)
    assert flushed == {Path(store.path(each)).stat().st_ino for each in (name, *name.parents)}


def test_a_name_is_never_used_twice_even_after_its_file_is_deleted():
    first = store.save("pages/1.jpg", ContentFile(b"old"))
    store.delete(first)
    assert store.save("pages/1.jpg", ContentFile(b"new")) != first


def test_a_full_disk_is_named_in_the_api_and_on_a_page_and_nothing_is_listed(
    business, api, web, full_disk
):
    api.raise_request_exception = web.raise_request_exception = False
    answers = [
        api.post(
            "/api/v1/businesses/cafe/documents/",
            {"file": ContentFile(b"x", "a.pdf")},
            format="multipart",
        ),
        web.post(
            "/b/cafe/documents/upload/",
            {"file": ContentFile(b"x", "a.pdf")},
            headers={"accept": "text/html"},
        ),
    ]
    assert [answer.status_code for answer in answers] == [507, 507]
    assert "disk is full" in answers[0].json()["detail"]
    assert b"<h1>" in answers[1].content
    assert b"disk is full" in answers[1].content
    assert not Document.objects.exists()


def test_a_discarded_file_stays_for_as_long_as_a_backup_runs(committed, firm):
    name = store.save("stray/email", ContentFile(b"x"))
    discard(name)
    with ThreadPoolExecutor(1) as backup:
        kept = files_kept()
        backup.submit(kept.__enter__).result()
        run_next(Queue.LEDGER)
        assert store.exists(name)
        backup.submit(lambda: (kept.__exit__(None, None, None), connection.close())).result()
    PendingJob.objects.update(due_at=timezone.now())
    run_next(Queue.LEDGER)
    assert not store.exists(name)
