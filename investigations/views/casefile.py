"""What the page of one bank line shows."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from investigations import evidence
from investigations.books import Parties, items
from investigations.investigating.pack import AFTER, BEFORE
from investigations.models import BankLine, Hypothesis, PaymentException
from investigations.reconciling.directory import Directory
from investigations.reconciling.values import Cause, Item, Settlement
from invoices.models import Bill, Payment
from invoices.templatetags.amounts import money

_OFFERED = 12


@dataclass(frozen=True)
class Card:
    hypothesis: Hypothesis
    records: list[tuple[str, Any]]  # Each with its kind.
    effects: list[str]


def cards(exception: PaymentException) -> list[Card]:
    hypotheses = list(exception.hypotheses.all())
    found = evidence.records(exception.business, (e for h in hypotheses for e in h.evidence))
    return [
        Card(
            each,
            [(key.partition(":")[0], found[key]) for key in each.evidence if key in found],
            _effects(Cause(each.cause), each.settlement, exception.line, found),
        )
        for each in hypotheses
    ]


def _effects(
    cause: Cause, settlement: Settlement, line: BankLine, found: dict[str, Any]
) -> list[str]:
    if cause is Cause.MISSING_BILL:
        return ["asks the client for the bill", "closes when it arrives"]
    if settlement.payment_id:
        return ["counts this line and that payment as one"]
    effects = []
    for share in settlement.shares:
        bill = found[f"bill:{share.bill_id}"]
        verb = "uses {} of" if bill.kind == "credit_note" else "allocates {} to"
        effects.append(f"{verb.format(money(share.amount, bill.currency))} {bill.number or bill}")
        if share.written_off:
            effects.append(f"writes off {money(share.written_off, bill.currency)}")
    loss_or_gain = "loss" if settlement.exchange_difference > 0 else "gain"
    others = {
        "books a bank fee of {}": settlement.fee,
        f"books an exchange {loss_or_gain} of {{}}": settlement.exchange_difference,
        "leaves {} to be recovered from the supplier": settlement.on_account,
    }
    return effects + [
        text.format(money(abs(amount), line.currency)) for text, amount in others.items() if amount
    ]


def bills_to_offer(line: BankLine, shown: list[Card]) -> list[tuple[Item, str]]:
    """For a correction: the open bills of the suppliers in question, and of this very amount."""
    parties = Parties(line.business)
    named = set(Directory(parties.by_key.values()).named_in(line.text))
    cited = [record for card in shown for kind, record in card.records if kind == "bill"]
    named |= {parties.key(each.supplier_id) for each in cited if each.supplier_id}
    maybe_it = Payment.objects.filter(Q(bank_line=line) | Q(bank_line=None, amount=line.paid))
    paid_by_it = Bill.objects.filter(allocations__payment__in=maybe_it).values("pk")
    near = Bill.objects.filter(
        Q(supplier__in=parties.suppliers_of(named))
        | Q(pk__in=[each.pk for each in cited])
        | Q(total=-line.amount)
        | Q(pk__in=paid_by_it),
        date__range=(line.date - BEFORE, line.date + AFTER),
    )
    own = set(paid_by_it.values_list("pk", flat=True))
    found = [e for e in items(line.business, parties, near) if e.is_open or e.id in own]
    found.sort(key=lambda each: abs(each.date - line.date))
    return [(each, parties.by_key[each.party].name) for each in found[:_OFFERED]]
