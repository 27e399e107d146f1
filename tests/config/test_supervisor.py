import subprocess
import sys

import psutil
import pytest

from config.home import Home
from config.servers import supervisor as supervision
from config.servers.embedded import supervising
from config.servers.errors import CannotStart
from config.servers.supervisor import Service
from tests.installation import wait_until


@pytest.fixture
def supervisor(tmp_path):
    return supervising(Home(tmp_path), when_taken=pytest.fail)


def script(text, folder, *, name="It"):
    """Ready once it has written a file of its own name."""
    return Service(
        name,
        ["sh", "-c", text],
        is_ready=(folder / name).exists,
        log=folder / "log",
        options={"cwd": folder},
    )


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_child_that_fails_to_start_is_named_with_the_end_of_its_log(supervisor, tmp_path):
    with supervisor as running, pytest.raises(CannotStart, match=r"(?s)It did not start.*no room"):
        running.start(script("echo no room; exit 1", tmp_path))


def test_children_are_stopped_in_the_reverse_of_the_order_they_were_started_in(
    supervisor, tmp_path
):
    with supervisor as running:
        for name in ("database", "worker"):
            loop = f"trap 'echo {name}; exit' INT; touch {name}; while :; do sleep 0.02; done"
            running.start(script(loop, tmp_path, name=name))
    assert (tmp_path / "log").read_text().split() == ["worker", "database"]


def test_a_child_that_will_not_stop_is_killed_with_all_that_it_started(
    supervisor, tmp_path, monkeypatch
):
    monkeypatch.setattr(supervision, "PATIENCE_TO_STOP", 0.1)
    with supervisor as running:
        running.start(script("trap '' INT; sleep 600 & echo $$ $!; touch It; wait", tmp_path))
    child, grandchild = map(int, (tmp_path / "log").read_text().split())
    wait_until(lambda: is_gone(child) and is_gone(grandchild), seconds=10)


def test_a_child_that_keeps_crashing_is_restarted_ever_more_slowly(tmp_path):
    with (tmp_path / "lock").open("w") as lock:
        child = supervision.Child(script("exit 1", tmp_path), lock=lock.fileno())
    child.process.wait()
    pauses = []
    for _ in range(8):
        child.schedule_restart()
        pauses.append(child.pause)
    assert pauses == [0.5, 1, 2, 4, 8, 16, 30, 30]


def test_an_idle_child_does_not_outlive_a_killed_supervisor(tmp_path):
    program = f"""
import os, pathlib
from config.home import Home
from config.servers.embedded import supervising
from config.servers.supervisor import Service
folder = pathlib.Path({str(tmp_path)!r})
with supervising(Home(folder), when_taken=exit) as supervisor:
    command = ["sh", "-c", "echo $$ >new; mv new pid; exec sleep 600"]
    supervisor.start(Service("It", command, (folder / "pid").exists, options={{"cwd": folder}}))
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -9
    wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())), seconds=20)
