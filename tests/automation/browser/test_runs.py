import datetime as dt
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connection as database
from django.utils import timezone

from automation import runs
from automation.health import health
from automation.models import Run, Step
from tenants.businesses import erase_business
from tenants.models import Role
from tests.automation.browser.sites import a_connection
from tests.making import a_bill, a_business, a_member, run_jobs, signed_in


@pytest.fixture
def connection(business):
    return a_connection(business, "https://books.example")


def a_step(run):
    step = Step.objects.create(business=run.business, run=run, number=1, title="Open <b>it</b>")
    runs.keep_screenshot(step, b"before")
    return step


def a_run(connection, bill=None, *, days_ago=0, state=Run.State.DONE):
    with runs.recorded(connection, purpose="Enter it", bill=bill) as run:
        a_step(run)
        runs.keep_screenshot(run, b"after")
        runs.end(run, state)
    run.store(ended_at=timezone.now() - dt.timedelta(days_ago))
    return run


def is_kept(run):
    return default_storage.exists(run.screenshot.name)


def test_a_run_whose_worker_died_ends_as_a_failure_and_a_living_one_is_left(committed, connection):
    def sweep():
        runs.end_lost_runs()
        database.close()

    with ThreadPoolExecutor() as another_worker:
        with runs.recorded(connection, purpose="Enter it", bill=None) as run:
            a_step(run)
            another_worker.submit(sweep).result()
            assert Run.objects.get().is_running
        another_worker.submit(sweep).result()
    step = Step.objects.get()
    assert (step.outcome, step.run.state, step.run.error) == ("failed", "failed", runs.LOST)


def test_old_runs_and_surplus_errands_go_with_their_screenshots(connection, business, monkeypatch):
    monkeypatch.setattr(runs, "ROUTINE_RUNS_KEPT", 1)
    bill = a_bill(business)
    gone = [a_run(connection, bill, days_ago=31), a_run(connection)]
    kept = [a_run(connection, state=Run.State.FAILED), a_run(connection)]
    kept += [a_run(connection, bill, days_ago=days) for days in (0, 29)]
    pictures = [run.steps.get().screenshot.name for run in gone]
    runs.clear_old_runs()
    run_jobs(delayed=True)
    assert set(Run.objects.all()) == set(kept)
    assert all(map(is_kept, kept))
    assert not any([*map(is_kept, gone), *map(default_storage.exists, pictures)])


def test_erasing_a_business_erases_its_runs(committed, connection, business):
    run = a_run(connection, a_bill(business))
    erase_business(business, by=None)
    run_jobs(delayed=True)
    assert not is_kept(run)
    assert not Step._base_manager.exists()


def test_a_finished_run_replays_for_those_who_see_its_books(connection, business):
    page = a_run(connection).get_absolute_url()
    auditor = signed_in(a_member(Role.AUDITOR, business))
    scenes = auditor.get(f"{page}scenes/").json()["scenes"]
    assert [each["title"] for each in scenes] == ["Open <b>it</b>", "Finished"]
    assert [auditor.get(each["picture"]).getvalue() for each in scenes] == [b"before", b"after"]
    assert "Take over" not in auditor.get(page).text
    assert page in auditor.get("/b/cafe/ledger/").text

    stranger = signed_in(a_member(Role.REVIEWER, a_business("inn")))
    for path in (page, f"{page}scenes/", scenes[0]["picture"]):
        assert stranger.get(path).status_code == 404
        assert stranger.get(path.replace("cafe", "inn")).status_code == 404


def test_a_ledger_whose_run_is_asking_is_marked_among_the_businesses(connection, business):
    connection.store(state="connected")
    with runs.recorded(connection, purpose="Sync", bill=None) as run:
        run.store(question="Enter the code.")
        assert health([business])[business.pk].label == "Needs a person"
        runs.end(run, Run.State.DONE)
    assert health([business])[business.pk].label != "Needs a person"


def test_the_web_process_does_without_playwright():
    script = "import sys, config.asgi; sys.exit('playwright' in sys.modules)"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
