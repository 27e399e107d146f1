"""The top and the foot of an invoice: its title, its parties and its references."""

import textwrap

from invoices.generator.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    aligned,
    beside,
    grid,
    lines,
    stack,
    tagged,
)
from invoices.generator.clutter import prose, stray_block, stray_fact
from invoices.generator.countries import countries
from invoices.generator.house_style import Dice, HouseStyle
from invoices.generator.parties import business_name, party, person
from invoices.reading.fields.candidates import Role
from invoices.reading.fields.kinds import OTHER_KINDS
from invoices.reading.values import Kind

Pair = tuple[str, str]

# Bands from the top down, with blocks side by side (|) or stacked (+). A capital letter asks for
# the party's label, a dot is an empty place, and ^ centres. Without `supplier` it is in the foot.
PLANS = (
    "supplier|title+facts / Buyer|ship",
    "supplier|title / Buyer|ship|facts",
    "title|supplier / Buyer|facts",
    "logo|supplier / buyer|facts / title",
    "logo|title / Supplier|Buyer / facts",
    "supplier|. / .|buyer / title / facts",
    "^supplier / ^title / Buyer|facts",
    "title|logo / facts / supplier|Buyer|ship",
)
WILD_PLANS = (
    ".|logo / buyer|facts / title",
    "logo|title / Buyer|facts",
    "title / facts / Supplier / Buyer / ship",
    "title|facts / Buyer|Supplier",
    "^title / ^facts / Supplier|Buyer|ship",
    "buyer|supplier / title / facts",
    "supplier|buyer / title+facts",
    "Supplier|title+facts / Buyer / ship",
    "^supplier / facts / buyer / ^title",
    "^supplier / buyer|facts",
    ".|supplier / buyer / title / facts",
    "supplier|facts / ^title / Buyer|ship",
    "title+facts|supplier / Buyer",
    "logo|facts / supplier|Buyer / title",
    "Buyer|title+facts",
    "supplier|title+facts",
    "logo|title / supplier|facts / Buyer",
    "title / facts / supplier|Buyer",
    ".|title / supplier|facts / Buyer|ship",
    "^logo / ^title / Buyer|facts",
    "logo / title / Buyer / facts",
)


def _any_plan(dice: Dice) -> str:
    """A supplier with no label comes before the buyer, or else the buyer has one."""
    supplier = dice.choice(["supplier", "supplier", "Supplier"])
    blocks = [supplier, dice.choice(["Buyer"] * 4 + ["buyer"])]
    if dice.chance(0.2) and blocks[1] == "Buyer":
        blocks.reverse()
    blocks += ["ship"] * dice.chance(0.4)
    for name in ("facts", "title", *["."] * dice.randrange(2)):
        blocks.insert(
            dice.randint(0, len(blocks) if name != "title" else blocks.index("facts")), name
        )
    blocks[:0] = ["logo"] * dice.chance(0.4)
    bands: list[str] = []
    while blocks:
        size = dice.choice([1, 2, 2, 2, 3])
        bands.append("|".join(blocks[:size]))
        del blocks[:size]
    return " / ".join(bands)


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


class Letterhead:
    def __init__(self, style: HouseStyle, width: float) -> None:
        self.style, self.bill, self.font, self.width = style, style.bill, style.font, width
        dice = style.dice("letterhead")
        self.plan = dice.choice(PLANS + WILD_PLANS * style.wild)
        if style.odd(dice, 0.45):
            self.plan = _any_plan(dice)
        name = self.bill.supplier or ""
        is_elsewhere = self.bill.supplier_country not in {None, style.country.code}
        placeless = bool(self.bill.other_date) or is_elsewhere
        self.supplier = party(name, style.country, placeless=placeless)
        self.name = tagged(name.upper() if style.odd(dice, 0.2) else name, Role.SUPPLIER)
        is_abroad = style.odd(dice, 0.2)
        self.buyer_country = dice.choice(list(countries().values())) if is_abroad else style.country
        self.buyer = party(self.bill.addressee or "", self.buyer_country, placeless=placeless)
        self.has_foot = dice.chance(0.85 if "upplier" not in self.plan else 0.45)
        places = ["supplier", "supplier", "facts"] if "upplier" in self.plan else ["facts"]
        self.tax_number_in = "foot" if self.has_foot else dice.choice(places)
        self.title_holds = dice.choice([0, 0, 0, 1, 1, 2]) if "title" in self.plan else 0
        self.is_paid_receipt = self.bill.kind is Kind.INVOICE and style.odd(dice, 0.1)
        self.due_in_terms = style.odd(dice, 0.3)
        self.number = tagged(self.bill.number or "", Role.NUMBER)

    def top(self) -> Block:
        dice = self.style.dice("top")
        bands = []
        if self.style.odd(dice, 0.1):
            bands.append(lines([prose(self.style, dice, dice.randint(1, 10))], self.font))
        for band in self.plan.split(" / "):
            places = band.strip("^").split("|")
            align = RIGHT if dice.chance(0.5) else LEFT
            aligns = [CENTRE] if "^" in band else [*[LEFT] * max(len(places) - 1, 1), align]
            blocks = [
                stack([self._block(name, side) for name in place.split("+")], 8, side)
                for place, side in zip(places, aligns, strict=False)
            ]
            spread = 1 if aligns[-1] or dice.chance(0.6) else dice.uniform(0.55, 0.9)
            whole = beside(blocks, self.width, spread)
            bands.append(aligned(whole, self.width, CENTRE) if "^" in band else whole)
            if self.style.odd(dice, 0.08):
                bands.append(stray_block(self.style, dice, self.width))
        return stack(bands, dice.uniform(6 if self.style.wild else 18, 32))

    def _block(self, name: str, align: float) -> Block:
        dice = self.style.dice(name.lower())
        match name.lower():
            case "supplier":
                return self._supplier(dice, align, labelled=name.istitle())
            case "buyer" if self.bill.addressee:
                return self._buyer(dice, labelled=name.istitle())
            case "ship" if self.bill.addressee and dice.chance(0.5):
                other = business_name(dice, self.buyer_country)
                to = other if self.style.odd(dice, 0.4) else self.buyer.name
                return self._addressed("ship_to", [to, *self.buyer.address], dice, LEFT)
            case "." if self.style.odd(dice, 0.2):
                return stray_block(self.style, dice, self.width / 3)
            case "logo":
                return self._logo(dice)
            case "title":
                return self._title(dice)
            case "facts":
                return self._facts(dice)
        return Block()

    def _logo(self, dice: Dice) -> Block:
        style = self.style
        is_all = "upplier" not in self.plan and not self.has_foot
        if style.odd(dice, 0.45) and not is_all:
            # A logo is often a picture, which the text layer knows nothing of.
            return Block(height=dice.uniform(10, 60))
        short = " ".join(self.supplier.name.split()[: dice.randint(1, 2)]).strip(" &,")
        short = dice.choice([short, short, short.upper(), short.lower()])
        name = tagged(short, Role.SUPPLIER) if style.odd(dice, 0.7) else self.name
        logo = lines([name], self.font.bold(dice.uniform(1.3, 2.8 if style.wild else 1.7)))
        slogan = lines([style.slogan(dice) * style.odd(dice, 0.3)], self.font)
        if dice.chance(0.4):
            return beside([logo, slogan], self.width * dice.choice([0.55, 1]))
        return stack([logo, slogan])

    def _addressed(self, term: str, texts: list[str], dice: Dice, align: float) -> Block:
        style = self.style
        label = lines([style.label(term)], self.font.bold())
        if style.odd(dice, 0.1):
            return lines([f"{style.say(term)}: {texts[0]}", *texts[1:]], self.font)
        if style.odd(dice, 0.12):
            return beside([label, lines(texts, self.font)], 999, 0)
        for _ in range(dice.randint(1, 2) * style.odd(dice, 0.2)):
            reference = style.say(dice.choice(["other_ref", "bare_number"]), dice.randint(1, 9))
            texts = [f"{reference}: {dice.code()}", *texts]
        if style.odd(dice, 0.1):
            texts = [*texts[:1], f"{dice.made_up_word()} {dice.made_up_word()}", *texts[1:]]
        return stack([label, lines(texts, self.font, align)], dice.choice([0, 2, 6]), align)

    def contacts(self, dice: Dice) -> list[str]:
        style, who = self.style, self.supplier
        known = [
            f"{style.label('phone')} {who.phone}",
            f"{style.label('email')} {who.email}" if dice.chance(0.5) else who.email,
            who.website,
        ]
        return [text for text in known if dice.chance(0.6) and who.phone]

    def tax_number(self) -> Pair:
        dice = self.style.dice("tax number")
        label = dice.choice(self.style.country.tax_labels) + self.style.colon
        number = tagged(self.bill.supplier_tax_number or "", Role.TAX_NUMBER)
        label = self.style.label("tax_number") if self.style.odd(dice, 0.4) else label
        return (label, number) if number else ("", "")

    def _supplier(self, dice: Dice, align: float, *, labelled: bool) -> Block:
        style = self.style
        details = [*self.supplier.address * (not style.odd(dice, 0.12)), *self.contacts(dice)]
        if style.odd(dice, 0.08):
            details.insert(0, person(dice, style.language))
        if style.odd(dice, 0.2):
            details[:2] = [", ".join(details[:2])]
        if self.tax_number_in == "supplier":
            details.append(" ".join(self.tax_number()).strip())
        details = [tagged(text, Role.LETTERHEAD) for text in details]
        if labelled:
            return self._addressed("seller", [self.name, *details], dice, align)
        if style.odd(dice, 0.15):
            branch = f"{self.supplier.name.split()[0]} {dice.made_up_word()}"
            details.insert(0, dice.choice([style.slogan(dice), branch]))
        is_large = "logo" not in self.plan and dice.chance(0.55)
        font = self.font.bold(dice.uniform(1.15, 2.2 if style.wild else 1.6) if is_large else 1)
        name = lines([self.name], font)
        if style.odd(dice, 0.08):
            name = lines(two_lines(self.supplier.name), font, align)
        logo = self._logo(dice) if style.odd(dice, 0.12) else Block()
        rest = lines(details, self.font.scaled(dice.choice([1, 1, 0.85])), align)
        return stack([logo, name, rest], dice.choice([0, 0, 4]), align)

    def _buyer(self, dice: Dice, *, labelled: bool) -> Block:
        style, who = self.style, self.buyer
        name = who.name.upper() if style.odd(dice, 0.15) else who.name
        if style.odd(dice, 0.08):
            name = f"{style.phrase(dice, 'honorific')} {person(dice, style.language)}"
        texts = [tagged(name, Role.ADDRESSEE), *who.address * (not style.odd(dice, 0.1))]
        if style.odd(dice, 0.3):
            attention = f"{style.label('person')} " * dice.chance(0.5)
            texts.insert(dice.choice([0, 1, 1]), attention + person(dice, style.language))
        if style.odd(dice, 0.25):
            label = style.label(dice.choice(["buyer_tax_number", "tax_number"]))
            texts.append(f"{label} {dice.filled(dice.choice(self.buyer_country.tax_numbers))}")
        if style.odd(dice, 0.2):
            texts.append(dice.choice([who.email, f"{style.label('phone')} {who.phone}"]))
        if labelled and not style.odd(dice, 0.12):
            return self._addressed("buyer", texts, dice, LEFT)
        if style.odd(dice, 0.2):
            texts = [style.label("person", 2), person(dice, style.language), *texts]
        sender = dice.choice([" • ", " · ", ", ", " - ", " | "]).join(
            [self.name, *self.supplier.address[:2]]
        )
        has_sender = style.language == "de" and dice.chance(0.8)
        window = lines([tagged(sender, Role.LETTERHEAD) * has_sender], self.font.scaled(0.72))
        return stack([window, lines(texts, self.font)], dice.uniform(2, 12))

    def _title(self, dice: Dice) -> Block:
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
        if self.title_holds and self.number:
            sign = dice.choice([f"{style.say('bare_number')} ", "", "#", "# "])
            text += f" {sign}{self.number}"
        elif style.odd(dice, 0.05):
            text = " ".join(text.upper())
        if self.title_holds == 2 and self.bill.date:
            text += f" {style.phrase(dice, 'on')} {style.date(self.bill.date, Role.DATE)}"
        return lines([tagged(text, Role.TITLE)], self.font.bold(scale))

    def _fact_pairs(self, dice: Dice) -> list[Pair]:
        style, bill = self.style, self.bill
        pairs: list[Pair] = []
        if not self.title_holds or style.odd(dice, 0.15):
            label = (
                style.label("receipt_number") if self.is_paid_receipt else number_label(style, dice)
            )
            sign = "#" * style.odd(dice, 0.08 * bool(self.number))
            pairs.append((label * (not sign or dice.chance(0.5)), sign + self.number))
        if bill.date and self.title_holds < 2:
            town = f"{dice.made_up_word()},"
            label = dice.choice(["", town]) if style.odd(dice, 0.1) else style.label("date")
            if self.is_paid_receipt and dice.chance(0.5):
                label = style.label("date_paid")
            time = f" {dice.filled('1#:2#')}" * style.odd(dice, 0.06)
            pairs.append((label, style.date(bill.date, Role.DATE) + time))
        if bill.due_date and not self.due_in_terms:
            pairs.append((style.label("due_date"), style.date(bill.due_date, Role.DUE_DATE)))
        pairs.append((style.label("po_number"), tagged(bill.po_number or "", Role.PO_NUMBER)))
        pairs += [self.tax_number()] * (self.tax_number_in == "facts")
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
        for _ in range(dice.randint(1, 3) * style.odd(dice, 0.3)):
            pairs.insert(dice.randint(0, len(pairs)), stray_fact(style, dice))
        if bill.total and not bill.paid and style.odd(dice, 0.12):
            pairs.append(
                (style.label(dice.choice(["total", "due"]), 1), style.money(bill.total, Role.TOTAL))
            )
        if style.odd(dice, 0.25):
            dice.shuffle(pairs)
        return [pair for pair in pairs if pair[1]]

    def _facts(self, dice: Dice) -> Block:
        shape = dice.choice(["table"] * 5 + ["run in"] * 2 + ["across"] * 2 + ["over", "two"])
        gap, aligns = (
            dice.uniform(8, 40),
            [dice.choice([LEFT, LEFT, RIGHT]), dice.choice([LEFT, RIGHT])],
        )
        pairs, font = self._fact_pairs(dice), self.font
        is_alone = " facts " in f" {self.plan} "
        if shape == "run in":
            return lines([" ".join(pair).strip() for pair in pairs], font, aligns[0])
        if shape == "two" and is_alone:
            halves = (pairs[::2], pairs[1::2])
            return beside([grid(each, [font] * 9, aligns, gap) for each in halves], self.width, 0.7)
        if shape in {"across", "over"}:
            size = 1 if shape == "over" and len(pairs) < 6 else 5 if is_alone else 2
            side = dice.choice([LEFT, LEFT, CENTRE]) if size > 1 else LEFT
            groups = [pairs[start : start + size] for start in range(0, len(pairs), size)]
            rows = [
                [[label.rstrip(": ") for label, _ in g], [value for _, value in g]] for g in groups
            ]
            return stack([grid(each, [font.bold(), font], [side] * 5, 18) for each in rows], 5)
        if self.style.odd(dice, 0.1):
            pairs = [(label.rstrip(": "), f": {value}") for label, value in pairs]
        return grid(pairs, [font] * len(pairs), aligns, gap)

    def bank_details(self, dice: Dice) -> list[str]:
        style, bill = self.style, self.bill
        iban = " ".join(textwrap.wrap(bill.iban or "", 4 if dice.chance(0.6) else 40))
        code = bill.bank_code or ""
        holder = self.name if dice.chance(0.5) else person(dice, style.language)
        kind = {"US": "Routing number", "AU": "BSB"}.get(style.country.code, "Sort code")
        if code.isdigit() and len(code) == 6:
            code = "-".join(textwrap.wrap(code, 3 if kind == "BSB" else 2))
        pairs = [
            (
                style.label("bank"),
                f"{Dice(bill.supplier).made_up_word()} Bank" * bool(iban or code),
            ),
            (style.label("remit_to", 1), holder * style.odd(dice, 0.2 * bool(iban or code))),
            ("IBAN" + style.colon, iban),
            ("BIC" + style.colon, dice.filled("@@@@@@#@") * style.odd(dice, 0.7 * bool(iban))),
            (kind + style.colon, code),
            (style.label("bank_account"), bill.bank_account or ""),
        ]
        return [" ".join(pair) for pair in pairs if pair[1]]

    def foot(self) -> Block:
        if not self.has_foot:
            return Block()
        style, dice = self.style, self.style.dice("foot")
        font = self.font.scaled(dice.uniform(0.75, 0.9))
        legal = [" ".join(self.tax_number()).strip()]
        if dice.chance(0.6) and self.supplier.phone:
            legal.append(f"{style.label('registration')} {dice.filled('########')}")
        if style.odd(dice, 0.3):
            legal.append(f"{style.label('person', 1)} {person(dice, style.language)}")
        groups = [[self.name, *self.supplier.address], self.contacts(dice), legal]
        groups = [[text for text in group if text] for group in groups]
        if style.odd(dice, 0.25):
            groups = [groups[0], groups[2] + groups[1], self.bank_details(dice)]
        if dice.chance(0.5):
            blocks = [lines([tagged(text, Role.LETTERHEAD) for text in g], font) for g in groups]
            return beside([block for block in blocks if block.runs], self.width)
        joint = dice.choice([" • ", " | ", " - ", ", ", " · "])
        rows = [joint.join(groups[0]), joint.join(groups[1]), joint.join(groups[2])]
        block = lines([tagged(row, Role.LETTERHEAD) for row in rows], font, CENTRE)
        return aligned(block, self.width, CENTRE)


def two_lines(name: str) -> list[str]:
    """A supplier's name broken in two, under one tag."""
    words = name.split()
    if len(words) < 3:
        return [tagged(name, Role.SUPPLIER)]
    cut = max(len(words) - 2, 2)
    opening, closing = tagged("|", Role.SUPPLIER).split("|")
    return [opening + " ".join(words[:cut]), " ".join(words[cut:]) + closing]
