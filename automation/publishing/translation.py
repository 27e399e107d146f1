"""An outbox entry in the ledger's own terms."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from automation.ledgers.interface import Declined
from automation.ledgers.values import LedgerBill, LedgerLine, LedgerPayment, Ref, Status
from automation.links import Crosswalk, Links
from automation.models import Connection, Link, Obstacle, OutboxEntry, Purpose
from automation.postings import PaymentPosting, PostedAccount, PostedLine, Posting
from automation.sync.chart import MODELS
from automation.wording import day
from invoices.content import BillContent
from invoices.models import Supplier
from invoices.money import rounded, spread
from invoices.rates import with_rate
from invoices.reading.values import Kind
from invoices.suppliers import family


class Stopped(Declined):
    """Ledgerlane's own checks stopped it, before anything was sent."""

    def __init__(self, sentence: str, obstacle: str) -> None:
        super().__init__(sentence)
        self.obstacle = obstacle


def supplier_ref(connection: Connection, supplier: Supplier) -> Ref:
    """Its own link, or else that of a supplier that it has been merged with."""
    links = Links(connection, Link.Kind.SUPPLIER)
    refs = links.refs_of([supplier.pk]) or links.refs_of(each.pk for each in family(supplier.pk))
    return refs[min(refs)] if refs else ""


class Translation(Crosswalk):
    """The supplier's ref is left for the caller to fill in, since it may have to be added."""

    def bill(self, entry: OutboxEntry) -> LedgerBill:
        if entry.payment_id:
            return self._charge(entry)
        posting, connection = entry.posting, self.connection
        draft = connection.as_drafts and not posting.paid_with
        return LedgerBill(
            marker=entry.marker,
            status=Status.DRAFT if draft else Status.POSTED,
            is_credit=posting.kind == Kind.CREDIT_NOTE,
            supplier_name=posting.supplier,
            number=posting.number[-connection.ledger.number_length :],
            date=posting.date,
            posting_date=posting.posting_date,
            due_date=posting.due_date,
            currency=posting.currency,
            exchange_rate=posting.exchange_rate,
            lines=tuple(part for line in posting.lines for part in self._lines(line, posting)),
            tax=posting.tax,
            total=posting.total,
            paid_from=self._account_for(posting.paid_with) if posting.paid_with else "",
        )

    def payment(self, entry: OutboxEntry) -> LedgerPayment:
        paying = entry.paying
        refs = self.bills.refs_of(each.bill_id for each in paying.settles)
        if missing := [each.number for each in paying.settles if each.bill_id not in refs]:
            raise Stopped(
                f"Bill {missing[0]} is not in {self.connection}, so it cannot be paid there.",
                Obstacle.UNMAPPED,
            )
        credit = self._write_off(entry)
        settles = {
            refs[each.bill_id]: each.amount + (each.written_off if credit else 0)
            for each in paying.settles
        }
        return LedgerPayment(
            marker=entry.marker,
            date=paying.date,
            reference=paying.reference,
            currency=paying.currency,
            amount=paying.amount,
            paid_from=self._bank(paying.account),
            settles=settles | ({credit: paying.written_off} if credit else {}),
        )

    def name_of(self, kind: str, ref: Ref) -> str:
        which = Link.Kind(kind)
        pk = Links(self.connection, which).ids_of([ref]).get(ref, 0)
        return str(MODELS[which].objects.filter(pk=pk).first() or f"Another {which.label.lower()}")

    def _write_off(self, entry: OutboxEntry) -> Ref:
        """The credit note that a payment uses up, unless a person has kept that from the ledger."""
        credit = (
            OutboxEntry.objects.standing()
            .filter(payment=entry.payment, kind=OutboxEntry.Kind.WRITE_OFF)
            .first()
        )
        if credit and credit.state == OutboxEntry.State.FAILED:
            raise Stopped(f"Its write-off has to go first. {credit.error}", Obstacle.UNMAPPED)
        return credit.ref if credit else ""

    def _charge(self, entry: OutboxEntry) -> LedgerBill:
        """A write-off as a credit note, and anything else that settles no bill as spending."""
        paying, amount = entry.paying, abs(entry.paying.amount)
        what = f" on paying {paying.supplier}" if paying.supplier else f": {paying.reference}"
        line = LedgerLine(
            description=f"{entry.get_kind_display()}{what}",
            quantity=Decimal(1),
            unit_price=amount,
            net=amount,
            account=self._account_for(entry.kind),
        )
        return LedgerBill(
            marker=entry.marker,
            is_credit=paying.amount < 0,
            supplier_name=paying.supplier,
            date=paying.date,
            posting_date=paying.date,
            due_date=paying.date,
            currency=paying.currency,
            exchange_rate=self._rate_for(paying),
            lines=(line,),
            total=amount,
            paid_from="" if entry.kind == entry.Kind.WRITE_OFF else self._bank(paying.account),
        )

    def _rate_for(self, paying: PaymentPosting) -> Decimal | None:
        business, dated = (
            self.connection.business,
            BillContent(date=paying.date, currency=paying.currency),
        )
        rate = with_rate(dated, business).exchange_rate
        if rate or paying.currency == business.currency or self.connection.ledger.has_day_rates:
            return rate
        raise Declined(
            f"Add an exchange rate for {paying.currency} on {day(paying.date)} in the admin, "
            "and retry."
        )

    def _lines(self, line: PostedLine, posting: Posting) -> Iterator[LedgerLine]:
        """A line that takes from several order lines becomes one for each, in the order's unit."""
        code = line.tax_code
        whole = LedgerLine(
            description=line.description or line.account.name,
            quantity=line.quantity,
            unit_price=line.unit_price,
            net=line.net,
            tax=line.tax,
            account=self._ref(self.accounts, line.account.id, f"The account {line.account}"),
            tax_code=self._ref(self.tax_codes, code.id, f"The tax code {code.name}")
            if code
            else "",
            tracking=tuple(
                sorted(
                    self._ref(self.tracking, x.id, f"{x.category} {x.name}") for x in line.tracking
                )
            ),
        )
        taken = [each for each in line.order_lines if self.connection.ref_in(each.ledger_id)]
        if not taken or not self.connection.ledger.links_order_lines:
            yield replace(
                whole, order_line=self.connection.ref_in(taken[0].ledger_id) if taken else ""
            )
            return
        shares = [each.quantity * each.unit_price for each in taken]
        nets, taxes = (spread(x, shares, posting.currency) for x in (line.net, line.tax))
        for each, net, tax in zip(taken, nets, taxes, strict=True):
            prices = (line.unit_price, each.unit_price, round(net / each.quantity, 8))
            yield replace(
                whole,
                description=each.description if len(taken) > 1 else whole.description,
                quantity=each.quantity,
                unit_price=next(
                    (x for x in prices if rounded(each.quantity * x, posting.currency) == net),
                    prices[-1],
                ),
                net=net,
                tax=tax,
                order_line=self.connection.ref_in(each.ledger_id),
            )

    def _bank(self, account: PostedAccount | None) -> Ref:
        if account is None:
            return self._account_for(Purpose.BANK)
        return self._ref(self.accounts, account.id, f"The account {account}")

    def _account_for(self, purpose: str) -> Ref:
        account = self.connection.account_for(purpose)
        if account is None:
            sentence = f"Choose the account for “{Purpose(purpose).label}” on the Ledger tab."
            raise Stopped(sentence, Obstacle.UNMAPPED)
        return self._ref(self.accounts, account.pk, f"The account {account}")

    def _ref(self, links: Links, pk: int, name: str) -> Ref:
        if pk not in links.refs:
            sentence = f"{name} is not in {self.connection}. Map it on the Ledger tab."
            raise Stopped(sentence, Obstacle.UNMAPPED)
        return links.refs[pk]
