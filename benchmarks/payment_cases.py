"""Generated books and bank lines, with the answer for each line kept apart from them."""

import datetime as dt
import random
import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import count, product

from investigations.reconciling.books import Books
from investigations.reconciling.values import Cause, Item, Line, Paid, Party, Remark

CENT = Decimal("0.01")
_STEMS = (
    "ash bar brad brook carl chal cran dal den elm fair farn glen hal har haw kings lang lind mar "
    "mel mid nor oak pem rad red sel stan thorn wal west whit win wood yar"
)
_ENDS = "ford ley wick ton field worth bury gate more well ham stead"
_TRADES = (
    "Plumbing, Plastics, Print, Packaging, Timber, Catering Supplies, Electrical, Engineering, "
    "Logistics, Office Products, Cleaning Services, & Sons, Food Service, Security"
)
_NUMBERS = ("INV-{:05}", "{}", "SI{:06}", "2026/{}", "{initials}-{}", "INV{}")
_PREFIXES = ("", "FPO ", "BACS ", "DD ", "BILL PAYMENT TO ", "FASTER PAYMENT ", "ONLINE PMT ")
_STRANGERS = ("SUMUP *J QUILL", "SQ *MARKET STALL", "MR P OKAFOR", "ZETTLE_KIOSK", "CHQ", "TFR")
_DISPUTES = (
    "Two pallets arrived damaged, so we are not paying for those.",
    "They overcharged on the hourly rate. Paying the agreed figure only.",
    "Short delivery, waiting for their credit note.",
    "We have queried the call-out charge with them.",
)
_CHAT = ("New contact is in their accounts office.", "Remittances by email, please.")

MATCHABLE = ("by number", "by name", "several", "several unquoted", "credit", "instalments", "rent")
CAUSES = tuple(Cause)


@dataclass
class Answer:
    kind: str  # A `Cause`, or one of MATCHABLE.
    bills: frozenset[int]


@dataclass
class World:
    """`books()` and `lines` are all that the product is given."""

    seed: int
    parties: list[Party] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    payments: list[Paid] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    key: dict[int, Answer] = field(default_factory=dict)

    def books(self) -> Books:
        return Books(self.parties, self.items, self.payments, self.remarks)


def a_world(seed: int, *, exceptions: int, matchable: int) -> World:
    maker = _Maker(World(seed), suppliers=max((exceptions + matchable) // 4, 8))
    kinds = [CAUSES[n % len(CAUSES)] for n in range(exceptions)]
    kinds += maker.chance.choices(MATCHABLE, (45, 25, 8, 6, 6, 5, 5), k=matchable)
    maker.chance.shuffle(kinds)
    for kind in kinds:
        maker.case(kind)
    return maker.world


class _Maker:
    def __init__(self, world: World, suppliers: int) -> None:
        self.world, self.chance = world, random.Random(world.seed)
        self.ids = count(1)
        # Names share stems, so that a cut name often fits several suppliers.
        names = list(product(_STEMS.split(), _ENDS.split(), _TRADES.split(", ")))
        self.numbering = {}
        for stem, end, trade in self.chance.sample(names, min(suppliers, len(names))):
            name = f"{stem.title()}{end} {trade}{self.chance.choice(('', ' Ltd', ' Limited'))}"
            party = Party(str(pk := next(self.ids)), name, pk)
            world.parties.append(party)
            form = self.chance.choice(_NUMBERS).replace("{initials}", (stem[0] + trade[-1]).upper())
            self.numbering[party] = form, count(self.chance.randrange(1000, 60_000), 7)
            self._distract(party)

    def _distract(self, party: Party) -> None:
        """Open bills that nothing pays, a payment from before, and a note about nothing."""
        for _ in range(self.chance.randrange(3)):
            self.bill(party, self.day())
        if self.chance.random() < 0.5:
            old = self.bill(party, self.day() - dt.timedelta(200))
            self.world.items[-1] = replace(old, settled=old.totals[0])
            paid = Paid(next(self.ids), party.key, old.due_date, old.totals[0], "GBP", (old.id,))
            self.world.payments.append(paid)
        if self.chance.random() < 0.2:
            self.note("supplier", party.id, self.chance.choice(_CHAT))

    def day(self) -> dt.date:
        return dt.date(2026, 1, 1) + dt.timedelta(self.chance.randrange(330))

    def amount(self) -> Decimal:
        if self.chance.random() < 0.15:
            return Decimal(self.chance.randrange(2, 60) * 50).quantize(CENT)
        return Decimal(60 + self.chance.lognormvariate(6, 1)).quantize(CENT)

    def number(self, party: Party) -> str:
        form, serial = self.numbering[party]
        return form.format(next(serial))

    def bill(self, party: Party, day: dt.date, total: Decimal | None = None, **more) -> Item:
        details = {"number": self.number(party), "currency": "GBP"} | more
        totals, due = (total or self.amount(),), day + dt.timedelta(30)
        item = Item(next(self.ids), party.key, date=day, totals=totals, due_date=due, **details)
        self.world.items.append(item)
        return item

    def note(self, on: str, subject: int, text: str) -> None:
        self.world.remarks.append(Remark(next(self.ids), on, subject, self.day(), text))

    def text(self, party: Party | None, *numbers: str) -> str:
        """As a bank mangles it: cut short, run together, without vowels, or mistyped."""
        name, roll = party.name.upper() if party else "", self.chance.random()
        if roll < 0.35:
            name = name[: self.chance.choice((12, 14, 16, 18))]
        elif roll < 0.42:
            name = name.replace(" ", "")
        elif roll < 0.48:
            name = re.sub(r"(?<=[A-Z])[AEIOU]", "", name)
        elif roll < 0.52 and name:
            at = self.chance.randrange(1, len(name) - 1)
            name = name[:at] + name[at + 1 :]
        spelt = [
            self.chance.choice((each, each, each.replace("-", " "), re.sub(r"^\D+0*", "", each)))
            for each in numbers
        ]
        tail = self.chance.choice(("", "", f" {self.chance.randrange(10**9, 10**10)}", " GB"))
        return f"{self.chance.choice(_PREFIXES)}{name} {' '.join(spelt)}{tail}".strip()

    def pay(self, kind: str, day: dt.date, amount: Decimal, text: str, *bills: Item) -> None:
        line = Line(next(self.ids), day, amount.quantize(CENT), "GBP", text)
        self.world.lines.append(line)
        self.world.key[line.id] = Answer(kind, frozenset(each.id for each in bills))

    def case(self, kind: str) -> None:
        party, day = self.chance.choice(self.world.parties), self.day()
        paid = day + dt.timedelta(self.chance.randrange(5, 55))
        getattr(self, f"_{kind.replace(' ', '_')}")(kind, party, day, paid)

    def _by_number(self, kind, party, day, paid):
        bill = self.bill(party, day)
        self.pay(kind, paid, bill.totals[0], self.text(party, bill.number), bill)

    def _by_name(self, kind, party, day, paid):
        bill = self.bill(party, day)
        self.pay(kind, paid, bill.totals[0], self.text(party), bill)

    def _several(self, kind, party, day, paid):
        bills = [self.bill(party, day - dt.timedelta(n)) for n in range(self.chance.randint(2, 4))]
        quoted = [each.number for each in bills] if kind == "several" else []
        self.pay(kind, paid, sum(e.totals[0] for e in bills), self.text(party, *quoted), *bills)

    _several_unquoted = _several

    def _credit(self, kind, party, day, paid):
        bill = self.bill(party, day)
        part = (bill.totals[0] * self.chance.randrange(7, 40) / 97).quantize(CENT)
        number = f"CN{self.chance.randrange(100, 9999)}"
        credit = self.bill(party, day + dt.timedelta(3), part, number=number, is_credit=True)
        if kind == Cause.CREDIT_APPLIED:  # Not yet approved, so the matcher leaves it.
            self.world.items[-1] = replace(credit, blocked=True)
        quoted = [bill.number] * (self.chance.random() < 0.7)
        self.pay(kind, paid, bill.totals[0] - part, self.text(party, *quoted), bill, credit)

    _credit_applied = _credit

    def _instalments(self, kind, party, day, paid):
        bill = self.bill(party, day)
        first = (bill.totals[0] * self.chance.choice((3, 4, 5)) / 10).quantize(CENT)
        quoted = [bill.number] * (self.chance.random() < 0.7)
        for days, part in ((0, first), (20, bill.totals[0] - first)):
            self.pay(kind, paid + dt.timedelta(days), part, self.text(party, *quoted), bill)

    def _rent(self, kind, party, day, paid):
        total, text = self.amount(), self.text(party)
        for month in range(3):
            bill = self.bill(party, day + dt.timedelta(30 * month), total)
            self.pay(kind, paid + dt.timedelta(30 * month), total, text, bill)

    def _differing(self, kind, party, bill, paid, amount, quoting=0.8):
        quoted = [bill.number] * (self.chance.random() < quoting)
        self.pay(kind, paid, amount, self.text(party, *quoted), bill)

    def _partial_payment(self, kind, party, day, paid):
        bill = self.bill(party, day)
        if self.chance.random() < 0.6:
            share = self.chance.choice((25, 30, 40, 50, 50, 75))
            self._differing(kind, party, bill, paid, bill.totals[0] * share / 100)
        else:
            part = bill.totals[0] * self.chance.randrange(20, 85) // 1000 * 10
            self._differing(kind, party, bill, paid, part or Decimal(10), quoting=1)

    def _missing_reference(self, kind, party, day, paid):
        bill = self.bill(party, day, Decimal(self.chance.randrange(6001, 300_000, 10)) / 100)
        has_twin = self.chance.random() < 0.4
        if has_twin:
            self.bill(party, day - dt.timedelta(self.chance.randrange(1, 9)), bill.totals[0])
        self.pay(kind, paid, bill.totals[0], self.text(party if has_twin else None) or "TFR", bill)

    def _duplicate_payment(self, kind, party, day, paid):
        bill = self.bill(party, day)
        quoted = [bill.number] * (self.chance.random() < 0.7)
        self.pay("by number", paid, bill.totals[0], self.text(party, bill.number), bill)
        again = paid + dt.timedelta(self.chance.randrange(1, 40 if quoted else 12))
        self.pay(kind, again, bill.totals[0], self.text(party, *quoted))

    def _timing(self, kind, party, day, paid):
        bill = self.bill(party, day)
        early = day - dt.timedelta(self.chance.randrange(6, 45))
        self._differing(kind, party, bill, early, bill.totals[0], quoting=0.5)

    def _fx_rounding(self, kind, party, day, paid):
        if self.chance.random() < 0.5:
            bill = self.bill(party, day, currency="EUR", rate=Decimal("0.86"), rate_currency="GBP")
            amount = bill.totals[0] * Decimal(0.86 * self.chance.uniform(0.97, 1.03))
        else:
            bill = self.bill(party, day)
            amount = bill.totals[0] + self.chance.choice((-4, -2, -1, 1, 2, 3)) * CENT
        self._differing(kind, party, bill, paid, amount)

    def _dispute(self, kind, party, day, paid):
        bill = self.bill(party, day, disputed=self.chance.random() < 0.3)
        self.note("bill", bill.id, self.chance.choice(_DISPUTES))
        self._differing(
            kind, party, bill, paid, bill.totals[0] * self.chance.randrange(50, 92) / 101
        )

    def _bank_fee(self, kind, party, day, paid):
        fee = Decimal(self.chance.choice(("4", "7.50", "12", "15", "20", "25")))
        if self.chance.random() < 0.2:
            text = self.chance.choice(("ACCOUNT FEE", "SERVICE CHARGE", "CHAPS CHARGES 0412"))
            self.pay(kind, paid, fee, text)
        else:
            bill = self.bill(party, day)
            self._differing(kind, party, bill, paid, bill.totals[0] + fee, quoting=0.9)

    def _early_discount(self, kind, party, day, paid):
        bill = self.bill(party, day)
        percent = Decimal(self.chance.choice(("1", "2", "2", "2.5", "3", "5")))
        soon = day + dt.timedelta(self.chance.randrange(1, 14))
        self._differing(kind, party, bill, soon, bill.totals[0] * (100 - percent) / 100)

    def _missing_bill(self, kind, party, day, paid):
        self.pay(kind, paid, self.amount(), self.text(party, self.number(party)))

    def _unknown(self, kind, party, day, paid):
        text = f"{self.chance.choice(_STRANGERS)} {self.chance.randrange(100, 999_999)}"
        self.pay(kind, paid, self.amount(), text)
