"""Sets a bill as a till receipt."""

from decimal import ROUND_CEILING, Decimal

from invoices.generator.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Document,
    Font,
    aligned,
    grid,
    has_role,
    lines,
    tagged,
)
from invoices.generator.clutter import prose, stray_fact
from invoices.generator.countries import phrases
from invoices.generator.facts import number_label
from invoices.generator.house_style import HouseStyle
from invoices.generator.letterhead import two_lines
from invoices.generator.parties import business_name, party, person
from invoices.generator.totals import Row, Totals, counted
from invoices.money import ZERO, rounded
from invoices.reading.fields.candidates import Role
from invoices.reading.values import Line

MARGIN = 14


def till_receipt(style: HouseStyle) -> Document:
    roll = _Roll(style)
    roll.shop()
    roll.sale()
    roll.items()
    roll.sums()
    roll.ending()
    page = Block()
    page.put(MARGIN, 2 * MARGIN, roll.paper)
    return Document(page.width + MARGIN, page.height + 2 * MARGIN, [page])


class _Roll:
    def __init__(self, style: HouseStyle) -> None:
        self.style, self.bill = style, style.bill
        self.dice = dice = style.dice("till")
        face = dice.choice(["Courier", "Courier-Bold", "Helvetica"])
        self.font = Font(face, 9, dice.uniform(1.1 if style.wild else 1.25, 1.55))
        self.width = 5.4 * dice.randint(32 if style.wild else 42, 48)
        self.paper = Block(self.width)
        self.side = LEFT if style.odd(dice, 0.15) else CENTRE
        adds_tax = style.country.code in {"US", "CA"} or style.odd(dice, 0.3)
        self.totals = Totals(style, inclusive=not adds_tax)
        self.dated_at_end = dice.chance(0.3)
        self.rule = dice.choice(["-", "=", "", ""])

    def centre(self, *texts: str, scale: float = 1) -> None:
        font = self.font.bold(scale) if scale != 1 else self.font
        widest = max(map(font.width, texts), default=0)
        block = lines(texts, font.scaled(min(self.width / max(widest, 1), 1)), self.side)
        self.paper.put(0, self.paper.height, aligned(block, self.width, self.side))

    def across(self, *cells: tuple[float, str, float], font: Font | None = None) -> None:
        """Each cell is its place along the line, its text and its alignment."""
        y, edge, font = self.paper.height, -9.0, font or self.font
        for place, text, align in cells:
            left = max(place * self.width - align * font.width(text), edge + font.size)
            self.paper.write(max(left, 0), y, text, font)
            edge = max(left, 0) + font.width(text) if text else edge

    def pause(self) -> None:
        if self.rule:
            self.paper.put(0, self.paper.height + 4, Block(self.width).ruled())
        self.paper.height += self.dice.uniform(2, 10)

    def shop(self) -> None:
        style, dice, name = self.style, self.dice, self.bill.supplier or ""
        who = party(name, style.country, placeless=bool(self.bill.other_date))
        name = name.upper() if style.odd(dice, 0.65) else name
        marked, large = tagged(name, Role.SUPPLIER), dice.choice([1, 1, 1.2, 1.5, 1.9])
        for _ in range(dice.choice([1, 1, 2, 3]) * style.odd(dice, 0.3)):
            strays = [person(dice, style.language).lower(), dice.code(), dice.filled("@")]
            strays += [style.phrase(dice, "slogan"), prose(style, dice, 5)]
            strays += [style.say(term, 1) for term in ("receipt", "invoice", "greeting")]
            self.centre(dice.choice(strays), scale=dice.uniform(0.9, 1.8))
            self.paper.height += dice.uniform(0, 25)
        has_legal_form = any(
            name.upper().endswith(each.upper()) for each in style.country.legal_forms
        )
        if style.odd(dice, 0.35 if has_legal_form else 0.05):
            other = [
                dice.made_up_word(),
                dice.choice([style.phrase(dice, "shop"), dice.made_up_word(), ""]),
            ]
            brand = other if has_legal_form and dice.chance(0.6) else name.split()[:1]
            roles = [Role.SUPPLIER] * (brand is not other)
            self.centre(
                tagged(style.cased(" ".join(brand).strip()), *roles), scale=dice.uniform(1, 2.4)
            )
            branch = (
                f"{' '.join(brand).strip()} {dice.made_up_word()} {style.phrase(dice, 'street')}"
            )
            self.centre(style.cased(dice.choice([style.slogan(dice), branch])) * dice.chance(0.4))
            lead_in = dice.choice(["Owned by", "Operated by", dice.made_up_word() + ":"])
            marked, large = f"{lead_in} " * dice.chance(0.15) + marked, 1
        registration = dice.filled(dice.choice(["(######-@)", "(@@#######-@)", "#######-@"]))
        if style.odd(dice, 0.06):
            self.centre(style.sentence(dice, "welcome", supplier=marked))
        elif style.odd(dice, 0.14):
            self.centre(*two_lines(name), scale=large)
        elif style.odd(dice, 0.14):
            self.centre(f"{marked} {dice.choice([registration, f'#{dice.randint(10, 9999)}'])}")
        else:
            self.centre(marked, scale=large)
        details = [
            dice.choice([registration, f"{style.label('registration')} {registration}"])
            * style.odd(dice, 0.8 if style.country.code == "MY" else 0.1),
            style.cased(style.slogan(dice)) * style.odd(dice, 0.1),
            style.cased(f"{name.split()[0]} {dice.made_up_word()}") * style.odd(dice, 0.12),
            f"{dice.made_up_word()} {style.phrase(dice, 'street')}" * style.odd(dice, 0.25),
            *(style.cased(text) * (not style.odd(dice, 0.1)) for text in who.address),
            style.cased(f"{dice.made_up_word()} {dice.made_up_word()}") * style.odd(dice, 0.2),
            (f"{style.label('phone')} " * dice.chance(0.7) + who.phone)
            * (dice.chance(0.8) and bool(who.phone)),
            dice.choice([who.website, who.email]) * dice.chance(0.2),
        ]
        if number := tagged(self.bill.supplier_tax_number or "", Role.TAX_NUMBER):
            details.append(f"{dice.choice(style.country.tax_labels)}{style.colon} {number}")
        self.centre(*(tagged(text, Role.LETTERHEAD) for text in details))
        if style.odd(dice, 0.1):
            self.centre(style.cased(f"{dice.made_up_word()} {style.phrase(dice, 'shop')}"))
        self.pause()

    def moment(self) -> str:
        if not self.bill.date:
            return ""
        style, dice = self.style, self.dice
        time = f"{dice.randint(7, 21):02}:{dice.randrange(60):02}" + dice.choice(
            ["", ":07", " PM" * style.wild]
        )
        date = style.date(self.bill.date, Role.DATE)
        moment = dice.choice([f"{date} {time}"] * 4 + [date, f"{time}   {date}"])
        return f"{style.label('date')} {moment}" if dice.chance(0.45) else moment

    def sale(self) -> None:
        style, dice = self.style, self.dice
        if dice.chance(0.6) or not style.wild:
            title = style.say("invoice" if style.odd(dice, 0.5) else "receipt")
            self.centre(
                tagged(dice.choice(["{}", "{}", "*** {} ***"]).format(title.upper()), Role.TITLE)
            )
        facts = [
            f"{style.label('till_ref', variant)} "
            + dice.choice(
                [dice.filled("##"), dice.filled("####"), dice.code(), dice.made_up_word()]
            )
            for variant in range(dice.randint(0, 5) if style.wild else 0)
        ]
        if self.bill.number and not style.odd(dice, 0.3):
            facts.append(f"{number_label(style, dice)} {tagged(self.bill.number, Role.NUMBER)}")
        if self.bill.po_number:
            facts.append(
                f"{style.label('po_number')} {tagged(self.bill.po_number, Role.PO_NUMBER)}"
            )
        facts += [] if self.dated_at_end else [self.moment()]
        if style.odd(dice, 0.08):
            facts.append(f"{style.label('buyer')} {business_name(dice, style.country)}")
        facts += [" ".join(stray_fact(style, dice))] * style.odd(dice, 0.3)
        dice.shuffle(facts)
        while facts:
            first = facts.pop()
            fits = facts and self.font.width(first + facts[-1]) < self.width - 12
            second = facts.pop() if fits and dice.chance(0.6) else ""
            self.across((0, first, LEFT), (1, second, RIGHT))
        self.pause()

    def items(self) -> None:
        style, dice = self.style, self.dice
        shape = dice.choice(
            ["counted", "columns", "under", *["two rows", "two rows", "plain"] * style.wild]
        )
        rates = list(dict.fromkeys(line.tax_rate for line in self.bill.lines))
        letters = dice.choice(
            [[" A", " B"], [" S", " Z"], [" SR", " ZR"], [" T", " F"], ["", ""], ["", ""]]
        )
        if shape in {"columns", "two rows"} or dice.chance(0.2):
            terms = {"description": 0, "quantity": 0.55, "unit_price": 0.76, "amount": 1}
            self.across(*((x, style.say(term)[:11], min(x * 2, 1)) for term, x in terms.items()))
        for line, amount in zip(self.bill.lines, self.totals.line_amounts, strict=True):
            letter = letters[rates.index(line.tax_rate) % 2]
            self._item(shape, line, amount, letter)
            if style.odd(dice, 0.06):
                self.across((0.1, style.sentence(dice, "detail")[:26], LEFT))
            for _ in range(dice.randint(1, 3) * style.odd(dice, 0.05)):
                free = style.money(ZERO, symbol=self.totals.symbol) * (style.seed % 2)
                self.across((0.1, style.cased(dice.made_up_word()), LEFT), (1, free, RIGHT))
        self.pause()

    def _item(self, shape: str, line: Line, amount: Decimal, letter: str) -> None:
        style, count = self.style, line.quantity or Decimal(1)
        name = tagged(style.cased(line.description), Role.DESCRIPTION)
        quantity = tagged(style.figure(count), Role.QUANTITY)
        price = style.money(
            rounded(amount / count, self.bill.currency), Role.UNIT_PRICE, symbol=False
        )
        total = (
            1.0,
            style.money(amount, Role.LINE_AMOUNT, symbol=self.totals.symbol) + letter,
            RIGHT,
        )
        is_long = self.font.width(name) > (0.42 if shape == "columns" else 0.62) * self.width
        if shape == "two rows" or is_long:
            code = (0.0, tagged(line.sku, Role.SKU) * (style.seed % 2), LEFT)
            figures = [
                code,
                (0.52, quantity + " x" * (style.seed % 3 == 0), RIGHT),
                (0.72, price, RIGHT),
                total,
            ]
            rows = [[(0.0, name, LEFT)], figures]
            for row in rows[:: -1 if style.wild and style.seed % 5 == 0 else 1]:
                self.across(*row)
        elif shape == "columns":
            self.across((0, name, LEFT), (0.52, quantity, RIGHT), (0.72, price, RIGHT), total)
        elif shape == "counted":
            self.across((0, f"{quantity}{'x' * (style.seed % 3 == 0)} {name}", LEFT), total)
        else:
            self.across((0, name, LEFT), total)
            if shape == "under" and count != 1:
                self.across((0.08, f"{quantity} {'@x'[style.seed % 2]} {price}", LEFT))

    def _payment(self) -> list[Row]:
        style, dice, total = self.style, self.dice, self.bill.total or ZERO
        if style.odd(dice, 0.1):
            return []
        if dice.chance(0.4):
            change = [self.totals.row("change", ZERO, Role.CHANGE)] * dice.chance(0.3)
            return [self.totals.row("card", total, Role.TENDERED, Role.TOTAL), *change]
        note = dice.choice([1, 5, 10, 10, 50, 50, 100])
        given = total if dice.chance(0.25) else (total / note).quantize(1, ROUND_CEILING) * note
        return [
            self.totals.row("cash", given, Role.TENDERED, *[Role.TOTAL] * (given == total)),
            *[self.totals.row("cash", given, Role.TENDERED, variant=1)] * style.odd(dice, 0.08),
            *[self.totals.row("change", given - total, Role.CHANGE)]
            * (given > total or dice.chance(0.7)),
        ]

    def sums(self) -> None:
        style, dice = self.style, self.dice
        rows = self.totals.rows()
        payment = self._payment()
        cut = len(rows) - (style.odd(dice, 0.4) and has_role(rows[-1][1], Role.TAX))
        rows[cut:cut] = payment
        if style.odd(dice, 0.35):
            rows.insert(dice.choice([0, 0, len(rows)]), counted(style, dice))
        if style.odd(dice, 0.2):
            share = (self.bill.total or ZERO) * dice.choice([0, dice.randint(3, 150)]) / 100
            saving = self.totals.row("saving", rounded(share, self.bill.currency))
            rows.insert(dice.choice([len(rows), dice.randrange(len(rows))]), saving)
        place, side = dice.choice(
            [(0, LEFT), (0, LEFT), (0.25, LEFT), (0.7, RIGHT), (0.4 * style.wild, LEFT)]
        )
        edge, large = dice.choice([1, 1, 0.93]), dice.choice([1, 1, 1.2, 1.5])
        for label, value in rows:
            is_total = has_role(value, Role.TOTAL) and (label, value) not in payment
            font = self.font.bold(large if len(label) < 14 else 1) if is_total else self.font
            aside = " ".join(counted(style, dice)) * (place > 0.2 and style.odd(dice, 0.12))
            self.across((0, aside, LEFT), (place, label, side), (edge, value, RIGHT), font=font)
            self.paper.height += 6 * dice.chance(0.15)
        self.pause()
        if summary := self.totals.summary():
            if dice.chance(0.4):
                self.centre(style.say("tax_summary", 1))
            block = grid(
                summary, [self.font] * 40, [LEFT, RIGHT, RIGHT, RIGHT], dice.uniform(12, 36)
            )
            self.paper.put(0, self.paper.height, block)
            self.pause()

    def ending(self) -> None:
        style, dice = self.style, self.dice
        if style.odd(dice, 0.2):
            for variant in range(5, dice.randint(7, 11)):
                self.across((0, style.label("till_ref", variant), LEFT), (1, dice.code(), RIGHT))
            label, value = self.totals.row("total", self.bill.total or ZERO, Role.TOTAL, variant=3)
            self.across((0, label, LEFT), (1, value, RIGHT))
        if self.dated_at_end or style.odd(dice, 0.12):
            self.centre(self.moment() + f"   {dice.code()}" * style.odd(dice, 0.5))
        for _ in range(dice.choice([0, 1, 2, 3, 5, 12]) if style.wild else 0):
            text = style.sentence(dice, dice.choice(["farewell", "farewell", "note"]))
            text = dice.choice(
                [text, text, prose(style, dice, 7), " ".join(stray_fact(style, dice))]
            )
            self.centre(*self.font.wrap(style.cased(text), self.width))
        if style.odd(dice, 0.12):
            name = tagged(self.bill.supplier or "", Role.SUPPLIER)
            self.centre(style.sentence(dice, "welcome", supplier=name))
        if style.odd(dice, 0.06):
            self.centre(f"Powered by {business_name(dice, style.country)}")
        self.centre(style.cased(phrases(style.language)["farewell"][0]))
