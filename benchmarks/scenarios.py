"""Freshly generated cases, from rendered PDFs through the whole pipeline. All of it is synthetic.

python -m benchmarks.scenarios [CASES [SEED]]
"""

import secrets
import sys
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from statistics import mean

from benchmarks.scratch_firm import scratch_business
from invoices import generator
from matching.classifier.cases import Case, made_up_case
from matching.classifier.drafts import BUSINESS, LOCK_DATE
from matching.findings import GRAVEST_FIRST, Code

# So many of each scenario, for the rare ones' sake. The rest come at their usual frequencies.
AT_LEAST = 3
NEVER_AUTO = {Code.DUPLICATE, Code.POSSIBLE_DUPLICATE, Code.OVERBILLING, Code.BANK_DETAILS_CHANGED}


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "none"


def send(case: Case, business, layout: int):
    """Returns the case's bill, once it has been read and decided."""
    from tests.making import a_document

    if case.earlier:
        is_same_file = any(each.same_file for each in case.books.lookalikes)
        earlier = generator.pdf(case.earlier, seed=layout)
        a_document(business, earlier if is_same_file else earlier + b"\n")
    return a_document(business, generator.pdf(case.bill, seed=layout)).bills.first()


def lanes(case: Case, decision) -> tuple[bool, bool]:
    """Whether it goes unseen if its coding is trusted, and if its reading is trusted too."""
    from autopilot.coding.gate import assess
    from autopilot.coding.grounds import Mode
    from autopilot.router import route_assessed

    # As on the day of the bill, since the policy holds old bills back.
    inputs, policy = replace(decision.inputs, today=case.bill.date), decision.policy
    met = replace(assess(inputs.grounds, policy), conditions=(), mode=Mode.ON, spot_check=False)
    both = inputs, replace(inputs, sure=True, gaps=())
    return tuple(route_assessed(each, met, policy).lane == "auto" for each in both)


def tally(case: Case, bill, real: dict[int, tuple[int, int]], counts: Counter) -> None:
    decision = bill.review.decision
    named, codes = decision.inputs.scenario.code, [each.code for each in decision.findings]
    counts.update([("named", named), ("found", codes[0])])
    counts["named rightly", named] += named == case.intent
    counts["found rightly", codes[0]] += codes[0] == case.intent
    counts["partial found"] += case.intent == Code.PARTIAL_SHIPMENT and case.intent in codes
    if named != case.intent:
        print(
            f"{bill}: {case.intent} was named {named}. {decision.findings[0].message}",
            file=sys.stderr,
        )

    meant = [real.get(each) for each in case.meant]
    orders = {each[0] for each in meant if each}
    links = list(bill.order_links.values_list("position", "line__order", "line"))
    linked = {order for _, order, _ in links}
    counts.update(orders=len(orders), linked=len(linked), linked_rightly=len(linked & orders))
    # Positions can be compared only if the bill was read with the lines that it has.
    if bill.lines.filter(is_charge=False).exclude(description="").count() == len(meant):
        counts["paired"] += len(links)
        counts["paired rightly"] += sum(meant[n - 1 : n] == [(x, y)] for n, x, y in links)

    as_read, taken_as_legible = lanes(case, decision)
    group = "clean" if case.intent.is_clean else "grave" if case.intent in NEVER_AUTO else "other"
    counts[group] += 1
    counts[group, "auto"] += taken_as_legible
    counts[group, "auto as read"] += as_read


def report(cases: list[Case], counts: Counter) -> None:
    made, scores = Counter(case.intent for case in cases), []
    print(f"{'':22}{'':6}{'classifier':>20}{'checks':>20}")
    print(
        f"{'scenario':22}{'cases':>6}{'precision':>12}{'recall':>8}{'precision':>12}{'recall':>8}"
    )
    for code in GRAVEST_FIRST:
        row = f"{code:22}{made[code]:6}"
        for way in ("named", "found"):
            right = counts[f"{way} rightly", code]
            row += f"{right / (counts[way, code] or 1):12.3f}{right / made[code]:8.3f}"
        scores.append(2 * counts["named rightly", code] / (counts["named", code] + made[code]))
        print(row)
    right = sum(counts["named rightly", code] for code in Code)
    print(f"Main scenario right: {share(right, len(cases))}, macro-F1 {mean(scores):.3f}")
    print(f"Order links precise: {share(counts['linked_rightly'], counts['linked'])}")
    print(f"Order links recalled: {share(counts['linked_rightly'], counts['orders'])}")
    print(f"Line pairs precise: {share(counts['paired rightly'], counts['paired'])}")
    print(
        f"Partial shipments recalled: {share(counts['partial found'], made[Code.PARTIAL_SHIPMENT])}"
    )
    groups = {
        "clean": "Clean bills",
        "grave": "Duplicates, overbilling and bank changes",
        "other": "Other faults",
    }
    for group, title in groups.items():
        print(
            f"{title} in the auto lane: {share(counts[group, 'auto'], counts[group])}; "
            f"if the reading must also be sure, {counts[group, 'auto as read']:,}"
        )


def main(count: int = 240, seed: int | None = None) -> None:
    seed = secrets.randbelow(10**6) if seed is None else seed
    count = max(count, AT_LEAST * len(Code))
    intents = [*islice(cycle(Code), AT_LEAST * len(Code)), *[None] * count][:count]
    cases = [
        made_up_case(f"benchmark {seed} {n}", intent=x, serial=n) for n, x in enumerate(intents)
    ]
    with scratch_business(BUSINESS) as business:
        from benchmarks.scenario_books import enter
        from invoices.models import LockDate

        LockDate.objects.create(business=business, date=LOCK_DATE)
        real, counts = [enter(case, business) for case in cases], Counter()
        for number, case in enumerate(cases):
            if bill := send(case, business, layout=seed * 10_000 + number):
                tally(case, bill, real[number], counts)
    print(f"Synthetic: {count:,} cases, seed {seed}")
    report(cases, counts)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
