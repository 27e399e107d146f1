"""A plan in words: a title for each step in the live view, and sentences for the action preview."""

import datetime as dt
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from automation import wording
from automation.browser.plans.facts import Choice, Facts, bill_facts, holds
from automation.browser.plans.language import (
    Check,
    Choose,
    Commit,
    Each,
    Fill,
    MakeUp,
    Open,
    Plan,
    Press,
    Step,
    Steps,
    Upload,
)
from automation.ledgers.values import LedgerBill, LedgerLine
from automation.postings import Posting
from invoices.reading.values import Kind

LONGEST_VALUE = 60


def title(step: Step, facts: Facts) -> str:
    """With no facts, it names no value."""
    match step:
        case Open():
            return f"Open {step.what}"
        case Fill(fact="nothing"):
            return f"Clear {step.target.labels[0]}"
        case Choose():
            return f"Choose {_field(step, facts)}"
        case Fill():
            return f"Fill in {_field(step, facts)}"
        case Press():
            return f"Press {step.target.labels[0]}"
        case Upload():
            return f"Attach {facts[step.fact].name if step.fact in facts else 'the original'}"
        case MakeUp():
            return f"Add a rounding line if {step.target.labels[0]} is odd pennies out"
        case Check():
            return "Check the values in the page and in its screenshot"
    raise TypeError(step)


def reason(step: Step) -> str:
    match step:
        case Commit():
            return "Every value has been checked, so it can be written to the ledger."
        case Fill(fact="nothing"):
            return "What the ledger put there would override what was approved."
        case Fill():
            return "The page does not hold this value yet."
        case Check():
            return "Nothing is saved unless both agree with what was approved."
    return "The plan's next steps need it."


def sentences(steps: Steps, facts: Facts) -> Iterator[str]:
    """A sentence for each loop and each check, and one for the steps between them."""
    taken = (step for step in steps if _is_taken(step, facts))
    for is_alone, run in groupby(taken, lambda step: isinstance(step, Each | MakeUp | Check)):
        for group in [[each] for each in run] if is_alone else [list(run)]:
            text = _listed(list(_clauses(group, facts)), ", then ")
            yield f"{text[0].upper()}{text[1:]}."


def previewed(plan: Plan, posting: Posting, *, as_draft: bool, paid_from: str) -> list[str]:
    """The steps that will enter this posting, known without asking the ledger."""
    facts = bill_facts(_in_names(posting), lambda kind, name: Choice(name))
    facts |= {"note": "our marker", "paid_on": posting.posting_date, "amount": posting.total}
    facts |= {"bank": paid_from or "still to be chosen", "memo": "our marker"}
    if not facts["orders"]:
        facts["spare_rows"] = []
    posts = plan.post if posting.paid_with or not as_draft else ()
    pays = plan.pay if posting.paid_with else ()
    return [each for steps in (plan.enter, posts, pays) for each in sentences(steps, facts)]


def _in_names(posting: Posting) -> LedgerBill:
    return LedgerBill(
        is_credit=posting.kind == Kind.CREDIT_NOTE,
        supplier=posting.supplier,
        number=posting.number,
        date=posting.date,
        posting_date=posting.posting_date,
        due_date=posting.due_date,
        currency=posting.currency,
        exchange_rate=posting.exchange_rate,
        lines=tuple(
            LedgerLine(
                description=line.description,
                quantity=line.quantity,
                unit_price=line.unit_price,
                net=line.net,
                account=str(line.account),
                tax_code=line.tax_code.name if line.tax_code else "",
                tracking=tuple(each.name for each in line.tracking),
                order_line=order,
            )
            for line in posting.lines
            for order in [each.order for each in line.order_lines] or [""]
        ),
        tax=posting.tax,
        total=posting.total,
    )


def _is_taken(step: Step, facts: Facts) -> bool:
    """A fact that only the ledger can supply is missing, and its step may be taken."""
    if isinstance(step, Each):
        return holds(step.when, facts) and facts.get(step.fact) != []
    is_blank = isinstance(step, Fill) and facts.get(step.fact, "") is None
    return holds(step.when, facts) and not is_blank


def _clauses(steps: Steps, facts: Facts) -> Iterator[str]:
    for are_fields, run in groupby(steps, lambda x: isinstance(x, Fill) and x.fact != "nothing"):
        if are_fields:
            fields = [_field(each, facts) for each in run if isinstance(each, Fill)]
            yield f"fill in {_listed(fields, ' and ')}"
        else:
            for step in run:
                text = _loop(step, facts) if isinstance(step, Each) else title(step, facts)
                yield text[0].lower() + text[1:]


def _loop(step: Each, facts: Facts) -> str:
    """Values are given for one item. The bill's own table shows those of many."""
    items = facts.get(step.fact, [])
    taken = [x for x in step.steps if any(_is_taken(x, each) for each in items or [{}])]
    clauses = _listed(list(_clauses(taken, items[0] if len(items) == 1 else {})), ", then ")
    count = {0: "each", 1: "the"}.get(len(items), f"each of the {len(items):,}")
    return f"For {count} {step.what}{'s' * (len(items) > 1)}, {clauses}"


def _field(step: Fill, facts: Facts) -> str:
    label, value = step.target.labels[0], facts.get(step.fact)
    if step.fact == "password" or value is None:
        return label
    text = f"{value:,f}" if isinstance(value, Decimal) else str(value) or "none"
    if isinstance(value, dt.date):
        text = wording.day(value)
    return f"{label} ({text[:LONGEST_VALUE]}{'…' * (len(text) > LONGEST_VALUE)})"


def _listed(parts: Sequence[str], last: str) -> str:
    return last.join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
