"""The top and the foot of an invoice: its parties, and where everything stands."""

import textwrap

from invoices.generator.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Font,
    aligned,
    beside,
    grid,
    lines,
    stack,
    tagged,
)
from invoices.generator.clutter import prose, stray_block, stray_fact
from invoices.generator.countries import countries
from invoices.generator.facts import Facts
from invoices.generator.house_style import Dice, HouseStyle
from invoices.generator.parties import business_name, party, person
from invoices.reading.fields.candidates import Role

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
    "title+buyer|facts|supplier",
    "logo|. / title+buyer|facts|supplier",
    ".|title+facts / supplier|buyer",
    ".|title / supplier+Buyer|facts",
    "supplier|title / Buyer|facts",
    "supplier / title / Buyer|facts",
    "supplier / title+facts / buyer",
    "title|supplier / buyer / facts",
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
        self.facts = Facts(style, self.plan, width, has_tax_number=self.tax_number_in == "facts")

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
        return stack(bands, dice.uniform(*((4, 48) if self.style.wild else (18, 32))))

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
                return self.facts.title(dice)
            case "facts":
                return self.facts.block(dice)
        return Block()

    def _logo(self, dice: Dice) -> Block:
        style = self.style
        stands_alone = "upplier" not in self.plan and not self.has_foot
        if style.odd(dice, 0.45) and not stands_alone:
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
        style, font = self.style, self.spaced(dice)
        heading = style.label(term)
        if style.odd(dice, 0.08):
            heading = f"{style.say(term)} {style.cased(dice.made_up_word())}{style.colon}"
        label = lines([heading], font.bold(dice.choice([1, 1, 0.85, 1.2])))
        if style.odd(dice, 0.12):
            joint = dice.choice([", ", " "]) if dice.chance(0.3) else ""
            rows = [joint.join(texts[:3])] if joint else texts
            return lines([f"{style.say(term)}: {rows[0]}", *rows[1:]], font)
        if style.odd(dice, 0.1):
            return beside([label, lines(texts, font)], 999, 0)
        pairs = [
            (
                style.label(dice.choice(["other_ref", "bare_number"]), dice.randint(1, 9)),
                dice.code(),
            )
            for _ in range(dice.randint(1, 2) * style.odd(dice, 0.2))
        ]
        if style.odd(dice, 0.1):
            texts = [*texts[:1], f"{dice.made_up_word()} {dice.made_up_word()}", *texts[1:]]
        if style.odd(dice, 0.1):
            pairs += zip(
                (style.label("name"), style.label("address"), *[""] * 9), texts, strict=False
            )
            texts = []
        listed = grid(pairs, [font] * 12, [LEFT, LEFT], dice.choice([3, 25]))
        body = stack([listed, lines(texts, font, align)], 0, align)
        if pairs and not texts and dice.chance(0.4):
            # "Customer name: ..." needs no heading.
            first, *rest = (" ".join(pair).strip() for pair in pairs)
            return lines([f"{style.say(term)} {first}", *rest], font)
        return stack([label, body], dice.choice([0, 2, 6, 12 * style.wild]), align)

    def spaced(self, dice: Dice) -> Font:
        """Addresses are often set in their own size, and with more or less air."""
        if self.style.odd(dice, 0.35):
            return Font(
                self.font.face, self.font.size * dice.uniform(0.8, 1.3), dice.uniform(1.1, 2.1)
            )
        return self.font

    def contacts(self, dice: Dice) -> list[str]:
        style, who = self.style, self.supplier
        known = [
            f"{style.label('phone')} {who.phone}",
            f"{style.label('email')} {who.email}" if dice.chance(0.5) else who.email,
            who.website,
        ]
        share = 0.2 if style.odd(dice, 0.35) else 0.6
        return [text for text in known if dice.chance(share) and who.phone]

    def _supplier(self, dice: Dice, align: float, *, labelled: bool) -> Block:
        style = self.style
        details = [*self.supplier.address * (not style.odd(dice, 0.15)), *self.contacts(dice)]
        if style.odd(dice, 0.08):
            details.insert(0, person(dice, style.language))
        if style.odd(dice, 0.2):
            details[:2] = [", ".join(details[:2])]
        if self.tax_number_in == "supplier":
            details.append(" ".join(self.facts.tax_number()).strip())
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
        rest = lines(details, self.spaced(dice).scaled(dice.choice([1, 1, 0.85])), align)
        return stack([logo, name, rest], dice.choice([0, 0, 4, 14 * style.wild]), align)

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
        if style.odd(dice, 0.3):
            texts.append(dice.choice([who.email, who.email, f"{style.label('phone')} {who.phone}"]))
        if labelled and not style.odd(dice, 0.12):
            return self._addressed("buyer", texts, dice, LEFT)
        if style.odd(dice, 0.2):
            texts = [style.label("person", 2), person(dice, style.language), *texts]
        sender = dice.choice([" • ", " · ", ", ", " - ", " | "]).join(
            [self.name, *self.supplier.address[:2]]
        )
        has_sender = style.language == "de" and dice.chance(0.8)
        window = lines([tagged(sender, Role.LETTERHEAD) * has_sender], self.font.scaled(0.72))
        return stack([window, lines(texts, self.spaced(dice))], dice.uniform(2, 12))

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
        style, dice = self.style, self.style.dice("last line")
        maker = (
            f"{dice.choice(['Powered by', 'Created with'])} {business_name(dice, style.country)}"
        )
        asking = f"{prose(style, dice, 5)} {self.supplier.email}"
        texts = [
            maker,
            asking,
            dice.code(),
            " ".join(stray_fact(style, dice)),
            prose(style, dice, 9),
        ]
        last = lines([dice.choice(texts) * style.odd(dice, 0.3)], self.font.scaled(0.85))
        return stack([self._small_print() if self.has_foot else Block(), last], 4)

    def _small_print(self) -> Block:
        style, dice = self.style, self.style.dice("foot")
        font = self.font.scaled(dice.uniform(0.75, 0.9))
        legal = [" ".join(self.facts.tax_number()).strip()]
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
