"""What a layout leaves out of a bill, and what a reader gets wrong."""

from dataclasses import replace

from invoices.content import BillContent, LineContent
from invoices.generator.house_style import Dice


def misread(bill: BillContent, dice: Dice) -> BillContent:
    lost = {"sku": 0.5, "unit": 0.4, "tax_rate": 0.4, "quantity": 0.06}
    columns = {name for name, chance in lost.items() if dice.chance(chance)}
    is_photo = dice.chance(0.15)
    lines = [_line(line, columns, dice, is_photo=is_photo) for line in bill.lines]
    if dice.chance(0.02):
        lines = [LineContent(description="", net=bill.lines_net)]
    elif len(lines) > 2 and dice.chance(0.005):
        lines.pop()
    return replace(
        bill,
        lines=tuple(lines),
        number="" if dice.chance(0.02) else _smudged(bill.number, dice, 0.03 * is_photo),
        po_number="" if dice.chance(0.06) else _smudged(bill.po_number, dice, 0.02 * is_photo),
        addressee="" if dice.chance(0.2) else _smudged(bill.addressee, dice, 0.03 * is_photo),
        date=None if dice.chance(0.005) else bill.date,
        total=None if dice.chance(0.003) else bill.total,
        iban="" if dice.chance(0.02) else bill.iban,
    )


def _line(line: LineContent, lost: set[str], dice: Dice, *, is_photo: bool) -> LineContent:
    stray = f" {dice.made_up_word()} {dice.code()}" if dice.chance(0.05) else ""
    return replace(
        line,
        description=_smudged(line.description, dice, 0.02 * is_photo) + stray,
        sku="" if "sku" in lost else line.sku,
        unit="" if "unit" in lost else line.unit,
        tax_rate=None if "tax_rate" in lost else line.tax_rate,
        quantity=None if "quantity" in lost else line.quantity,
        unit_price=None if "quantity" in lost else line.unit_price,
    )


def _smudged(text: str, dice: Dice, chance: float) -> str:
    mistaken = {"0": "O", "1": "l", "5": "S", "8": "B", "l": "I", "e": "c", "m": "rn", " ": ""}
    return "".join(mistaken.get(each, each) if dice.chance(3 * chance) else each for each in text)
