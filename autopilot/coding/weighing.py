"""Sets a proposal beside the business's record, to give the grounds that the gate goes by."""

import datetime as dt
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz.fuzz import token_set_ratio

from autopilot.coding.calibration import Calibration
from autopilot.coding.entries import words
from autopilot.coding.grounds import Grounds, SimilarBill, Unseen
from autopilot.coding.history import PastLine
from autopilot.coding.proposals import Proposal

SIMILAR_BILLS = 5


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a supplier stands with the autopilot."""

    paused: bool = False
    unseen: tuple[Unseen, ...] = ()


def chance_wrong(proposal: Proposal, calibration: Calibration) -> float:
    """What rules and orders settle is the owner's word, and no prediction to calibrate."""
    if proposal.is_all_given:
        return round(1 - proposal.score, 5)
    return calibration.chance_wrong(proposal.score)


def weigh(
    proposal: Proposal,
    *,
    calibration: Calibration,
    standing: Standing,
    spot_checks: int,
    today: dt.date,
) -> Grounds:
    digest = hashlib.blake2b(str(proposal.entry.id).encode(), digest_size=4).digest()
    return Grounds(
        today=today,
        paused=standing.paused,
        draw=int.from_bytes(digest) / 2**32,
        spot_checks=spot_checks,
        similar=tuple(_compared(proposal, lines, today) for lines in _similar_bills(proposal)),
        unseen=standing.unseen,
        chance=chance_wrong(proposal, calibration),
        bands=calibration.bands,
        trials=calibration.trials,
        passed_and_seen=calibration.passed_and_seen,
        passed_and_wrong=calibration.passed_and_wrong,
    )


def _similar_bills(proposal: Proposal) -> list[list[PastLine]]:
    """Those whose lines weigh most for this bill's largest, whatever their accounts."""
    pairs = zip(proposal.entry.lines, proposal.lines, strict=True)
    for _, line in sorted(pairs, key=lambda pair: -abs(pair[0].net)):
        for witness, weights in line.candidates.precedents:
            chosen: dict[int, list[PastLine]] = {}
            for index in (-weights).argsort(kind="stable"):
                bill_id = witness.lines[index].bill_id
                chosen[bill_id] = witness.bills[bill_id]
                if len(chosen) == SIMILAR_BILLS:
                    break
            return list(chosen.values())
    return []


def _compared(proposal: Proposal, past: list[PastLine], today: dt.date) -> SimilarBill:
    entry, first = proposal.entry, past[0]
    codings = [each for each in proposal.codings if each]
    our_tax = {each.tax_code_id for each in codings} - {None}
    their_tax = {each.tax_code_id for each in past} - {None}
    our_quantity = sum(line.quantity or 0 for line in entry.lines)
    their_quantity = sum(line.quantity or 0 for line in past)
    ours = _wording(line.description for line in entry.lines)
    theirs = ours and _wording(line.wording for line in past)
    return SimilarBill(
        bill_id=first.bill_id,
        age_days=max(0, today.toordinal() - first.day),
        same_supplier=bool(entry.supplier_id) and first.supplier_id == entry.supplier_id,
        same_accounts={each.account_id for each in codings} == {each.account_id for each in past},
        same_tax=our_tax == their_tax if our_tax and their_tax else None,
        same_line_count=first.line_count == len(entry.lines),
        amount_ratio=_ratio(entry.net, first.bill_net),
        quantity_ratio=_ratio(our_quantity, their_quantity)
        if our_quantity and their_quantity
        else None,
        description_likeness=round(token_set_ratio(ours, theirs) / 100, 3) if theirs else None,
    )


def _wording(descriptions: Iterable[str]) -> str:
    return " ".join(words(each) for each in descriptions if each)


def _ratio(one: float, other: float) -> float:
    small, large = sorted((abs(one), abs(other)))
    return round(small / large, 3) if large else 1.0
