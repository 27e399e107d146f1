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


def documents(api: httpx.Client) -> list[dict[str, object]]:
    """The archives, and then the first of their files."""
    return api.get("businesses/bulk/documents/?limit=1000").json()["results"]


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
        for _ in range(ARCHIVES):
            upload(large, "bulk", archive, "invoices.zip")
        times = [one_bill()]
        while len(documents(large)) == ARCHIVES:
            times.append(one_bill())
        show(f"while the first of {ARCHIVES} archives of {FILES_EACH:,} is unpacked", times)
        show("while its files are read and decided", [one_bill() for _ in range(7)])
        done = sum(each["state"] == "read" for each in documents(large) if each["parent"])
        print(f"by then {done} of the other firm's {ARCHIVES * FILES_EACH:,} files had been read")


if __name__ == "__main__":
    main()
