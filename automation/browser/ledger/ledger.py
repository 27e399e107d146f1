"""The `Ledger` whose every write is a plan performed in its pages."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from django.utils.module_loading import import_string

from automation.browser.engine.hands import Refused
from automation.browser.ledger import order_sheet
from automation.browser.ledger.books import Books
from automation.browser.ledger.listings import ListedBooks
from automation.browser.ledger.visit import Visit
from automation.browser.plans.facts import Facts
from automation.browser.plans.language import Steps
from automation.ledgers.interface import Declined, Fault, LedgerError, Page, SignedOut, Survey
from automation.ledgers.values import (
    LedgerBill,
    LedgerChart,
    LedgerPayment,
    LedgerSupplier,
    Original,
    Ref,
    Status,
)
from automation.models import Connection, OutboxEntry
from automation.publishing.checks import differences

# A draft that differs in one of these is not the bill. The read-back reports anything else.
ESSENTIAL = {"supplier", "kind", "number", "date", "posting date", "due date", "tax", "total"}


@contextmanager
def opened(connection: Connection) -> Iterator["BrowserLedger"]:
    ledger = BrowserLedger(connection)
    try:
        yield ledger
    finally:
        ledger.visit.leave()


def companies(connection: Connection) -> dict[str, str]:
    with opened(connection) as ledger, ledger.visit.about(f"Sign in to {connection}", None):
        return ledger.books.companies()


class BrowserLedger:
    def __init__(self, connection: Connection) -> None:
        if connection.ledger.plan is None:
            raise TypeError(f"{connection} has no plan.")
        self.connection, self.plan = connection, connection.ledger.plan
        self.visit = Visit(connection, self.plan)
        source = self.plan.books
        self.books: Books = (
            import_string(source)(self.visit)
            if isinstance(source, str)
            else ListedBooks(self.visit, source)
        )
        self._entry: OutboxEntry | None = None
        # How `enter` ended, for each bill that it saved: well, or by an error after the saving.
        self._entered: dict[Ref, LedgerError | None] = {}

    @contextmanager
    def sending(self, entry: OutboxEntry) -> Iterator[None]:
        verb = {entry.Kind.AMENDMENT: "Amend"}.get(entry.Kind(entry.kind), "Enter")
        self._entry, self._entered = entry, {}
        with self.visit.about(f"{verb} {entry}".strip(), entry.bill):
            yield

    @property
    def feeds(self) -> Sequence[str]:
        return self.books.feeds

    def chart(self) -> LedgerChart:
        return self.books.chart()

    def changes(self, feed: str, since: dt.datetime | None, start: str) -> Page:
        return self.books.changes(feed, since, start)

    def vanished(self, refs: Collection[Ref]) -> Collection[Ref]:
        return self.books.vanished(refs)

    def survey(self, bill: LedgerBill) -> Survey:
        return self.books.survey(bill)

    def read(self, ref: Ref) -> LedgerBill:
        return self.books.read(ref)

    def find_payment(self, payment: LedgerPayment) -> Ref:
        return self.books.find_payment(payment)

    def supplier(self, wanted: LedgerSupplier) -> Ref:
        if found := self.books.find_supplier(wanted.name):
            return found
        steps = self._able(self.plan.add_supplier, f"add {wanted.name} as a supplier")
        try:
            self._perform(steps, self.books.supplier_facts(wanted))
        except Refused:
            if not wanted.tax_number:
                raise
            # A misread tax number is no reason to hold up the bill.
            return self.supplier(replace(wanted, tax_number=""))
        return self._saved(self.books.find_supplier(wanted.name))

    def enter(self, bill: LedgerBill, key: str) -> Ref:
        if bill.paid_from:
            self._able(self.plan.pay, "enter what is already paid")
        if self._entry and self.connection.order_sheet:
            order_sheet.check(self.visit, self.books, self._entry)
        facts, ending = self.books.bill_facts(bill, None), None
        try:
            self._perform(self.plan.enter, facts)
        except SignedOut:
            raise
        except LedgerError as error:
            ending = error
        # Even after a failure: the page may have saved itself, or a person who took over did.
        try:
            ref = self.books.find_bill(bill.marker)
        except LedgerError as error:
            if isinstance(ending, Declined):
                raise Fault(str(ending)) from error
            raise Fault(f"{self.connection} could not be asked whether it holds this.") from error
        if ending and not ref:
            raise ending
        self._entered[self._saved(ref)] = ending
        return ref

    def complete(self, ref: Ref, bill: LedgerBill) -> None:
        seen, ending = self.books.read(ref), self._entered.get(ref)
        if seen.status == Status.DRAFT:
            if isinstance(ending, Declined):
                raise Declined(f"{ending} It is a draft in {self.connection}. Retry to finish it.")
            was_cut_short = ref not in self._entered or ending
            if was_cut_short and self.plan.amend and _unlike(bill, seen):
                seen = self._refill(seen, bill)
            if wrong := _unlike(bill, seen):
                raise Declined(
                    f"{self.connection} saved it with another {wrong}, so it is a draft."
                )
            if bill.status == Status.POSTED:
                self._post(seen)
        if bill.paid_from and bill.total and seen.status != Status.GONE and not seen.paid:
            self.pay(LedgerPayment.of_spending(ref, bill), bill.marker)

    def attach(self, ref: Ref, original: Original) -> None:
        steps = self._able(self.plan.attach, "attach a file")
        if not self.books.has_file(ref, original):
            self._perform(steps, {**self.books.record_facts(self.read(ref)), "original": original})
            # A page reads the file before it sends it, and is still meanwhile.
            is_there = partial(self.books.has_file, ref, original)
            self._saved(ref if self.visit.doing(lambda hands: hands.eventually(is_there)) else "")

    def amend(self, ref: Ref, bill: LedgerBill) -> None:
        self._able(self.plan.amend, "change a bill")
        before = self.read(ref)
        try:
            self._refill(before, bill)
        except Declined:
            # It must not be left as a draft by a change that was never made.
            with suppress(Declined):
                if (now := self.read(ref)).status == Status.DRAFT != before.status:
                    self._post(now)
            raise
        self._entered[ref] = None
        self.complete(ref, bill)

    def pay(self, payment: LedgerPayment, key: str) -> Ref:
        steps = self._able(self.plan.pay, "record a payment")
        self._perform(steps, self.books.payment_facts(payment))
        try:
            return self._saved(self.books.find_payment(payment))
        except LedgerError as error:
            raise Fault(str(error)) from error

    def _refill(self, held: LedgerBill, bill: LedgerBill) -> LedgerBill:
        facts = {**self.books.record_facts(held), **self.books.bill_facts(bill, held)}
        self._perform(self.plan.amend, facts)
        return self.read(held.ref)

    def _post(self, draft: LedgerBill) -> None:
        facts = {**self.books.record_facts(draft), "number": draft.number, "total": draft.total}
        self._perform(self._able(self.plan.post, "post a draft"), facts)

    def _perform(self, steps: Steps, facts: Facts) -> None:
        self.visit.perform(steps, facts, self.books.notation)

    def _able(self, steps: Steps, to: str) -> Steps:
        if not steps:
            raise Declined(f"The agent cannot {to} in {self.connection}'s pages. Do it by hand.")
        return steps

    def _saved(self, ref: Ref) -> Ref:
        if not ref:
            raise Fault(f"{self.connection} seemed to save this, but does not list it.")
        return ref


def _unlike(bill: LedgerBill, seen: LedgerBill) -> str:
    """Names the first essential in which the ledger's record is not this bill."""
    names = (name for name, *_ in differences(bill, seen, lambda kind, ref: ref))
    taken = [Counter[Ref](), Counter[Ref]()]
    for sums, each in zip(taken, (bill, seen), strict=True):
        for line in each.lines:
            sums[line.order_line] += bool(line.order_line) and round(line.quantity * 100)
    other_order = "link to its order" if taken[0] != taken[1] else ""
    return next((name for name in names if name in ESSENTIAL), other_order)
