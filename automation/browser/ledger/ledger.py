"""The `Ledger` whose every write is a plan performed in its pages."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import partial

from django.utils import timezone
from django.utils.module_loading import import_string

from automation.browser.engine.hands import Refused
from automation.browser.ledger import order_sheet
from automation.browser.ledger.books import Books
from automation.browser.ledger.listings import ListedBooks
from automation.browser.ledger.visit import Visit
from automation.browser.plans.facts import Facts
from automation.browser.plans.language import Steps
from automation.ledgers.interface import (
    Declined,
    Fault,
    HalfDone,
    LedgerError,
    Page,
    SignedOut,
    Survey,
)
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
from invoices.money import smallest_unit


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
        self.visit.before_commit, faults = partial(_renew_doubt, entry), entry.attempts
        with self.visit.about(f"{verb} {entry}".strip(), entry.bill):
            yield
            if entry.state == entry.State.FAILED or entry.attempts > faults:
                self.visit.fail(Declined(entry.error))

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
                raise HalfDone(str(ending)) from error
            raise Fault(f"{self.connection} could not be asked whether it holds this.") from error
        if ending and not ref:
            raise ending
        self._entered[self._saved(ref)] = ending
        return ref

    def complete(self, ref: Ref, bill: LedgerBill) -> None:
        seen = self.books.read(ref)
        if seen.status == Status.DRAFT:
            try:
                self._finish(seen, bill)
            except Declined as error:
                raise HalfDone(f"{error} {self._is_draft}") from error
        if bill.paid_from and bill.total and seen.status != Status.GONE and not seen.paid:
            self.pay(LedgerPayment.of_spending(ref, bill), bill.marker)

    def attach(self, ref: Ref, original: Original) -> None:
        steps = self._able(self.plan.attach, "attach a file")
        if not self.books.has_file(ref, original):
            self._perform(steps, {**self.books.record_facts(self.read(ref)), "original": original})
            # A page reads the file before it sends it, and is still meanwhile.
            is_there = partial(self.books.has_file, ref, original)
            if not self.visit.doing(lambda hands: hands.eventually(is_there)):
                raise Declined(f"{self.connection} does not list the file that it was given.")

    def amend(self, ref: Ref, bill: LedgerBill) -> None:
        self._able(self.plan.amend, "change a bill")
        before = self.read(ref)
        try:
            self._refill(before, bill)
        except Declined as error:
            now = self.read(ref)
            is_same = _unlike(before, now) == ""
            if is_same and now.status == bill.status:
                raise
            if not is_same or before.status == Status.DRAFT or self.visit.was_aborted:
                raise HalfDone(f"{error} {self._is_draft}") from error
            # It must not be left as a draft by a change that was never made.
            self._entered[ref] = None
            self.complete(ref, before)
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

    @property
    def _is_draft(self) -> str:
        return f"It is a draft in {self.connection}. Retry to finish it."

    def _finish(self, draft: LedgerBill, bill: LedgerBill) -> None:
        if isinstance(ending := self._entered.get(draft.ref), Declined):
            raise ending
        was_cut_short = draft.ref not in self._entered or ending
        if was_cut_short and self.plan.amend and _unlike(bill, draft):
            draft = self._refill(draft, bill)
        if wrong := _unlike(bill, draft):
            raise Declined(f"{self.connection} saved it with another {wrong}.")
        if bill.status == Status.POSTED:
            facts = {**self.books.record_facts(draft), "number": draft.number, "total": draft.total}
            self._perform(self._able(self.plan.post, "post a draft"), facts)

    def _refill(self, held: LedgerBill, bill: LedgerBill) -> LedgerBill:
        facts = {**self.books.record_facts(held), **self.books.bill_facts(bill, held)}
        self._perform(self.plan.amend, facts)
        return self.read(held.ref)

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


def _renew_doubt(entry: OutboxEntry) -> None:
    """A form can take minutes, and the time allowed for a request to settle starts with Save."""
    sending = OutboxEntry.objects.filter(pk=entry.pk, state=entry.State.SENDING)
    if not sending.update(in_doubt_since=entry.in_doubt_since and timezone.now()):
        raise Declined(f"{entry.connection} was disconnected.")


def _unlike(bill: LedgerBill, seen: LedgerBill) -> str:
    """Names the first way in which a draft is not this bill.

    Pennies between accounts, and tracking that the ledger adds, are left to the read-back.
    """
    for name, approved, _ in differences(bill, seen, lambda kind, ref: kind):
        if name not in ("state", "account") and (name, approved) != ("tracking", "none"):
            return name
    nets: dict[Ref, Decimal] = defaultdict(Decimal)
    taken: dict[Ref, Decimal] = defaultdict(Decimal)
    for sign, each in ((1, bill), (-1, seen)):
        for line in each.lines:
            nets[line.account] += sign * line.net
            taken[line.order_line] += sign * line.quantity if line.order_line else 0
    if max(map(abs, nets.values())) > smallest_unit(bill.currency) * len(bill.lines):
        return "account"
    return "link to its order" if any(round(each, 1) for each in taken.values()) else ""
