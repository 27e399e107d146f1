"""What the whole stack promises on two cores, warm, with one-page documents."""

import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from threading import Event, Thread

import httpx

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.stack import Stack, form_in, timed
from benchmarks.speed.ways import ByApi

REVIEWERS, REVIEWS, CLIENTS = 50, 8, 10


def spread(times: list[float]) -> str:
    slow = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.2f} s, 95th percentile {slow:.2f} s, of {len(times)}"


def measure(stack: Stack, seed: str) -> None:
    starts = []
    for _ in range(3):
        stack.stop()
        with timed() as took:
            stack.start()
        starts.append(took.elapsed)
    print(f"Warm start: {median(starts):.1f} s (target 10)")

    weights, is_over = [], Event()

    def weigh() -> None:
        while not is_over.wait(5):
            weights.append(stack.megabytes())

    Thread(target=weigh, daemon=True).start()
    inputs = Inputs(seed, suppliers=60)
    clients = [ByApi(stack, f"client-{number}") for number in range(CLIENTS)]
    for client in clients:
        client.import_table("history", inputs.history(1000))
    stack.wait_for_jobs()
    latency(stack, clients[0], "a text PDF (target 2)", inputs.pdfs(42))
    latency(stack, clients[0], "a photo (target 6)", inputs.photos(22))
    throughput(stack, clients, inputs.pdfs(1000))
    reviewers(stack)
    history(stack, Inputs(seed, suppliers=2000).history(100_000))
    latency(stack, clients[0], "a text PDF while that history is learned", inputs.pdfs(42))
    is_over.set()
    print(f"The whole stack at its largest: {max(weights):,.0f} MB (target 3,000)")


def latency(stack: Stack, client: ByApi, what: str, files: list[bytes]) -> None:
    times = []
    for data in files:
        started = time.perf_counter()
        client.upload(data)
        stack.wait_for_jobs("%.read_document")
        stack.wait_for_jobs("%.decide_bill")
        times.append(time.perf_counter() - started)
    print(f"Upload to decision, {what}: {spread(times[2:])}")


def throughput(stack: Stack, clients: list[ByApi], files: list[bytes]) -> None:
    count = "SELECT count(DISTINCT document_id) FROM invoices_bill WHERE state <> 'checking'"
    (before,) = stack.database.execute(count).fetchone()
    with timed() as took:
        for at, data in enumerate(files):
            clients[at % len(clients)].upload(data)
        stack.wait_for_jobs()
    (after,) = stack.database.execute(count).fetchone()
    print(
        f"{after - before:,} of {len(files):,} PDFs decided: {took.elapsed:.0f} s (target 300), "
        f"and {took.processor:.0f} s of processor time"
    )


def history(stack: Stack, data: bytes) -> None:
    client = ByApi(stack, "long-history")
    with timed() as took:
        client.import_table("history", data)
        stack.wait_for_jobs("%.run_import")
    (outcome,) = client.listed("imports/history")
    print(f"{outcome['added']:,} rows of history imported: {took.elapsed:.1f} s (target 30)")


def reviewers(stack: Stack) -> None:
    """Each has a session of their own, looks at a bill for 2 to 8 s, and gives a verdict."""
    waiting = """SELECT '/b/' || slug || '/bills/' || bill.id || '/' FROM invoices_bill bill
        JOIN tenants_business business ON business.id = business_id
        WHERE state = 'needs_review' LIMIT %s"""
    bills = [path for (path,) in stack.database.execute(waiting, [REVIEWERS * REVIEWS])]
    assert len(bills) == REVIEWERS * REVIEWS, f"Only {len(bills)} bills are waiting"
    sessions = [invited(stack, number) for number in range(REVIEWERS)]
    times, statuses = [], Counter()

    def ask(web: httpx.Client, method: str, path: str, **options) -> str:
        answer = web.request(method, path, **options)
        times.append(answer.elapsed.total_seconds())
        statuses[answer.json()["detail"] if answer.is_client_error else answer.status_code] += 1
        return answer.text

    def review(number: int) -> None:
        web, chance = sessions[number], random.Random(number)
        time.sleep(chance.uniform(0, 5))
        ask(web, "GET", "/")
        for path in bills[number::REVIEWERS]:
            page = ask(web, "GET", path)
            ask(web, "GET", re.search(r'src="([^"]+/pages/1/[^"]*)', page)[1])
            time.sleep(chance.uniform(2, 8))
            address, fields = form_in(page, "#verdict")
            verdict = "approve" if fields["previewed"] else "reject"
            asked = {
                "data": fields | {"verdict": verdict},
                "headers": {"Accept": "application/json"},
            }
            ask(web, "POST", address, **asked)

    with ThreadPoolExecutor(REVIEWERS) as pool:
        list(pool.map(review, range(REVIEWERS)))
    stack.wait_for_jobs()
    print(f"{REVIEWERS} reviewers at once: {spread(times)} requests; statuses {dict(statuses)}")


def invited(stack: Stack, number: int) -> httpx.Client:
    businesses = [pk for (pk,) in stack.database.execute("SELECT id FROM tenants_business")]
    member = {"email": f"r{number}@example.com", "role": "reviewer", "businesses": businesses}
    stack.web.post("/members/invite/", data=member).raise_for_status()
    return stack.signed_in(member["email"])
