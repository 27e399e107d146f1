"""The coding stage of a live bill."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
from django.db.models import Q

from autopilot.coding import standing
from autopilot.coding.books import coding_of, entry_line, entry_of, family_of
from autopilot.coding.candidates import COLUMN
from autopilot.coding.entries import Coding, Entry, EntryLine, words
from autopilot.coding.gate import passes_untightened
from autopilot.coding.grounds import Alternative, Citation, Grounds, LineGrounds, Origin
from autopilot.coding.offers import fallback_tax_code, ruled, tax_codes_on_offer
from autopilot.coding.proposals import LineProposal, Proposal, precedents_for, propose
from autopilot.coding.ranker import Ranker
from autopilot.coding.settings import AutopilotSettings
from autopilot.coding.stored import StoredHistory, calibration_of, ranker_of
from autopilot.coding.weighing import Standing, weigh
from autopilot.models import CodingRule, Trial
from invoices.chart import Chart
from invoices.content import BillContent, CodedBy, LineContent
from invoices.embeddings import LENGTH, NoEmbeddings, embed
from invoices.models import Account, Bill, Supplier, TaxCode
from invoices.names import tax_key
from matching.findings import OrderCoding
from tenants.models import Business

# Alternatives and precedents that are kept for each line.
SHOWN = 3


def code(
    bill: Bill,
    content: BillContent,
    *,
    order_coding: Mapping[int, OrderCoding],
    settings: AutopilotSettings,
    today: dt.date,
) -> tuple[BillContent, Grounds]:
    """The caller holds the bill's lock, and the business's turn."""
    business, family = bill.business, family_of(content.supplier_id)
    chart = Chart.of(business)
    codes = [each for each in chart.tax_codes.values() if not each.archived]
    offers = tax_codes_on_offer(content, codes) if business.reclaims_tax else None
    given = list(_given(business, family, content, order_coding))
    entry = entry_of(bill.pk, content, tuple(_entry_lines(content, given, offers)), today)

    ranker, version = ranker_of(business)
    doubts = []
    try:
        proposal = _propose(entry, business, family, chart, ranker)
    except NoEmbeddings as error:
        doubts.append(f"The lines were not compared with past bills: {error}")
        proposal = Proposal(entry, [LineProposal(each.given, 0.0) for each in entry.lines])
    if offers:
        proposal, unclear = _with_tax_codes(proposal, offers, chart)
        doubts += [f"No past bill settles the tax code of line {unclear[0]}."] if unclear else []

    lines = zip(content.lines, proposal.codings, given, strict=True)
    coded = replace(
        content, lines=tuple(_coded(line, coding, by) for line, coding, (_, by) in lines)
    )
    if _reclaims_without_number(business, coded, chart):
        doubts.append("Tax would be reclaimed, and the supplier's tax number is not known.")
    grounds = weigh(
        proposal,
        calibration=calibration_of(business),
        standing=Standing(standing.is_paused(family), standing.unseen_bills(family, today)),
        spot_checks=Trial.objects.filter(business=business, spot_check=True).count(),
        today=today,
    )
    is_spot_check = bill.decisions.filter(spot_check=True).exists()
    grounds = replace(
        grounds,
        model_version=version,
        mode=standing.mode_for(business, family),
        # Once a spot check, always one, though the share falls while it waits.
        draw=0.0 if is_spot_check else grounds.draw,
        lines=tuple(_traced(coded, proposal)),
        doubts=tuple(doubts),
    )
    # A spot check is judged on what would have been published, whatever is proposed later.
    if coded.lines and not is_spot_check and all(by != CodedBy.PERSON for _, by in given):
        _open_trial(bill, proposal, passed=passes_untightened(grounds, settings))
    return coded, grounds


def _given(
    business: Business,
    family: list[int],
    content: BillContent,
    order_coding: Mapping[int, OrderCoding],
) -> Iterator[tuple[Coding | None, CodedBy]]:
    """A person's word comes first, then the owner's rule, then the order."""
    applying = Q(supplier=None) | Q(supplier__in=family)
    rules = CodingRule.objects.filter(applying, business=business, account__archived=False)
    rules = rules.prefetch_related("tracking")
    for position, line in enumerate(content.lines, 1):
        if line.coded_by == CodedBy.PERSON and line.account_id:
            yield coding_of(line), CodedBy.PERSON
        elif coding := ruled(line, rules):
            yield coding, CodedBy.RULE
        elif order := order_coding.get(position):
            tracking = tuple(sorted(order.tracking_ids))
            yield Coding(order.account_id, order.tax_code_id, tracking), CodedBy.ORDER
        else:
            yield None, CodedBy.AUTOPILOT


def _entry_lines(
    content: BillContent,
    given: list[tuple[Coding | None, CodedBy]],
    offers: list[list[TaxCode]] | None,
) -> Iterator[EntryLine]:
    for index, (line, (coding, by)) in enumerate(zip(content.lines, given, strict=True)):
        offer = tuple(each.pk for each in offers[index]) if offers else None
        if (
            coding
            and offer is not None
            and by != CodedBy.PERSON
            and coding.tax_code_id not in offer
        ):
            coding = coding._replace(tax_code_id=None)
        plain = entry_line(content.kind, line.description, line.net, line.quantity)
        yield plain._replace(tax_codes=offer, given=coding)


def _propose(
    entry: Entry, business: Business, family: list[int], chart: Chart, ranker: Ranker
) -> Proposal:
    accounts = list(chart.accounts.values())
    (proposal,) = propose(
        [entry],
        history=StoredHistory(business, family, {each.pk: each.name for each in accounts}),
        ranker=ranker,
        archived={each.pk for each in accounts if each.archived},
    )
    expenses = [
        each for each in accounts if each.kind == Account.Kind.EXPENSE and not each.archived
    ]
    lines = [
        line if given.given else _or_by_name(line, phrase, expenses)
        for line, given, phrase in zip(proposal.lines, entry.lines, entry.phrases, strict=True)
    ]
    return Proposal(entry, lines)


def _or_by_name(line: LineProposal, phrase: str, accounts: list[Account]) -> LineProposal:
    """For a new supplier, an account's name is the better guide if no past line reads as alike."""
    features = line.candidates.features
    is_known = len(features) and features[0, COLUMN["bills"]] > 0
    if (line.coding and is_known) or not accounts or not phrase:
        return line
    likeness = np.array([embed(words(each.name)) for each in accounts]) @ embed(phrase) / LENGTH**2
    best = accounts[likeness.argmax()].pk
    if line.coding and (
        line.coding.account_id == best or features[0, COLUMN["best_likeness"]] >= likeness.max()
    ):
        return line
    others = [Alternative(accounts[at].pk, 0.0) for at in (-likeness).argsort()[:SHOWN]]
    return replace(line, coding=Coding(best), score=0.0, alternatives=line.alternatives or others)


def _with_tax_codes(
    proposal: Proposal, offers: list[list[TaxCode]], chart: Chart
) -> tuple[Proposal, list[int]]:
    """Fills those that no precedent gave, and lists the lines where that was a guess."""
    lines, unclear = [], []
    for position, (line, offer) in enumerate(zip(proposal.lines, offers, strict=True), 1):
        if line.coding and not line.coding.tax_code_id:
            chosen, is_clear = fallback_tax_code(chart.accounts[line.coding.account_id], offer)
            line = replace(line, coding=line.coding._replace(tax_code_id=chosen))
            unclear += [] if is_clear else [position]
        lines.append(line)
    return Proposal(proposal.entry, lines), unclear


def _coded(line: LineContent, coding: Coding | None, by: CodedBy) -> LineContent:
    if line.coded_by == CodedBy.PERSON and (
        by == CodedBy.PERSON or line.tax_code_id or line.tracking_ids
    ):
        return replace(
            line,
            account_id=line.account_id or (coding.account_id if coding else None),
            tax_code_id=line.tax_code_id or (coding.tax_code_id if coding else None),
        )
    if coding is None:
        return replace(line, account_id=None, tax_code_id=None, tracking_ids=(), coded_by=None)
    return replace(line, **coding._asdict(), coded_by=by)


def _reclaims_without_number(business: Business, bill: BillContent, chart: Chart) -> bool:
    codes = (chart.tax_codes.get(line.tax_code_id) for line in bill.lines)
    reclaims = business.reclaims_tax and any(c and c.rate and not c.reverse_charge for c in codes)
    on_file = Supplier.objects.filter(pk=bill.supplier_id or 0).values_list("tax_number", flat=True)
    numbers = (tax_key(each) or each for each in chain([bill.supplier_tax_number], on_file))
    # Many invoices print the business's own number too.
    return reclaims and all(each in ("", tax_key(business.tax_number)) for each in numbers)


def _traced(content: BillContent, proposal: Proposal) -> Iterator[LineGrounds]:
    for position, (line, proposed) in enumerate(zip(content.lines, proposal.lines, strict=True), 1):
        precedents = precedents_for(line.account_id or 0, proposed.candidates)
        precedents.sort(key=lambda pair: -pair[1])
        yield LineGrounds(
            position,
            line.coded_by,
            line.account_id,
            tuple(
                Alternative(id_, round(chance, 4)) for id_, chance in proposed.alternatives[:SHOWN]
            ),
            tuple(
                Citation(past.bill_id, past.position, past.account_id, Origin(past.origin))
                for past, _ in precedents[:SHOWN]
            ),
        )


def _open_trial(bill: Bill, proposal: Proposal, *, passed: bool) -> None:
    Trial.objects.update_or_create(
        business=bill.business,
        bill=bill,
        defaults={
            "date": proposal.entry.date,
            "supplier_id": proposal.entry.supplier_id,
            "stored_codings": proposal.codings,
            "score": None if proposal.is_all_given else proposal.score,
            "passed": passed,
            "wrong": None,
            "judged_at": None,
        },
    )
