"""The sums under the lines, for invoices and till receipts alike."""

from decimal import Decimal

from invoices.generator.blocks import has_role
from invoices.generator.house_style import Dice, HouseStyle
from invoices.money import ZERO, rounded, spread
from invoices.reading.fields.candidates import Role
from invoices.reading.values import Kind, TaxBand

Row = tuple[str, str]


class Totals:
    def __init__(self, style: HouseStyle, *, inclusive: bool) -> None:
        self.style, self.bill = style, style.bill
        self.dice = dice = style.dice("totals")
        bill = self.bill
        self.symbol = dice.chance(0.3 if bill.kind is Kind.RECEIPT else 0.7)
        self.places = dice.choice([0, 0, 0, 1, 2])
        has_summary = dice.chance(0.65 if bill.kind is Kind.RECEIPT else 0.25)
        is_itemised = all(band.net is not None for band in bill.tax_bands) and bool(bill.tax_bands)
        self.has_summary = has_summary and is_itemised and style.country.code != "US"
        nets = [part.net for part in bill.lines] + [part.net for part in bill.charges]
        self.inclusive = inclusive and bool(bill.tax) and sum(nets) == bill.net
        if self.inclusive:
            rates = [part.tax_rate for part in bill.lines] + [
                part.tax_rate for part in bill.charges
            ]
            shares = [
                net * (1 if rate is None else rate) for net, rate in zip(nets, rates, strict=True)
            ]
            taxes = spread(bill.tax or ZERO, shares, bill.currency)
            nets = [net + tax for net, tax in zip(nets, taxes, strict=True)]
        self.line_amounts, self.charge_amounts = nets[: len(bill.lines)], nets[len(bill.lines) :]

    def row(self, term: str, value: Decimal, *roles: Role, variant: int = 0) -> Row:
        return self.style.label(term, variant), self.style.money(value, *roles, symbol=self.symbol)

    def rows(self) -> list[Row]:
        """From the subtotal down to the total."""
        style, bill, dice = self.style, self.bill, self.dice
        rows: list[Row] = []
        goods = sum(self.line_amounts, ZERO)
        if (
            self.line_amounts
            and (bill.charges or self.inclusive)
            and dice.chance(0.85 if bill.charges else 0.4)
        ):
            rows.append(self.row("subtotal", goods, Role.SUBTOTAL))
        charges, taxes = self._charges(), self._taxes()
        after_tax = bool(charges) and not self.inclusive and style.odd(dice, 0.2)
        rows += [] if after_tax else charges
        shows_net = not self.inclusive or style.odd(dice, 0.25)
        skips_net = style.odd(dice, 0.55 if bill.charges or not bill.tax else 0.06)
        if bill.net is not None and shows_net and not after_tax and not skips_net:
            is_sum = not bill.charges and not self.inclusive
            term = "subtotal" if is_sum and dice.chance(0.4) else "net"
            if rows and style.label(term) == rows[0][0]:
                rows[0] = self.row("subtotal", goods, Role.SUBTOTAL, variant=1)
            rows.append(self.row(term, bill.net, Role.NET, *[Role.SUBTOTAL] * is_sum))
        if style.odd(dice, 0.12):
            term, role = dice.choice(
                [("discount", Role.DISCOUNT), ("freight", Role.CHARGE), ("fee", Role.CHARGE)]
            )
            rows.append(self.row(term, ZERO, role, variant=1))
        tax_last = self.inclusive and dice.chance(0.65)
        rows += [*([] if tax_last else taxes), *(charges if after_tax else []), *self._total()]
        return rows + (taxes if tax_last else [])

    def _charges(self) -> list[Row]:
        rows = []
        for charge, amount in zip(self.bill.charges, self.charge_amounts, strict=True):
            role = Role.DISCOUNT if amount < 0 else Role.CHARGE
            signed = not self.style.odd(self.dice, 0.4) or amount > 0
            rate = f" {self.dice.choice([2, 5, 10])}%" * self.style.odd(self.dice, 0.3)
            if rate and self.dice.chance(0.4):
                base = self.style.money(sum(self.line_amounts, ZERO), symbol=self.symbol)
                rate += f" {self.style.say('tax_base', 2)} {base}"
            printed = self.style.money(amount, role, symbol=self.symbol, signed=signed)
            rows.append((self.style.cased(charge.description) + rate + self.style.colon, printed))
        return rows

    def _taxes(self) -> list[Row]:
        style, bill, dice = self.style, self.bill, self.dice
        if bill.tax is None or (not bill.tax and style.odd(dice, 0.65)):
            return []
        if self.inclusive and self.has_summary and dice.chance(0.6):
            return []
        bands = [band for band in bill.tax_bands if band.tax] or list(bill.tax_bands[:1])
        if sum(band.tax for band in bands) != bill.tax:
            bands = []
        if len(bands) == 1 and style.country.code in {"IN", "CA", "US"} and style.odd(dice, 0.3):
            half = rounded(bill.tax / 2, bill.currency)
            bands = [TaxBand(bands[0].rate / 2, None, tax) for tax in (half, bill.tax - half)]
        hides_rate = style.odd(dice, 0.3) and (len(bands) == 1 or dice.chance(0.3))
        if not bands or hides_rate or (self.has_summary and len(bands) > 1):
            term = "included" if self.inclusive else dice.choice(["tax", "tax", "tax_total"])
            return [self.row(term, bill.tax, Role.TAX)]
        name = style.say("tax") if style.odd(dice, 0.4) else style.cased(style.tax_name)
        name = style.say("included") if self.inclusive and dice.chance(0.7) else name
        shape = dice.choice(
            [
                "{0} {1}",
                "{0} {1}",
                "{0} ({1})",
                "{0} @ {1}",
                "{1} {0}",
                *["{0} {1} x {2}"] * style.wild,
            ]
        )
        rows = []
        for band in bands:
            base = style.money(band.net or ZERO, Role.BAND_NET, symbol=self.symbol)
            label = shape.format(name, style.percent(band.rate, places=self.places), base)
            roles = [Role.BAND_TAX, *[Role.TAX] * (len(bands) == 1)]
            rows.append((label + style.colon, style.money(band.tax, *roles, symbol=self.symbol)))
        if dice.chance(0.4 if len(bands) > 1 else 0.05 * style.wild):
            rows.append(self.row("tax_total", bill.tax, Role.TAX))
        return rows

    def _total(self) -> list[Row]:
        style, bill, dice = self.style, self.bill, self.dice
        if bill.total is None:
            return []
        rows, term = [], "total"
        if bill.rounding or (bill.rounding is not None and style.wild):
            if style.odd(dice, 0.7):
                before = bill.total - bill.rounding
                rows.append(
                    self.row("total", before, *[Role.TOTAL] * (not bill.rounding), variant=2)
                )
                term = "rounded_total"
            rows.append(self.row("rounding", bill.rounding, Role.ROUNDING))
            if rows[1:] and bill.kind is Kind.RECEIPT and dice.chance(0.12):
                return rows
        if bill.kind is Kind.CREDIT_NOTE and dice.chance(0.4):
            term = "credit_total"
        elif not bill.paid and style.odd(dice, 0.17):
            term = "due"
        label = "" if style.odd(dice, 0.03) else style.label(term)
        if bill.tax_bands and self.inclusive and style.odd(dice, 0.1):
            rate = style.percent(bill.tax_bands[0].rate)
            label = f"{style.cased('Total')} {style.say('included', 1)} {rate}"
        if bill.currency and style.odd(dice, 0.12):
            label = f"{style.say(term)} {dice.choice([bill.currency, f'({style.country.symbol})'])}"
        return [
            *rows,
            (label, style.money(bill.total, Role.TOTAL, symbol=not style.odd(dice, 0.25))),
        ]

    def with_balance(self, rows: list[Row]) -> list[Row]:
        """Add what was paid or brought forward, and what is left to pay."""
        style, bill, dice = self.style, self.bill, self.dice
        total = bill.total or ZERO
        if style.odd(dice, 0.1):
            owed = rounded(total * dice.randint(20, 400) / 100, bill.currency)
            settled = dice.choice([ZERO, ZERO, owed])
            forward = [self.row("forward", owed), *[self.row("paid", -owed)] * bool(settled)]
            roles = [Role.TOTAL] * bool(settled)
            balance = self.row("due", total + owed - settled, *roles, variant=1)
            if dice.chance(0.5):
                return [*rows, *forward, balance]
            return [*rows[:-1], *forward, self.row("new_charges", total, Role.TOTAL), balance]
        if bill.paid or style.odd(dice, 0.08):
            paid = bill.paid or ZERO
            rows = [*rows, self.row("paid", dice.choice([paid, -paid]), Role.PAID)]
            return [*rows, self.row("due", total - paid, *[Role.TOTAL] * (not paid), variant=1)]
        if style.odd(dice, 0.12):
            return [*rows, self.row("due", total, Role.TOTAL, variant=1)]
        return rows

    def as_paid(self) -> list[Row]:
        """An online shop's receipt ends with what was paid, and may show no other total."""
        rows = self.rows()
        kept = [row for row in rows if not has_role(row[1], Role.TOTAL)]
        paid = self.row("paid", self.bill.total or ZERO, Role.TOTAL, Role.PAID)
        return [*(rows if self.dice.chance(0.5) else kept), paid]

    def summary_is_whole(self) -> bool:
        """Whether the summary shows the total, and so could stand alone."""
        return any(has_role(text, Role.TOTAL) for row in self.summary() for text in row)

    def summary(self) -> list[list[str]]:
        """A small table of tax by rate, its headings first."""
        style, dice, bands = self.style, self.style.dice("summary"), self.bill.tax_bands
        if not self.has_summary:
            return []
        letters = dice.choice([["A", "B"], ["S", "Z"], ["SR", "ZR"], ["1", "2"], ["", ""]])
        if style.odd(dice, 0.3):
            letters = [
                f"{style.tax_name} {letter}".strip() for letter in dice.choice([letters, ["", ""]])
            ]
        joint = dice.choice([" ", " = ", " @ "] if letters[0] else [""])

        def figures(net: Decimal, tax: Decimal, band: bool, whole: bool) -> list[str]:
            is_all = tax == self.bill.tax
            adjustment = rounded(net * dice.choice([0, 2, -3]) / 100, self.bill.currency)
            return [
                style.money(net, *[Role.BAND_NET] * band, *[Role.NET] * whole, symbol=False),
                style.money(tax, *[Role.BAND_TAX] * band, *[Role.TAX] * is_all, symbol=False),
                style.money(
                    net + tax, *[Role.TOTAL] * (net + tax == self.bill.total), symbol=False
                ),
                style.money(net + adjustment, symbol=False),
                style.money(-adjustment, symbol=False),
            ]

        terms = ("tax_rate", "tax_base", "line_tax", "line_gross", "subtotal", "discount")
        sign = f"({style.country.symbol})" * style.odd(dice, 0.25)
        rows = [[style.say(term, 1) + sign * (term != "tax_rate") for term in terms]]
        if len(bands) == 1 and bands[0].rate and style.odd(dice, 0.15):
            bands = (*bands, TaxBand(ZERO, ZERO, ZERO))
        if dice.chance(0.4):
            rows[0][0] = style.say("tax_summary")
        for number, band in enumerate(bands):
            rate = style.percent(band.rate, places=self.places)
            rate = rate.rstrip(" %") if style.wild and style.seed % 5 == 0 else rate
            name = letters[number % 2] + joint + rate
            rows.append(
                [name, *figures(band.net or ZERO, band.tax, True, band.net == self.bill.net)]
            )
        if style.odd(dice, 0.35):
            sums = figures(self.bill.net or ZERO, self.bill.tax or ZERO, False, True)
            rows.append(
                [
                    dice.choice(
                        [style.cased("Total"), style.say("total"), "", self.bill.currency or ""]
                    ),
                    *sums,
                ]
            )
        order: tuple[int, ...] = dice.choice(
            [(0, 1, 2)] * 4 + [(0, 1, 2, 3)] * 2 + [(0, 2, 1, 3), (1, 0, 2)]
        )
        if self.bill.kind is not Kind.RECEIPT and style.odd(dice, 0.25):
            order = dice.choice([(4, 5, 1, 2, 0, 3), (0, 4, 5, 1, 2), (4, 5, 1, 0, 2)])
        return [[row[column] for column in order] for row in rows]


def counted(style: HouseStyle, dice: Dice) -> Row:
    """A total that is not money."""
    count = sum(line.quantity or 1 for line in style.bill.lines)
    shown = Decimal(count).quantize(Decimal("0.01")) if dice.chance(0.25) else Decimal(count)
    return style.label("count"), style.figure(shown)
