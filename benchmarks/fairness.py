"""Times one firm's single bill, before and while another firm's 5,000 files are worked through.

python -m benchmarks.fairness
"""

import io
import time
import zipfile
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from benchmarks.synthetic import an_invoice
from tests.installation import Installation, add_business, api_at, decided, upload, wait_until

ARCHIVES, FILES_EACH = 5, 1000


def an_archive(pdfs: list[bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for number in range(FILES_EACH):
            archive.writestr(f"{number}.pdf", pdfs[number % len(pdfs)])
    return file.getvalue()


def states(api: httpx.Client) -> list[str]:
    page, found = {"next": "businesses/bulk/documents/?limit=1000"}, []
    while page["next"]:
        query = httpx.URL(page["next"]).params
        page = api.get("businesses/bulk/documents/", params=query).json()
        found += [each["state"] for each in page["results"] if each["parent"]]
    return found


def main() -> None:
    with TemporaryDirectory() as folder, Installation(Path(folder)) as live:
        live.start()
        live.run("firm", "add", "small", "--name=Small", "--owner=ann@small.example")
        large, small = live.api, api_at(live, "small", live.token("--firm=small"))
        add_business(large, "bulk")
        add_business(small, "single")
        serial = count(1)

        def one_bill() -> float:
            pdf, started = an_invoice(sent := next(serial)), time.perf_counter()
            upload(small, "single", pdf)
            wait_until(lambda: len(decided(small, "single")) == sent, seconds=3600)
            return time.perf_counter() - started

        def show(when: str, times: list[float]) -> None:
            print(f"{when}: median {median(times):.1f} s, most {max(times):.1f} s of {len(times)}")

        one_bill()  # The workers load their models.
        show("alone", [one_bill() for _ in range(7)])
        archive = an_archive([an_invoice(number) for number in range(100, 200)])
        last = [upload(large, "bulk", archive, "invoices.zip") for _ in range(ARCHIVES)][-1]
        times = [one_bill()]
        while large.get(f"businesses/bulk/documents/{last}/").json()["state"] == "received":
            times.append(one_bill())
        show(f"while {ARCHIVES} archives of {FILES_EACH:,} files are unpacked", times)
        show("while their files are read and decided", [one_bill() for _ in range(7)])
        found = states(large)
        print(f"of the other firm's {len(found):,} files, {found.count('received'):,} still wait")


if __name__ == "__main__":
    main()
