"""Taking one entry to the ledger. A worker may die between any two lines of this."""

import datetime as dt
import logging
from collections.abc import Callable, Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from automation.corrections import own_entry
from automation.ledgers.interface import (
    Declined,
    Fault,
    HalfDone,
    Ledger,
    NoAnswer,
    SignedOut,
    Survey,
    Unavailable,
)
from automation.ledgers.values import (
    BANK_PAYEE,
    LedgerBill,
    LedgerPayment,
    LedgerSupplier,
    Original,
    Ref,
    Status,
)
from automation.models import Connection, Obstacle, OutboxEntry
from automation.postings import Settled
from automation.publishing import checks, outcomes
from automation.publishing.translation import Stopped, Translation, supplier_ref
from automation.sync import edits
from automation.wording import amount, day
from invoices.models import Allocation, Payment
from invoices.money import ZERO
from tenants.outages import outage_behind

logger = logging.getLogger(__name__)

# A request that went unanswered may still be running. Odoo ends one after two minutes.
SETTLING = dt.timedelta(minutes=3)
MOST_FAULTS = MOST_SILENCES = 3
Kind, State = OutboxEntry.Kind, OutboxEntry.State


class NotYet(Exception):
    def __init__(self, until: dt.datetime) -> None:
        self.until = until


class Sender:
    def __init__(self, connection: Connection, ledger: Ledger) -> None:
        self.connection, self.ledger = connection, ledger
        self.translation = Translation(connection)

    def send(self, entry: OutboxEntry) -> None:
        """Raises only what concerns the whole connection: Unavailable, SignedOut, an outage."""
        way = {Kind.PAYMENT: self._pay, Kind.AMENDMENT: self._amend}.get(
            Kind(entry.kind), self._enter
        )
        try:
            self._weigh_silences(entry)
            way(entry)
        except NotYet as wait:
            entry.store(due_at=wait.until)
        except Declined as error:
            outcomes.failed(entry, str(error), error.obstacle if isinstance(error, Stopped) else "")
        except NoAnswer:
            # The others go first, in case it is this entry that the ledger chokes on.
            entry.store(due_at=timezone.now() + SETTLING, silences=entry.silences + 1)
            raise
        except (Unavailable, SignedOut):
            raise
        except Exception as error:
            if outage_behind(error):  # Ours, not the ledger's, so the entry is not to blame.
                raise
            self._fault(entry, error)

    def _weigh_silences(self, entry: OutboxEntry) -> None:
        """They count as a fault of this entry's if the ledger answers something else."""
        if entry.silences >= MOST_SILENCES:
            entry.store(silences=0)
            self.ledger.chart()
            raise Fault(f"{self.connection} answers other requests, but never this one.")

    def _fault(self, entry: OutboxEntry, error: Exception) -> None:
        sentence = str(error)
        if not isinstance(error, Fault):
            logger.exception("Outbox entry %s could not be sent", entry.pk)
            sentence = f"{self.connection} gave an answer that Ledgerlane did not understand."
        entry.store(attempts=entry.attempts + 1, error=sentence, due_at=timezone.now() + SETTLING)
        if entry.attempts > MOST_FAULTS:
            outcomes.failed(entry, sentence)

    def _enter(self, entry: OutboxEntry) -> None:
        bill = self._with_supplier(entry, self.translation.bill(entry))
        if not entry.ref:
            self._place(entry, bill)
        if not entry.adopted:
            self.ledger.complete(entry.ref, bill)
        seen = self.ledger.read(entry.ref)
        if seen.status == Status.GONE:
            entry.store(ref="", adopted=False)
            raise Declined(f"It was deleted in {self.connection} before it was finished.")
        found = checks.differences(bill, seen, self.translation.name_of, adopted=entry.adopted)
        found += self._attach(entry)
        with transaction.atomic():
            if entry.kind == Kind.BILL and seen.paid_from and not bill.paid_from:
                edits.take_as_paid(entry, seen, self.translation)
            outcomes.sent(entry, self.connection, seen, found)
            if entry.kind == Kind.BILL and (found or entry.adopted):
                edits.book_as_seen(entry, seen, self.translation)

    def _place(self, entry: OutboxEntry, bill: LedgerBill) -> None:
        survey = self.ledger.survey(bill)
        if ours := checks.itself(bill, survey):
            entry.store(ref=ours.ref, in_doubt_since=None)
            return
        self._settle_doubt(entry)
        if held := self._unclaimed(checks.held_spending(bill, survey)):
            self._claim(entry, ref=held[0].ref, adopted=True)
            return
        self._require_open(bill, survey)
        self._require_new(entry, bill, survey)
        if entry.payment and entry.kind in (Kind.WRITE_OFF, Kind.OVERPAID):
            self._require_unbooked(entry, entry.payment)
        self._once(entry, lambda key: self.ledger.enter(bill, key))

    def _amend(self, entry: OutboxEntry) -> None:
        own = entry.bill and own_entry(entry.bill)
        if not own:
            raise Declined(f"The bill has been deleted in {self.connection}.")
        bill = self._with_supplier(entry, replace(self.translation.bill(entry), marker=own.marker))
        # Amending is safe to repeat, but once begun it must be finished.
        if not entry.in_doubt_since:
            now = self.ledger.read(own.ref)
            edits.notice(own, now, self.translation)
            entry.refresh_from_db(fields=["state"])
            if entry.state != State.SENDING:
                return
            survey = self.ledger.survey(bill)
            locked = survey.lock_date and now.posting_date <= survey.lock_date
            if now.paid or locked:
                reason = "paid" if now.paid else "locked"
                sentence = (
                    f"The bill has been {reason} in {self.connection}, so it cannot be amended."
                )
                raise Stopped(sentence, Obstacle.SETTLED)
            self._require_open(bill, survey)
            self._claim(entry, in_doubt_since=timezone.now())
        # It stays as it was, draft or posted, whatever the setting says today.
        bill = replace(bill, status=own.seen.status if own.seen else bill.status)
        try:
            self.ledger.amend(own.ref, bill)
        except HalfDone:
            raise
        except Declined:
            entry.store(in_doubt_since=None)
            raise
        seen = self.ledger.read(own.ref)
        with transaction.atomic():
            found = checks.differences(bill, seen, self.translation.name_of)
            outcomes.sent(entry, self.connection, seen, found)
            own.store(
                read_back=entry.read_back,
                corrected=entry.payload,
                supplier=entry.supplier,
                differences=[],
            )
            if found:
                edits.book_as_seen(own, seen, self.translation)

    def _pay(self, entry: OutboxEntry) -> None:
        synced = self.connection.ref_in(entry.payment.ledger_id) if entry.payment else ""
        if synced and not entry.may_be_in_ledger:
            self._claim(entry, ref=synced, adopted=True)
            outcomes.sent(entry, self.connection)
            return
        on_their_way = OutboxEntry.objects.filter(
            Q(bill__in=[each.bill_id for each in entry.paying.settles])
            | Q(payment=entry.payment, kind=Kind.WRITE_OFF),
            state__in=[State.WAITING, State.SENDING],
        )
        if on_their_way.exists():
            raise NotYet(timezone.now() + dt.timedelta(seconds=30))
        payment = self.translation.payment(entry)
        if ref := entry.ref or self.ledger.find_payment(payment):
            entry.store(ref=ref)
        else:
            self._settle_doubt(entry)
            bills = [self.ledger.read(ref) for ref in payment.settles]
            for bill, part in zip(bills, entry.paying.settles, strict=False):
                self._require_owing(entry, bill, part)
            locked = self.ledger.survey(bills[0]).lock_date
            if locked and payment.date <= locked:
                raise Declined(
                    f"{self.connection} is locked to {day(locked)}. Move that, and retry."
                )
            payment = replace(payment, supplier=bills[0].supplier, bills_currency=bills[0].currency)
            self._once(entry, lambda key: self.ledger.pay(payment, key))
        outcomes.sent(entry, self.connection, differences=list(self._unsettled(entry, payment)))

    def _unsettled(self, entry: OutboxEntry, payment: LedgerPayment) -> Iterator[checks.Difference]:
        """Reads the bills back. Sync compares the payment's own date and amount."""
        posted = Q(payment=entry.payment) | ~Q(payment__ledger_id="")
        for ref, part in zip(payment.settles, entry.paying.settles, strict=False):
            bill, shares = (
                self.ledger.read(ref),
                Allocation.objects.filter(posted, bill=part.bill_id),
            )
            expected = sum((each.amount for each in shares), part.written_off)
            if bill.paid < expected:
                ours, theirs = (amount(each, bill.currency) for each in (expected, bill.paid))
                yield f"paid on bill {part.number}", ours, theirs

    def _once(self, entry: OutboxEntry, create: Callable[[str], Ref]) -> None:
        """The doubt is stored before the request leaves, and lifted only by a definite answer."""
        if entry.attempts >= MOST_FAULTS:
            raise Declined(entry.error)
        self._claim(entry, in_doubt_since=timezone.now())
        try:
            ref = create(f"{entry.marker}-{entry.round}")
        except (NoAnswer, HalfDone):
            raise
        except (Declined, Unavailable, SignedOut):
            entry.store(in_doubt_since=None)
            raise
        entry.store(ref=ref, in_doubt_since=None)

    def _settle_doubt(self, entry: OutboxEntry) -> None:
        """It was not found. That proves it absent only once the request cannot still be running."""
        if entry.in_doubt_since:
            if timezone.now() < entry.in_doubt_since + SETTLING:
                raise NotYet(entry.in_doubt_since + SETTLING)
            entry.store(in_doubt_since=None)

    def _claim(self, entry: OutboxEntry, **values: object) -> None:
        """Goes on only if nobody has taken the entry away meanwhile, as disconnecting does."""
        if not OutboxEntry.objects.filter(pk=entry.pk, state=State.SENDING).update(**values):
            raise NotYet(timezone.now())
        for name, value in values.items():
            setattr(entry, name, value)

    def _require_open(self, bill: LedgerBill, survey: Survey) -> None:
        if survey.lock_date and bill.posting_date <= survey.lock_date:
            raise Declined(
                f"{self.connection} is locked to {day(survey.lock_date)}, and this is booked on "
                f"{day(bill.posting_date)}. Move the lock and retry, or book it later."
            )
        for line in bill.lines:
            if line.account in survey.archived_accounts:
                raise Declined(
                    f"{self.translation.name_of('account', line.account)} is archived in "
                    f"{self.connection}. Restore it and retry, or choose another account."
                )

    def _require_owing(self, entry: OutboxEntry, bill: LedgerBill, part: Settled) -> None:
        there, owed = f"In {self.connection}, bill {bill.number}", bill.total - bill.paid
        if bill.status != Status.POSTED:
            raise Declined(f"{there} is not posted.")
        if bill.paid_from:
            raise Declined(f"In {self.connection}, bill {part.number} is spending, already paid.")
        if part.amount + part.written_off > owed:
            raise Declined(f"{there} has {amount(owed, bill.currency)} left to pay.")
        others = Allocation.objects.filter(bill=part.bill_id).exclude(payment=entry.payment)
        unknown = bill.paid - others.aggregate(sum=Sum("amount", default=ZERO))["sum"]
        if unknown > 0 and Obstacle.PAID not in entry.overruled:
            raise Stopped(
                f"{there} has had {amount(unknown, bill.currency)} paid, which may be this same "
                "payment. Sync, and retry.",
                Obstacle.PAID,
            )

    def _require_unbooked(self, entry: OutboxEntry, payment: Payment) -> None:
        """Whoever keys a payment in deals with its discount or its excess too."""
        if payment.ledger_id and Obstacle.PAID not in entry.overruled:
            raise Stopped(f"{self.connection} already has this payment.", Obstacle.PAID)
        for paying in payment.outbox_entries.unsent().filter(kind=Kind.PAYMENT):
            refs = self.translation.bills.refs_of(x.bill_id for x in paying.paying.settles)
            for part in (each for each in paying.paying.settles if each.bill_id in refs):
                self._require_owing(entry, self.ledger.read(refs[part.bill_id]), part)

    def _require_new(self, entry: OutboxEntry, bill: LedgerBill, survey: Survey) -> None:
        for twin in self._unclaimed(checks.twins(bill, survey)):
            if (obstacle := f"{Obstacle.TWIN} {twin.ref}") not in entry.overruled:
                raise Stopped(
                    f"Someone has entered {checks.named(twin)} in "
                    f"{self.connection}, for {amount(twin.total, twin.currency)} on "
                    f"{day(twin.posting_date)}. It looks like this one.",
                    obstacle,
                )
        known = {
            self.connection.ref_in(each.ledger_id): checks.Ordered(
                f"{each.description} on order {each.order}", each.billed_before
            )
            for line in (entry.posting.lines if entry.bill_id else ())
            for each in line.order_lines
        }
        problem = next(checks.overbilled(bill, survey, known), "")
        if problem and Obstacle.ORDER not in entry.overruled:
            raise Stopped(f"In {self.connection}, {problem}.", Obstacle.ORDER)

    def _unclaimed(self, found: list[LedgerBill]) -> list[LedgerBill]:
        """One record in the ledger cannot stand for two documents."""
        ours = OutboxEntry.objects.standing_for(self.connection, found) if found else {}
        return [each for each in found if each.ref not in ours and each.marker not in ours]

    def _with_supplier(self, entry: OutboxEntry, bill: LedgerBill) -> LedgerBill:
        supplier = entry.supplier
        if supplier is None and entry.kind in (Kind.FEE, Kind.EXCHANGE):
            return self._with_bank_payee(bill)
        if supplier is None:
            raise Declined("It has no supplier that a reviewer has confirmed.")
        ref = supplier_ref(self.connection, supplier)
        if not ref:
            details = {"tax_number": supplier.tax_number, "country": supplier.country}
            ref = self.ledger.supplier(
                LedgerSupplier(name=supplier.name, currency=bill.currency, **details)
            )
            self.translation.suppliers.point(supplier.pk, ref)
        return replace(bill, supplier=ref)

    def _with_bank_payee(self, bill: LedgerBill) -> LedgerBill:
        """QuickBooks keeps a payee to one currency."""
        is_foreign = bill.currency != self.connection.business.currency
        name = f"{BANK_PAYEE} {bill.currency}" if is_foreign else BANK_PAYEE
        ref = self.ledger.supplier(LedgerSupplier(name=name, currency=bill.currency))
        return replace(bill, supplier=ref, supplier_name=name)

    def _attach(self, entry: OutboxEntry) -> list[checks.Difference]:
        """A file that the ledger will not take is shown as a difference, and holds nothing up."""
        document = entry.bill.document if entry.bill and entry.kind == Kind.BILL else None
        if not (document and document.original):
            return []
        with document.original.open("rb") as file:
            original = Original(document.name, document.media_type, file.read())
        try:
            self.ledger.attach(entry.ref, original)
        except Declined as error:
            return [("attachment", document.name, f"None. {error}")]
        return []
