"""What the owner's rules, the printed tax and the chart say about a line, before any history."""

import re
from collections.abc import Iterable
from decimal import Decimal

from autopilot.coding.entries import Coding, plain
from autopilot.models import CodingRule
from invoices.content import BillContent, LineContent
from invoices.models import Account, TaxCode
from invoices.money import ZERO


def ruled(line: LineContent, rules: Iterable[CodingRule]) -> Coding | None:
    """The narrowest rule wins: words before none, then a supplier's, the longer, the newer."""
    wording = " ".join(line.description.casefold().split())
    fitting = [
        rule
        for rule in rules
        if not rule.phrase or re.search(rf"(?<!\w){re.escape(plain(rule.phrase))}(?!\w)", wording)
    ]
    if not fitting:
        return None
    rule = max(fitting, key=lambda r: (bool(r.phrase), bool(r.supplier_id), len(r.phrase), r.pk))
    tracking = tuple(sorted(each.pk for each in rule.tracking.all()))
    return Coding(rule.account_id, rule.tax_code_id, tracking)


def tax_codes_on_offer(bill: BillContent, codes: list[TaxCode]) -> list[list[TaxCode]]:
    """For each line, those that agree with what the supplier charged."""
    net, tax, leeway = bill.lines_net, bill.tax or ZERO, bill.leeway
    rates = {_charged(code) for code in codes}
    overall = {rate for rate in rates if abs(net * rate / 100 - tax) <= leeway} or rates
    offers = []
    for line in bill.lines:
        # With a reverse charge, a printed rate is the one to account for, and none is charged.
        if bill.reverse_charge and not (tax and line.tax_rate):
            offers.append([code for code in codes if code.reverse_charge])
        else:
            allowed = overall if line.tax_rate is None else {line.tax_rate}
            offers.append([code for code in codes if _charged(code) in allowed])
    return offers


def fallback_tax_code(account: Account, offer: list[TaxCode]) -> tuple[int | None, bool]:
    """For a line with no precedent that is on offer. It also says whether the choice is clear."""
    choices = [code.pk for code in offer if not code.reverse_charge] or [code.pk for code in offer]
    if account.default_tax_code_id in choices:
        return account.default_tax_code_id, True
    return next(iter(choices), None), len(choices) == 1


def _charged(code: TaxCode) -> Decimal:
    return ZERO if code.reverse_charge else code.rate
