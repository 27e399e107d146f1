"""Sets a bill as an invoice of one or more pages."""

from collections.abc import Iterator

from invoices.generator.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Document,
    aligned,
    beside,
    grid,
    has_role,
    lines,
    stack,
    tagged,
)
from invoices.generator.clutter import prose, stray_block
from invoices.generator.facts import number_label
from invoices.generator.house_style import Dice, HouseStyle
from invoices.generator.letterhead import Letterhead
from invoices.generator.parties import business_name
from invoices.generator.table import Table
from invoices.generator.totals import Row, Totals, counted
from invoices.money import ZERO
from invoices.reading.fields.candidates import Role

COLOURS = (
    (0.1, 0.2, 0.45),
    (0.05, 0.35, 0.3),
    (0.5, 0.12, 0.12),
    (0.15, 0.15, 0.15),
    (0.3, 0.2, 0.5),
)


class _Pages:
    """Blocks that flow down the page and on to the next."""

    def __init__(self, style: HouseStyle, head: Letterhead, depth: float) -> None:
        self.style, self.head, self.foot = style, head, head.foot()
        self.depth = depth
        dice = style.dice("pages")
        self.repeats_top, self.carries = style.odd(dice, 0.3), style.odd(dice, 0.3)
        self.names_itself = not style.odd(dice, 0.4)
        self.bodies = [head.top()]

    def fits(self, block: Block, gap: float) -> bool:
        return self.bodies[-1].height + gap + block.height < self.depth - self.foot.height - 36

    def turn(self) -> None:
        label = number_label(self.style, self.style.dice("facts"))
        running = [
            self.head.name * (not self.style.wild or self.style.seed % 2),
            f"{label} {self.head.facts.number}"
            * (bool(self.head.facts.number) and self.names_itself),
        ]
        blocks = [lines([text], self.style.font) for text in running]
        top = self.head.top() if self.repeats_top else beside(blocks, self.head.width)
        top.height += 14
        self.bodies.append(top)

    def add(self, block: Block, gap: float) -> None:
        if block.runs:
            if not self.fits(block, gap):
                self.turn()
            self.bodies[-1].put(0, self.bodies[-1].height + gap, block)

    def finished(self, margin: float) -> list[Block]:
        dice, pages = self.style.dice("page numbers"), []
        shape = dice.choice(["{} {} / {}", "{} {}/{}", "{} {}"])
        is_numbered = dice.chance(0.3) or (len(self.bodies) > 1 and not self.style.odd(dice, 0.3))
        for number, body in enumerate(self.bodies, 1):
            body.put(0, self.depth - self.foot.height - 14, self.foot)
            text = shape.format(self.style.say("page"), number, len(self.bodies)) * is_numbered
            body.write(self.head.width, self.depth - 8, text, self.style.font.scaled(0.85), RIGHT)
            pages.append(Block())
            pages[-1].put(margin, margin, body)
        return pages


def invoice(style: HouseStyle) -> Document:
    dice = style.dice("invoice")
    paper = (612, 792) if style.country.code in {"US", "CA", "MX"} else (595, 842)
    margin, gap, colour = dice.uniform(34, 62), dice.uniform(10, 26), dice.choice(COLOURS)
    head = Letterhead(style, paper[0] - 2 * margin)
    totals = Totals(style, inclusive=style.odd(dice, 0.12))
    table = Table(style, head.width, totals.line_amounts)
    pages = _Pages(style, head, paper[1] - 2 * margin)

    if head.facts.is_all:
        return Document(*paper, pages.finished(margin), colour)
    rows = totals.as_paid() if head.facts.is_paid_receipt else totals.with_balance(totals.rows())
    for block in _opening(style, head):
        pages.add(block, gap)
    if style.odd(dice, 0.07):
        pages.add(_sums(rows, style, head.width), gap)
        rows = rows * dice.chance(0.5)
    if style.odd(dice, 0.08):
        pages.turn()
    _add_table(pages, table, totals, gap)
    if style.odd(dice, 0.12):
        pages.add(_column_totals(table, totals, dice), 2)
    drop = dice.uniform(2 if style.wild else 8, 18) + dice.uniform(20, 200) * style.odd(dice, 0.25)
    for number, block in enumerate(_closing(rows, totals, head)):
        pages.add(block, gap if number else drop)
    if style.odd(dice, 0.07):
        pages.turn()
        small_print = [
            style.sentence(dice, "aside") if dice.chance(0.2) else prose(style, dice, 12)
            for _ in range(24)
        ]
        paragraphs = [style.slogan(dice), *(" ".join(small_print[n::5]) for n in range(5))]
        pages.add(_paragraph(paragraphs, style, head.width), gap)
    return Document(*paper, pages.finished(margin), colour)


def _opening(style: HouseStyle, head: Letterhead) -> Iterator[Block]:
    dice, bill = style.dice("opening"), style.bill
    if style.odd(dice, 0.35):
        names = [dice.choice(["note", "aside"]) for _ in range(dice.randint(1, 3))]
        yield _paragraph([style.sentence(dice, name) for name in names], style, head.width)
    if style.odd(dice, 0.2):
        yield stray_block(style, dice, head.width)
    if bill.total and bill.due_date and not bill.paid and style.odd(dice, 0.1):
        total, due = style.money(bill.total, Role.TOTAL), style.date(bill.due_date, Role.DUE_DATE)
        yield lines([f"{total} {style.say('due_date', 2).lower()} {due}"], style.font.bold(1.4))


def _closing(rows: list[Row], totals: Totals, head: Letterhead) -> Iterator[Block]:
    style, font = head.style, head.font
    dice = style.dice("closing")
    sides, gap = [LEFT, *[RIGHT] * 5], dice.uniform(16, 32)
    summary = grid(totals.summary(), [font.bold(), *[font] * 40], sides, gap)
    notes = _paragraph(_notes(style, head), style, head.width * dice.choice([0.42, 1]))
    if totals.summary_is_whole() and style.odd(dice, 0.4):
        rows = []
    sums = _sums([counted(style, dice)] * style.odd(dice, 0.1) + rows, style, head.width)
    aside = summary if summary.runs else notes
    if dice.chance(0.4) and aside.width + 20 < min((run.x for run in sums.runs), default=0):
        sums.put(0, dice.uniform(0, 8), aside)
        yield from (sums, *[notes] * (aside is summary))
    else:
        yield from (summary, sums, notes) if dice.chance(0.5) else (sums, summary, notes)
    yield lines(head.bank_details(dice), font)
    if style.bill.paid and style.odd(dice, 0.3):
        yield _payments(style, dice)
    for _ in range(dice.randint(1, 3) * style.odd(dice, 0.35)):
        yield stray_block(style, dice, head.width)
    if style.odd(dice, 0.08) and not style.bill.paid:
        yield _payment_slip(style, head, dice)
    if style.odd(dice, 0.1):
        payee = head.name if dice.chance(0.6) else business_name(dice, style.country)
        yield lines([style.label("remit_to"), payee, *head.supplier.address], font)


def _add_table(pages: _Pages, table: Table, totals: Totals, gap: float) -> None:
    pages.add(table.headings(), gap)
    first_gap, carried = (0 if table.has_headings else gap), ZERO
    for row, amount in zip(table.rows(), totals.line_amounts, strict=True):
        if not pages.fits(row, 14):
            note = Block()
            if pages.carries:
                label, printed = totals.row("carried", carried)
                table.write(note, "description", 0, label)
                table.write(note, "amount", 0, printed)
            pages.bodies[-1].put(0, pages.bodies[-1].height, note)
            pages.turn()
            pages.add(Block() if table.style.odd(table.dice, 0.2) else table.headings(), 4)
            pages.add(note, 0)
        pages.add(row, first_gap)
        first_gap, carried = 0, carried + amount


def _column_totals(table: Table, totals: Totals, dice: Dice) -> Block:
    style, bill, block = table.style, table.style.bill, Block()
    is_whole = not bill.charges and not totals.inclusive
    cells = {
        "description": dice.choice([style.say("subtotal", 2), style.cased("Total"), ""]),
        "quantity": counted(style, dice)[1],
        "amount": style.money(
            sum(totals.line_amounts, ZERO), Role.SUBTOTAL, *[Role.NET] * is_whole
        ),
        "line_tax": style.money(bill.tax or ZERO, Role.TAX) * is_whole,
        "line_gross": style.money(bill.total or ZERO, Role.TOTAL) * is_whole,
    }
    for column in table.columns:
        table.write(block, column, 0, cells.get(column, ""), bold=True)
    return block


def _sums(rows: list[Row], style: HouseStyle, width: float) -> Block:
    dice, font = style.dice("sums"), style.font
    font = font._replace(leading=font.leading * dice.uniform(1, 1.3))
    strong = font.bold(dice.choice([1, 1, 1.15]))
    fonts = [strong if has_role(value, Role.TOTAL) else font for _, value in rows]
    if style.odd(dice, 0.12) and 0 < len(rows) < 7:
        across = [[label.rstrip(": ") for label, _ in rows], [value for _, value in rows]]
        block = grid(across, [font.bold(), font], [dice.choice([RIGHT, CENTRE])] * 7, 20)
    elif style.odd(dice, 0.07):
        block = lines([" ".join(row).strip() for row in rows], font, dice.choice([LEFT, RIGHT]))
    else:
        gap = dice.uniform(200, 300) if style.odd(dice, 0.2) else dice.uniform(14, 80)
        block = grid(rows, fonts, [dice.choice([LEFT, RIGHT]), RIGHT], gap)
    return aligned(block, width, LEFT if style.odd(dice, 0.08) else RIGHT)


def _notes(style: HouseStyle, head: Letterhead) -> list[str]:
    dice, bill = style.dice("notes"), style.bill
    notes = [style.phrase(dice, "note")] * dice.chance(0.7)
    if bill.reverse_charge:
        notes.append(style.say("reverse_charge"))
    if bill.due_date and (head.facts.due_in_terms or style.odd(dice, 0.1)):
        due = style.date(bill.due_date, Role.DUE_DATE)
        total = style.money(
            (bill.total or ZERO) - (bill.paid or 0), *[Role.TOTAL] * (not bill.paid)
        )
        notes.append(style.sentence(dice, "pay_by", due=due, total=total))
    if bill.due_date and bill.date and bill.due_date > bill.date and not bill.other_date:
        days = str((bill.due_date - bill.date).days)
        notes += [style.sentence(dice, "pay_within", days=days)] * dice.chance(0.3)
    number, supplier = tagged(bill.number or "", Role.NUMBER), head.name
    odds = {
        "early_payment": 0.15,
        "aside": 0.35,
        "quote_number": 0.12,
        "sold_by": 0.15,
        "note": 0.3,
    }
    for name, probability in odds.items():
        if style.odd(dice, probability):
            notes.insert(
                dice.randint(0, len(notes)),
                style.sentence(dice, name, number=number, supplier=supplier),
            )
    return notes


def _payment_slip(style: HouseStyle, head: Letterhead, dice: Dice) -> Block:
    """On the slip that goes back with the money, "To" is the supplier."""
    payee = [
        f"{style.label(dice.choice(['buyer', 'remit_to']), 5)} {head.name}",
        *head.supplier.address,
    ]
    pairs = [
        (style.label("buyer", 6), tagged(head.buyer.name, Role.ADDRESSEE)),
        (number_label(style, dice), head.facts.number),
        (style.label("due", 3), style.money(style.bill.total or ZERO, Role.TOTAL)),
    ]
    left = stack(
        [lines([style.say("payment_slip")], style.font.bold(1.5)), lines(payee, style.font)], 6
    )
    return beside([left, grid(pairs, [style.font] * 3, [LEFT, LEFT], 20)], head.width)


def _payments(style: HouseStyle, dice: Dice) -> Block:
    headings = [style.say(term, 3) for term in ("date", "bare_number", "terms", "amount")]
    amount = style.money(dice.choice([1, -1]) * (style.bill.paid or ZERO), Role.PAID)
    payment = [style.some_date(dice), dice.code(), style.say("card"), amount]
    table = grid([headings, payment], [style.font.bold(), style.font], [LEFT] * 3 + [RIGHT], 50)
    return stack([lines([style.say("paid", 2)], style.font.bold(1.2)), table], 4)


def _paragraph(sentences: list[str], style: HouseStyle, width: float) -> Block:
    return stack(lines(style.font.wrap(text, width), style.font) for text in sentences)
