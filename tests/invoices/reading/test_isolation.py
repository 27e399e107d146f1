import ctypes
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from invoices.reading.isolation import Interrupted, begin_step, isolated, make_room
from invoices.reading.limits import check_size
from invoices.reading.values import Unreadable


def hang_in_native_code():
    begin_step(1)
    ctypes.CDLL(None).sleep(600)


def test_a_child_stays_warm_even_after_a_refusal():
    child = isolated(os.getpid)
    with pytest.raises(Unreadable, match="empty"):
        isolated(check_size, 0)
    assert isolated(os.getpid) == child != os.getpid()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ((hang_in_native_code,), "too long"),
        ((signal.raise_signal, signal.SIGSEGV), "may be damaged"),
        ((int, "a bug"), "may be damaged"),
    ],
)
def test_a_file_that_hangs_or_crashes_fails_alone(fault, reason):
    with ThreadPoolExecutor(2) as pool:
        bad, good = pool.submit(isolated, *fault), pool.submit(isolated, abs, -1)
    with pytest.raises(Unreadable, match=reason):
        bad.result()
    assert (good.result(), isolated(abs, -2)) == (1, 2)


def test_a_shutdown_is_not_held_against_the_file():
    with pytest.raises(Interrupted):
        isolated(signal.raise_signal, signal.SIGTERM)


def inflate():
    return len(bytearray(2**31))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit")
def test_a_file_that_inflates_without_end_is_stopped():
    with pytest.raises(Unreadable):
        isolated(inflate)


@pytest.mark.skipif(
    not Path("/dev/full").exists(), reason="needs Linux's device that is always full"
)
def test_a_full_disk_is_not_blamed_on_the_file():
    with pytest.raises(OSError, match="No space left"):
        isolated(Path("/dev/full").write_bytes, b"an unpacked file")


def alive_while_roomy(children):
    make_room()
    return [each for each in children if psutil.pid_exists(each)]


def busy():
    time.sleep(0.2)
    return os.getpid()


def test_a_file_that_needs_room_is_read_with_no_other_child_alive_and_interrupts_none():
    with ThreadPoolExecutor(2) as pool:
        warm = list(pool.map(isolated, [busy, busy]))
        other, roomy = pool.submit(isolated, busy), pool.submit(isolated, alive_while_roomy, warm)
    assert roomy.result() == []
    assert other.result()
