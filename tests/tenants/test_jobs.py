import errno
from datetime import timedelta
from threading import Event, Thread

import dramatiq
import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone
from django_scopes import get_scope
from django_tenants.utils import schema_context

from tenants.jobs import Later, Queue, job
from tenants.jobs.running import MOST_ATTEMPTS, run_next, stuck_jobs, sweep
from tenants.locks import if_free
from tenants.models import PendingJob
from tests.making import a_business

seen = []
started, may_finish = Event(), Event()


@job(Queue.BROWSER)
def note(word):
    seen.append((word, get_scope()["business"].slug))
    if word == "fail":
        raise ValueError(word)
    if word == "full":
        raise OSError(errno.ENOSPC, "No space left on device")
    if word == "later":
        raise Later(timedelta(minutes=1))
    if word == "slow":
        started.set()
        may_finish.wait(10)


@note.on_give_up
def give_up(word):
    seen.append("gave up")


@pytest.fixture(autouse=True)
def calls():
    seen.clear()
    dramatiq.get_broker().flush_all()
    return dramatiq.get_broker().queues["browser"]


def test_a_job_runs_once_with_its_business_in_scope(business):
    note.enqueue(business, "hello")
    run_next(Queue.BROWSER)
    run_next(Queue.BROWSER)
    assert seen == [("hello", "cafe")]


def test_a_job_is_undone_with_its_transaction(business):
    with transaction.atomic():
        note.enqueue(business, "hello")
        transaction.set_rollback(True)
    assert not PendingJob.objects.exists()


def test_a_failing_job_waits_and_in_the_end_gives_up(business):
    note.enqueue(business, "fail")
    for _ in range(MOST_ATTEMPTS):
        run_next(Queue.BROWSER)
        assert PendingJob.objects.get().due_at > timezone.now()
        PendingJob.objects.update(due_at=timezone.now())
    run_next(Queue.BROWSER)
    assert seen == [("fail", "cafe")] * MOST_ATTEMPTS + ["gave up"]


def test_asking_to_run_later_is_no_failure(business):
    note.enqueue(business, "later")
    run_next(Queue.BROWSER)
    assert PendingJob.objects.get().attempts == 0


def test_the_sweeper_makes_one_call_for_all_that_redis_forgot(business, calls):
    for word in "abc":
        note.enqueue(business, word)
    assert calls.qsize() == 0
    sweep()
    sweep()
    assert calls.qsize() == 1


def test_a_second_worker_passes_over_a_job_that_is_running(committed, business):
    def work():
        with schema_context("firm_north"):
            run_next(Queue.BROWSER)
        connection.close()

    note.enqueue(business, "slow")
    note.enqueue(business, "quick")
    first = Thread(target=work)
    first.start()
    assert started.wait(10)
    run_next(Queue.BROWSER)
    may_finish.set()
    first.join()

    assert [word for word, _ in seen] == ["slow", "quick"]
    assert not PendingJob.objects.exists()


def test_a_full_disk_uses_up_none_of_a_jobs_attempts_but_is_reported_in_the_end(business):
    note.enqueue(business, "full")
    for _ in range(MOST_ATTEMPTS + 2):
        run_next(Queue.BROWSER)
        PendingJob.objects.update(due_at=timezone.now())
    assert "gave up" not in seen
    assert not stuck_jobs().exists()
    PendingJob.objects.update(created_at=timezone.now() - timedelta(hours=2))
    assert stuck_jobs().exists()


def test_work_cannot_go_on_without_the_connection_that_held_its_lock(committed, firm):
    with if_free("the ledger"):
        with pytest.raises(OperationalError), transaction.atomic():
            connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        with pytest.raises(OperationalError, match="lock was lost"):
            PendingJob.objects.count()
    assert PendingJob.objects.count() == 0


def test_a_firms_one_job_is_served_second_behind_another_firms_thousands(business, calls):
    note.enqueue(business, "bulk")
    one = PendingJob.objects.values("business_id", "queue", "name", "arguments", "due_at").get()
    PendingJob.objects.bulk_create(PendingJob(**one) for _ in range(4_999))
    with schema_context("firm_south"):
        note.enqueue(a_business("garage"), "single")
    sweep()
    for _ in range(4):
        call = dramatiq.Message.decode(calls.get_nowait())
        dramatiq.get_broker().get_actor(call.actor_name)(*call.args)
        calls.task_done()
    assert [word for word, _ in seen] == ["bulk", "single", "bulk", "bulk"]


def test_the_sweeper_does_not_enter_a_firm_that_has_nothing_due(firm, django_assert_num_queries):
    PendingJob.objects.exists()
    with django_assert_num_queries(2):  # The list of firms, and their jobs.
        sweep()
