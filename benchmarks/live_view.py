"""Counts the frames that a viewer draws while a run's page scrolls, and weighs the run.

python -m benchmarks.live_view

The run, the web server and the viewer's Chromium are separate processes on this machine.
"""

import os
import time
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
import psutil

from tests.installation import Installation

SECONDS = 10
TIME_THE_DRAWING = """
globalThis.drawn = [];
const { drawImage } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
    drawn.push(performance.now());
    drawImage.apply(this, given);
};"""


def family(pid: int) -> list[psutil.Process]:
    return [parent := psutil.Process(pid), *parent.children(recursive=True)]


def share_of_a_core(processes: list[psutil.Process]) -> float:
    def used() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in processes if each.is_running())

    before = used()
    time.sleep(SECONDS)
    return (used() - before) / SECONDS


def megabytes(processes: list[psutil.Process]) -> float:
    return sum(each.memory_full_info().pss for each in processes if each.is_running()) / 1e6


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.automation.browser import elsewhere
    from tests.automation.browser.sites import MOVING, a_site
    from tests.browsing import Client, launched

    with TemporaryDirectory() as folder, Installation(Path(folder)) as live:
        live.start()
        Client(live, "bench")
        with (
            a_site(orders=MOVING) as site,
            elsewhere.running(
                live, elsewhere.show_a_moving_page, "bench", f"{site.url}/orders"
            ) as run,
            launched() as browser,
        ):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.add_init_script(TIME_THE_DRAWING)
            page.goto(live.sign_in_link())
            path = run.stdout.readline().strip()
            worker = [psutil.Process(run.pid)]
            print(f"the worker, with no viewer: {share_of_a_core(worker):.1%} of a core")

            page.goto(live.url + path)
            while page.evaluate("drawn.length") < 10:
                time.sleep(0.2)
            page.evaluate("drawn.length = 0")
            print(f"the worker, with one: {share_of_a_core(worker):.1%} of a core")
            times = page.evaluate("drawn")
            gaps = [later - earlier for earlier, later in pairwise(times)]
            print(f"frames drawn by the viewer: {1000 * len(gaps) / sum(gaps):.1f} a second")
            print(f"between frames: median {median(gaps):.0f} ms, most {max(gaps):.0f} ms")
            print(f"the worker with its Chromium: {megabytes(family(run.pid)):.0f} MB")
            print(f"the rest of Ledgerlane: {megabytes(family(live.process.pid)):.0f} MB")


if __name__ == "__main__":
    main()
