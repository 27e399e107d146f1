"""An invoice's title, and the references and dates that stand near it."""

from invoices.generator.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    beside,
    grid,
    lines,
    stack,
    tagged,
)
from invoices.generator.clutter import stray_fact
from invoices.generator.house_style import Dice, HouseStyle
from invoices.generator.parties import person
from invoices.reading.fields.candidates import Role
from invoices.reading.fields.kinds import OTHER_KINDS
from invoices.reading.values import Kind

Pair = tuple[str, str]


def title_term(style: HouseStyle) -> str:
    terms = {name: term for term, name in OTHER_KINDS.items()}
    return (
        terms.get(style.bill.other_kind, "quote")
        if style.bill.kind is Kind.OTHER
        else style.bill.kind
    )


def number_label(style: HouseStyle, dice: Dice) -> str:
    if style.bill.kind is Kind.OTHER and not style.odd(dice, 0.3):
        return f"{style.say(title_term(style))} {style.label('bare_number')}"
    terms = {Kind.CREDIT_NOTE: "credit_number", Kind.RECEIPT: "receipt_number"}
    term = "number" if style.odd(dice, 0.3) else terms.get(style.bill.kind, "number")
    return style.label("bare_number" if style.odd(dice, 0.1) else term)


class Facts:
    def __init__(self, style: HouseStyle, plan: str, width: float, *, has_tax_number: bool) -> None:
        self.style, self.bill, self.font = style, style.bill, style.font
        self.plan, self.width, self.has_tax_number = plan, width, has_tax_number
        dice = style.dice("references")
        # Nothing, the number, or the number and the date.
        self.title_holds = dice.choice([0, 0, 0, 1, 1, 2]) if "title" in plan else 0
        self.is_paid_receipt = self.bill.kind is Kind.INVOICE and style.odd(dice, 0.1)
        # The briefest bills state one amount among their facts, and have no table.
        self.is_all = not self.bill.paid and style.odd(dice, 0.04)
        self.due_in_terms = style.odd(dice, 0.3)
        self.number = tagged(self.bill.number or "", Role.NUMBER)

    def tax_number(self) -> Pair:
        dice = self.style.dice("tax number")
        label = dice.choice(self.style.country.tax_labels) + self.style.colon
        number = tagged(self.bill.supplier_tax_number or "", Role.TAX_NUMBER)
        label = self.style.label("tax_number") if self.style.odd(dice, 0.4) else label
        return (label, number) if number else ("", "")

    def title(self, dice: Dice) -> Block:
        style = self.style
        text = style.say("receipt" if self.is_paid_receipt else title_term(style))
        text = text.upper() if dice.chance(0.45) else text
        if style.odd(dice, 0.08):
            text = dice.choice(
                [
                    f"{dice.made_up_word()} {text}",
                    f"{text} - {style.say('greeting')}",
                    f"*** {text} ***",
                ]
            )
        scale = (
            dice.uniform(1, 1.6) if self.title_holds else dice.uniform(1.5 - 0.5 * style.wild, 2.6)
        )
        if self.title_holds == 1 and self.number and style.odd(dice, 0.25):
            under = dice.choice(["#", "# ", "", f"{style.say('bare_number')} "]) + self.number
            title = lines([tagged(text, Role.TITLE)], self.font.bold(scale * 1.5))
            return stack([title, lines([under], self.font)], 2, dice.choice([LEFT, RIGHT]))
        if self.title_holds and self.number:
            sign = dice.choice([f"{style.say('bare_number')} ", "", "#", "# "])
            text += f" {sign}{self.number}"
        elif style.odd(dice, 0.05):
            text = " ".join(text.upper())
        if self.title_holds == 2 and self.bill.date:
            text += f" {style.phrase(dice, 'on')} {style.date(self.bill.date, Role.DATE)}"
        return lines([tagged(text, Role.TITLE)], self.font.bold(scale))

    def _pairs(self, dice: Dice) -> list[Pair]:
        style, bill = self.style, self.bill
        pairs: list[Pair] = []
        if not self.title_holds or style.odd(dice, 0.15):
            label = (
                style.label(
                    dice.choice(["receipt_number", "receipt_number", "number", "sale_number"])
                )
                if self.is_paid_receipt
                else number_label(style, dice)
            )
            sign = "#" * style.odd(dice, 0.08 * bool(self.number))
            pairs.append((label * (not sign or dice.chance(0.5)), sign + self.number))
        if bill.date and self.title_holds < 2:
            town = f"{dice.made_up_word()},"
            label = dice.choice(["", town]) if style.odd(dice, 0.14) else style.label("date")
            if self.is_paid_receipt and dice.chance(0.5):
                label = style.label("date_paid")
            time = f" {dice.filled('1#:2#')}" * style.odd(dice, 0.06)
            pairs.append((label, style.date(bill.date, Role.DATE) + time))
        if bill.due_date and not self.due_in_terms:
            pairs.append((style.label("due_date"), style.date(bill.due_date, Role.DUE_DATE)))
        pairs.append((style.label("po_number"), tagged(bill.po_number or "", Role.PO_NUMBER)))
        pairs += [self.tax_number()] * self.has_tax_number
        for variant in range(dice.choice([0, 1, 2, 3, 4, 7]) * style.wild):
            term, value = dice.choice(
                [("other_ref", dice.code())] * 5
                + [("other_date", style.some_date(dice))] * 3
                + [
                    ("other_date", f"{style.some_date(dice)} - {style.some_date(dice)}"),
                    ("person", person(dice, style.language)),
                    ("terms", style.sentence(dice, "pay_within", days="30")[:22]),
                    ("currency", bill.currency or ""),
                    ("page", "1"),
                    ("po_number", " "),
                ]
            )
            pairs.insert(dice.randint(0, len(pairs)), (style.label(term, variant), value))
        if self.title_holds and style.odd(dice, 0.15):
            pairs.append((style.label("bare_number", 1), dice.code()))
        for _ in range(dice.randint(1, 3) * style.odd(dice, 0.3)):
            pairs.insert(dice.randint(0, len(pairs)), stray_fact(style, dice))
        if bill.total and not bill.paid and (style.odd(dice, 0.12) or self.is_all):
            pairs.append(
                (
                    style.label(dice.choice(["total", "due", "amount"]), 1),
                    style.money(bill.total, Role.TOTAL),
                )
            )
        if style.odd(dice, 0.25):
            dice.shuffle(pairs)
        return [pair for pair in pairs if pair[1]]

    def block(self, dice: Dice) -> Block:
        shape = dice.choice(
            ["table"] * 5 + ["run in"] * 2 + ["across"] * (2 + self.style.wild) + ["over", "two"]
        )
        gap, aligns = (
            dice.uniform(8, 40),
            [dice.choice([LEFT, LEFT, RIGHT]), dice.choice([LEFT, RIGHT])],
        )
        pairs, font = self._pairs(dice), self.font
        is_alone = " facts " in f" {self.plan} "
        if shape == "run in":
            return lines([" ".join(pair).strip() for pair in pairs], font, aligns[0])
        if shape == "two" and is_alone:
            halves = (pairs[::2], pairs[1::2])
            return beside([grid(each, [font] * 9, aligns, gap) for each in halves], self.width, 0.7)
        if shape in {"across", "over"}:
            size = (
                1
                if shape == "over" and len(pairs) < 6
                else dice.randint(4, 6)
                if is_alone
                else dice.randint(2, 2 + self.style.wild)
            )
            side = dice.choice([LEFT, LEFT, CENTRE]) if size > 1 else LEFT
            groups = [pairs[start : start + size] for start in range(0, len(pairs), size)]
            rows = [
                [[label.rstrip(": ") for label, _ in g], [value for _, value in g]] for g in groups
            ]
            return stack(
                [
                    grid(each, [font.bold(), font], [side] * 6, gap if self.style.wild else 18)
                    for each in rows
                ],
                5,
            )
        if self.style.odd(dice, 0.1):
            pairs = [(label.rstrip(": "), f": {value}") for label, value in pairs]
        return grid(pairs, [font] * len(pairs), aligns, gap)
