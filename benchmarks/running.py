"""Times starting and stopping `ledgerlane up`, weighs it, and times a job's way to a worker.

python -m benchmarks.running
"""

import random
import time
from collections.abc import Callable
from pathlib import Path
from queue import Queue
from statistics import median
from tempfile import TemporaryDirectory

import dramatiq
import psutil
from dramatiq.brokers.redis import RedisBroker

from config.broker import Broker
from config.cli.worker import TICK
from config.home import Home
from config.servers.addresses import running_servers
from tests.installation import Installation


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def weigh(installation: Installation) -> None:
    supervisor = psutil.Process(installation.process.pid)
    processes = [supervisor, *supervisor.children(recursive=True)]
    before = sum(sum(each.cpu_times()[:2]) for each in processes)
    time.sleep(10)
    idle = sum(sum(each.cpu_times()[:2]) for each in processes) - before
    megabytes = sum(each.memory_full_info().pss for each in processes) / 1e6
    print(f"processor time to start: {before:.1f} s")
    print(f"idle: {len(processes)} processes, {megabytes:.0f} MB, {idle / 10:.1%} of a core")


def time_hand_over(name: str, broker: RedisBroker, tick: int) -> None:
    arrivals: Queue[None] = Queue()
    job = dramatiq.actor(lambda: arrivals.put(None), actor_name="job", broker=broker)
    worker = dramatiq.Worker(broker, worker_threads=1, worker_timeout=tick)
    worker.start()
    pauses, waits = random.Random(0), []
    for _ in range(10):
        time.sleep(pauses.uniform(1, 2))
        waits.append(1000 * seconds(lambda: (job.send(), arrivals.get())))
    worker.stop()
    print(f"job to an idle worker, {name}: median {median(waits):.0f} ms, most {max(waits):.0f} ms")


def main() -> None:
    with TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        print(f"first start: {seconds(installation.start):.1f} s")
        print(f"stop: {seconds(installation.stop):.1f} s")
        installation.start()
        weigh(installation)
        url = running_servers(Home(installation.home))["REDIS_URL"]
        time_hand_over("Ledgerlane", Broker(url=url, namespace="a", middleware=[]), TICK)
        time_hand_over("plain Dramatiq", RedisBroker(url=url, namespace="b", middleware=[]), 1000)


if __name__ == "__main__":
    main()
