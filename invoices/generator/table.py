"""An invoice's lines, under their column headings."""

from collections.abc import Sequence
from decimal import Decimal

from invoices.generator.blocks import CENTRE, LEFT, RIGHT, Block, tagged
from invoices.generator.clutter import prose, stray_fact
from invoices.generator.house_style import HouseStyle
from invoices.money import ZERO, rounded
from invoices.reading.fields.candidates import Role
from invoices.reading.values import Line

_WORDY = {"position", "sku", "description", "unit", "date"}


class Table:
    """`amounts` are what the lines show, which holds tax when prices include it."""

    def __init__(self, style: HouseStyle, width: float, amounts: Sequence[Decimal]) -> None:
        self.style, self.width, self.font = style, width, style.font
        self.dice = dice = style.dice("table")
        self.symbol = dice.chance(0.45)
        self.places = dice.choice([0, 0, 0, 0, 2, 2, *[1, 3, 4] * style.wild])
        self.unit_with_quantity = style.odd(dice, 0.15)
        self.padding = dice.uniform(0 if style.wild else 3, 9)
        self.rules, self.tinted = dice.chance(0.4), dice.chance(0.6)
        self.level = dice.choice([0.5, 1]) if style.odd(dice, 0.15) else 0
        self.detailed = style.odd(dice, 0.35)
        self.own_row = dice.choice([-1, 1]) if style.odd(dice, 0.14) else 0
        self.figure_side = dice.choice([LEFT, CENTRE]) if style.odd(dice, 0.2) else RIGHT
        self.has_headings = not style.odd(dice, 0.07)
        self.columns = self._columns()
        self.cells = [
            self._cells(number, line, amount)
            for number, (line, amount) in enumerate(zip(style.bill.lines, amounts, strict=True), 1)
        ]
        self.spans = self._spans()

    def _columns(self) -> list[str]:
        style, dice, lines = self.style, self.dice, self.style.bill.lines
        rates = {line.tax_rate for line in lines}
        is_priced = any(line.quantity is not None for line in lines) and not style.odd(dice, 0.15)
        wanted = {
            "position": dice.chance(0.3),
            "date": style.odd(dice, 0.1),
            "sku": any(line.sku for line in lines) and not style.odd(dice, 0.65),
            "description": True,
            "ordered": style.odd(dice, 0.07),
            "quantity": is_priced and not style.odd(dice, 0.04),
            "unit": is_priced and any(line.unit for line in lines) and not style.odd(dice, 0.7),
            "unit_price": is_priced and not style.odd(dice, 0.07),
            "line_discount": is_priced and style.odd(dice, 0.13),
            "tax_rate": (dice.chance(0.3) or len(rates) > 1) and None not in rates,
            "line_tax": style.odd(dice, 0.12),
            "amount": True,
            "line_gross": style.odd(dice, 0.12),
        }
        columns = [name for name, is_wanted in wanted.items() if is_wanted]
        moves = (
            ("quantity", "description", 0, 0.22),
            ("unit_price", "quantity", 0, 0.14 * style.wild),
            ("tax_rate", "amount", 1, 0.25),
            ("line_tax", "amount", 1, 0.8 if wanted["line_gross"] else 0.3),
        )
        for column, neighbour, offset, probability in moves:
            if dice.chance(probability) and {column, neighbour} <= set(columns):
                columns.remove(column)
                columns.insert(columns.index(neighbour) + offset, column)
        return columns

    def _cells(self, number: int, line: Line, amount: Decimal) -> dict[str, str]:
        style, dice, currency = self.style, self.dice, self.style.bill.currency
        price, quantity, discount = line.unit_price, "", ""
        if line.quantity and amount != line.net:
            price = rounded(amount / line.quantity, currency)
        if price and "line_discount" in self.columns and dice.chance(0.7):
            share = dice.choice([20, 50, 10])
            full = rounded(price * 100 / (100 - share), currency)
            in_money = style.money(full - price, symbol=self.symbol, signed=False)
            price, discount = full, style.percent(Decimal(share)) if style.seed % 3 else in_money
        if line.quantity is not None:
            exact = line.quantity.quantize(Decimal(1).scaleb(-self.places))
            shown = exact if exact == line.quantity else line.quantity
            is_minus = (line.quantity < 0) != style.is_negated
            quantity = "-" * is_minus + tagged(style.figure(shown), Role.QUANTITY)
            quantity += f" {line.unit}" * (self.unit_with_quantity and "unit" not in self.columns)
        tax = rounded(line.net * (line.tax_rate or ZERO) / 100, currency)
        minus = "-" if price and price < 0 else ""
        cells = {
            "position": str(number),
            "date": style.some_date(dice),
            "sku": tagged(line.sku, Role.SKU),
            "description": line.description,
            "ordered": str(dice.choice([int(line.quantity or 1), dice.randint(0, 30)])),
            "quantity": quantity,
            "unit": line.unit,
            "unit_price": minus
            + style.money(price, Role.UNIT_PRICE, symbol=self.symbol, signed=False)
            if price is not None
            else "",
            "line_discount": discount,
            "tax_rate": style.percent(
                line.tax_rate or ZERO, Role.LINE_RATE, places=self.places % 3
            ),
            "line_tax": style.money(tax, symbol=self.symbol),
            "amount": style.money(amount, Role.LINE_AMOUNT, symbol=self.symbol),
            "line_gross": style.money(line.net + tax, symbol=self.symbol),
        }
        if style.wild and style.seed % 11 == 0:
            cells["date"] += f" - {style.some_date(dice)}"
            cells["tax_rate"] += f" {dice.choice([style.tax_name, 'S', '(A)'])}"
        elif style.wild and style.seed % 4 == 0:
            cells["tax_rate"] = cells["tax_rate"].rstrip(" %")
        return cells

    def _heading(self, column: str) -> list[str]:
        text = self.style.say(column)
        if column in {"amount", "unit_price"} and not self.symbol and self.style.seed % 3 == 0:
            text += f" ({self.style.bill.currency})" if self.style.bill.currency else ""
        narrow = 30 if self.style.wild and self.style.seed % 7 == 0 else 62
        return self.font.bold().wrap(text, 200 if column == "description" else narrow)

    def _spans(self) -> dict[str, tuple[float, float]]:
        """Each column's left edge and width. The type shrinks until the columns fit."""
        gap = self.dice.uniform(9 if self.style.wild else 16, 34)
        while True:
            widths = {
                column: max(
                    *map(self.font.bold().width, self._heading(column)),
                    *(self.font.width(cells[column]) for cells in self.cells),
                    1,
                )
                for column in self.columns
                if column != "description"
            }
            spare = self.width - sum(widths.values()) - gap * len(widths)
            if spare > 0.27 * self.width or self.font.size < 4:
                break
            gap, self.font = max(gap * 0.8, self.font.size * 1.3), self.font.scaled(0.96)
        widths["description"] = spare
        spans, x = {}, 0.0
        for column in self.columns:
            spans[column] = (x, widths[column])
            x += widths[column] + gap
        return spans

    def write(self, block: Block, column: str, y: float, text: str, *, bold: bool = False) -> None:
        left, width = self.spans[column]
        side = LEFT if column in _WORDY else self.figure_side
        block.write(left + side * width, y, text, self.font.bold() if bold else self.font, side)

    def headings(self) -> Block:
        block = Block(self.width)
        for column in self.columns if self.has_headings and self.cells else ():
            for number, text in enumerate(self._heading(column)):
                self.write(block, column, number * self.font.size * 1.15, text, bold=True)
        return block.ruled(tinted=self.tinted) if block.runs else block

    def rows(self) -> list[Block]:
        return [self._row(cells) for cells in self.cells]

    def _row(self, cells: dict[str, str]) -> Block:
        block, font = Block(self.width), self.font
        room = self.spans["description"][1]
        texts = [tagged(text, Role.DESCRIPTION) for text in font.wrap(cells["description"], room)]
        level = (
            self.level * (len(texts) - 1)
            if not self.own_row
            else max(self.own_row * len(texts), -1)
        )
        for _ in range(self.dice.choice([0, 1, 1, 2, 4]) * self.detailed):
            details = [
                self.style.sentence(self.dice, "detail"),
                " ".join(stray_fact(self.style, self.dice)),
            ]
            texts += font.wrap(self.dice.choice([*details, prose(self.style, self.dice, 6)]), room)
        top = self.padding / 2 + (font.line if level < 0 else 0)
        for number, text in enumerate(texts):
            self.write(block, "description", top + number * font.line, text)
        if self.own_row and "description" in self.columns[1:] and self.style.seed % 2:
            # The article's code has the description's column on the row of figures.
            self.write(block, "description", top + level * font.line, self.dice.code())
        if self.detailed and "sku" in self.columns and self.dice.chance(0.4):
            self.write(block, "sku", top + (level + 1) * font.line, self.dice.code())
        for column in self.columns:
            if column != "description":
                self.write(block, column, top + level * font.line, cells[column])
        block.height += self.padding / 2
        return block.ruled() if self.rules else block
