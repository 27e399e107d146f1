from queue import Queue
from uuid import uuid4

import dramatiq
import pytest

from config.broker import Broker
from tests.installation import wait_until


@pytest.fixture
def broker(servers):
    broker = Broker(url=servers.redis_url, namespace=str(uuid4()), middleware=[])
    yield broker
    broker.client.close()


@pytest.fixture
def start_worker(broker):
    workers = []

    def start():
        workers.append(dramatiq.Worker(broker, worker_threads=1, worker_timeout=50))
        workers[-1].queue_prefetch = 1
        workers[-1].start()

    yield start
    for worker in workers:
        worker.stop()


def test_jobs_run_once_each_and_in_order_whether_sent_before_or_after_the_worker_starts(
    broker, start_worker
):
    done = Queue()
    note = dramatiq.actor(lambda number: done.put(number), actor_name="note", broker=broker)
    for number in range(10):
        note.send(number)
    start_worker()
    assert [done.get(timeout=10) for _ in range(10)] == list(range(10))
    note.send_with_options(args=["delayed"], delay=300)
    note.send("prompt")
    assert [done.get(timeout=10), done.get(timeout=10)] == ["prompt", "delayed"]
    broker.join("default", timeout=10_000)
    assert done.empty()


def test_an_idle_worker_waits_on_redis_and_does_not_sleep(broker, start_worker):
    broker.declare_queue("default")
    start_worker()
    wait_until(lambda: any(each["cmd"] == "blmove" for each in broker.client.client_list()))


def test_a_worker_that_is_full_still_shows_that_it_is_alive(broker):
    broker.declare_queue("read")
    broker.enqueue(dramatiq.Message("read", "slow", (), {}, {}))
    consumer = broker.consume("read", prefetch=1, timeout=10)
    assert next(consumer).actor_name == "slow"
    heartbeats = f"{broker.namespace}:__heartbeats__"
    broker.client.delete(heartbeats)
    assert next(consumer) is None
    assert broker.client.zcard(heartbeats) == 1
