"""Times the reviewer's pages on a real `ledgerlane up` with many synthetic bills.

python -m benchmarks.workbench [BUSINESSES BILLS]
"""

import random
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.large_firm import WORDS
from invoices.generator.bills import made_up_bill
from invoices.reading.values import Kind
from tests.browsing import Client, launched
from tests.installation import Installation

REQUESTS = 40
# From the key going down until the frame after the next bill is in the page.
TIME_A_KEY = """() => {
  const next = (name) => new Promise((done) => addEventListener(name, done, { capture: true }));
  window.took = Promise.all([next("keydown"), next("bill:shown")]).then(async ([key]) => {
    await new Promise(requestAnimationFrame);
    await new Promise(setTimeout);
    return performance.now() - key.timeStamp;
  });
}"""


def report(name: str, times: list[float]) -> None:
    slow = quantiles(times, n=20)[-1]
    print(f"{name}: median {median(times):.0f} ms, 95th percentile {slow:.0f} ms")


def time_pages(live: Installation, businesses: int, bills: int) -> None:
    chance, words = random.Random(0), WORDS.split()
    with live.client() as web:
        web.get(re.search("/enter/.*", live.sign_in_link())[0])
        links = [
            x
            for n in (1, 9, 30)
            for x in re.findall(r'"(/b/[^"]+/bills/\d+/)', web.get(f"/?page={n}").text)
        ]
        pages = {
            "queue": lambda: f"/?page={chance.randint(1, 20)}",
            "search of the queue": lambda: f"/?q={chance.choice(words)[:4]}",
            "search of every bill, by word": lambda: f"/?state=all&q={chance.choice(words)}",
            "search of every bill, by number": lambda: (
                f"/?state=all&q=N-{1000 + chance.randint(1, bills)}"
            ),
            "bill": lambda: chance.choice(links),
            "firm's dashboard": lambda: "/dashboard/",
            "client's dashboard": lambda: f"/b/client-{chance.randrange(businesses)}/dashboard/",
        }
        for name, address in pages.items():
            times = []
            for _ in range(REQUESTS + 2):
                started = time.perf_counter()
                web.get(address()).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
            report(name, times[2:])


def time_keys(live: Installation) -> None:
    with launched() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(live.sign_in_link())
        page.keyboard.press("Enter")
        page.wait_for_selector("#bill")
        for name, key in (("J", "j"), ("a verdict", "r")):
            times = []
            for _ in range(20):
                # A reviewer looks at a bill for at least this long.
                page.wait_for_timeout(700)
                page.evaluate(TIME_A_KEY)
                page.keyboard.press(key)
                times.append(page.evaluate("window.took"))
            report(f"from {name} to the next bill", times)


def main(businesses: int = 100, bills: int = 100_000) -> None:
    with TemporaryDirectory() as folder, Installation(Path(folder)) as live:
        live.start()
        templates = Client(live, "templates")
        for seed in range(12):
            templates.send(made_up_bill(seed, Kind.INVOICE))
        filling = [sys.executable, "-m", "benchmarks.large_firm", str(businesses), str(bills)]
        subprocess.run(filling, env=live.environment, check=True)
        print(f"{businesses} businesses and {bills:,} synthetic bills, 2% of them waiting")
        time_pages(live, businesses, bills)
        time_keys(live)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
