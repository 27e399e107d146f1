"""Scores matching and the built-in investigator on synthetic books.

python -m benchmarks.investigations [SEED...]
"""

import sys
import time
from collections import Counter
from statistics import median

from benchmarks.payment_cases import CAUSES, World, a_world
from investigations.investigating.drafting import draft
from investigations.investigating.graph import Desk, Drafter, State, investigate
from investigations.investigating.pack import citation
from investigations.reconciling.books import Books
from investigations.reconciling.matcher import reconcile
from investigations.reconciling.values import Cause, Link, Paid


def reconciled(world: World) -> tuple[list[Link], Books]:
    """The books afterwards hold a payment for each link, as the database would."""
    books = world.books()
    links = reconcile(world.lines, books)
    for link in links:
        line, party = link.line, link.settlement.party
        bills = tuple(each.bill_id for each in link.settlement.shares)
        books.add_payment(Paid(line.id, party, line.date, line.amount, "GBP", bills))
    return links, books


def a_desk(world: World, books: Books, drafter: Drafter = draft) -> Desk:
    lines = {each.id: each for each in world.lines}
    payments = [each for own in books.payments.values() for each in own]
    held = {citation(e) for e in (*world.parties, *world.items, *world.remarks, *payments)}
    held |= {citation(each) for each in world.lines}
    return Desk(lines.__getitem__, books, drafter, held.intersection)


def top_cause(final: State) -> Cause:
    return final["hypotheses"][0].cause if final["hypotheses"] else Cause.UNKNOWN


def score(world: World) -> tuple[Counter, Counter, list[float]]:
    links, books = reconciled(world)
    count, confusions, seconds = Counter(), Counter(), []
    for link in links:
        answer = world.key[link.line.id]
        count["links"] += 1
        right = {each.bill_id for each in link.settlement.shares} == answer.bills
        count["right links"] += right
        count["closed"] += right and answer.kind not in CAUSES
        confusions[answer.kind, "wrongly linked"] += not right
    count["matchable"] = sum(each.kind not in CAUSES for each in world.key.values())
    linked, desk = {link.line.id for link in links}, a_desk(world, books)
    for line in world.lines:
        truth = world.key[line.id].kind
        if line.id in linked or truth not in CAUSES:
            confusions[truth, "left open"] += line.id not in linked
            continue
        started = time.process_time()
        final = investigate(line.id, desk)
        seconds.append(time.process_time() - started)
        cause, answerable = top_cause(final), truth != Cause.UNKNOWN
        count["exceptions"] += 1
        count["right causes"] += cause == truth
        count["answerable" if answerable else "unanswerable"] += 1
        count["needless" if answerable else "proper"] += cause == Cause.UNKNOWN
        count["deleted"] += len(final["deleted"])
        confusions[str(truth), str(cause)] += cause != truth
    return count, +confusions, seconds


def main() -> None:
    count, confusions, seconds = Counter(), Counter(), []
    for seed in [int(each) for each in sys.argv[1:]] or range(100, 105):
        figures = score(a_world(seed, exceptions=330, matchable=1500))
        count, confusions = count + figures[0], confusions + figures[1]
        seconds += figures[2]

    def share(label: str, part: str, whole: str) -> None:
        print(f"{label}: {count[part] / count[whole]:.2%} ({count[part]:,} of {count[whole]:,})")

    print("All synthetic.")
    share("Automatic links that are right", "right links", "links")
    share("Matchable lines closed", "closed", "matchable")
    share("Top cause right", "right causes", "exceptions")
    share("Unknown when unanswerable", "proper", "unanswerable")
    share("Needless abstention", "needless", "answerable")
    print(f"Drafts deleted: {count['deleted']}. Model cost: none.")
    slow = sorted(seconds)[len(seconds) * 99 // 100]
    print(f"Processor time each: median {median(seconds) * 1e3:.1f} ms, 99% {slow * 1e3:.1f} ms")
    for (truth, given), times in confusions.most_common(12):
        print(f"  {times} × {truth}: {given}")


if __name__ == "__main__":
    main()
