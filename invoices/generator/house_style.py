"""One supplier's way of wording labels and printing amounts and dates."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from random import Random

from invoices.generator.blocks import Font, tagged
from invoices.generator.countries import Country, countries, phrases
from invoices.money import rounded
from invoices.reading.fields.candidates import Role
from invoices.reading.fields.dates import MONTHS
from invoices.reading.fields.terms import LANGUAGES
from invoices.reading.values import Kind, Reading

CODE_SHAPES = (
    *("####", "#####", "######", "########", "##########", "0000###", "###", "##", "@@-#####"),
    *("@######", "20##-####", "20##/###", "@@@-20##-####", "@@########", "##-#####", "@@/##/####"),
    *(
        "@#@#@@##-000#",
        "######-@@",
        "@@@ #####",
        "@##-###/#",
        "########/##/@/##",
        "20##-##-##-###",
        "201#-0#-1#",
        "#~~~~~~~",
        "~~~#~~~~-~~~~-~~~~",
        "@@@@@@@-########",
        "@@@_20##_####",
        "@@##-##/#####",
        "@@@#@#@#/#####",
        "#",
        "### ### ###",
        "#-###-#####",
    ),
)
_BLANK = re.compile(r"\{(\w+)\}")
_TAX_WORDS = re.compile(r"\bVAT\b|\bGST\b")


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def filled(self, shape: str) -> str:
        """Each # becomes a digit, each @ a capital letter and each ~ a hex digit."""
        stock = {"#": "0123456789", "@": "ABCDEFGHJKMNPRSTVW", "~": "0123456789abcdef"}
        return "".join(self.choice(stock[each]) if each in stock else each for each in shape)

    def code(self) -> str:
        return self.filled(self.choice(CODE_SHAPES))

    def made_up_word(self) -> str:
        syllables = (self.choice("bdfgkmnprstvz") + self.choice("aeiou") for _ in range(3))
        return ("".join(syllables) + self.choice("xknr")).title()[self.randrange(3) :].title()


class HouseStyle:
    """A plain style prints just what its bill holds. A wild one adds every trap that we know."""

    def __init__(
        self, bill: Reading, seed: int, language: str, country: Country, *, wild: bool
    ) -> None:
        self.bill, self.seed, self.language, self.country = bill, seed, language, country
        self.wild = wild
        self._said: dict[tuple[str, int], str] = {}
        dice = self.dice("style")
        face = dice.choice(["Helvetica"] * 4 + ["Times-Roman"] * 2 + ["Courier"] * wild)
        size = dice.uniform(7, 10.5) if wild else dice.uniform(8.5, 9.8)
        self.font = Font(face, size - (face == "Courier"), dice.uniform(1.15, 1.55))
        self.shouts = dice.chance(0.45 if bill.kind is Kind.RECEIPT else 0.15)
        self.colon = dice.choice([":", ":", "", " :" if language == "fr" or wild else ""])
        self.tax_name = dice.choice(country.tax_names)
        self.is_negated = bill.kind is Kind.CREDIT_NOTE and dice.chance(0.45)
        self._minus = dice.choice(["-{}"] * 5 + ["({})", "{}-"])
        self._figures = country.figures
        if self.odd(dice, 0.2):
            self._figures = dice.choice(["1234.56", "1234" + country.figures[-3:], "1,234.56"])
        self._bare_wholes = self.odd(dice, 0.05)
        is_bilingual = self.odd(dice, 0.03) and bill.kind is not Kind.RECEIPT
        self._second_language = dice.choice(LANGUAGES) if is_bilingual else None
        self._money = self._money_pattern(dice)
        self._dates = self._date_pattern(dice)

    def dice(self, purpose: str) -> Dice:
        """Each part of a document has its own dice, so a longer table moves nothing else."""
        return Dice(f"{self.seed} {purpose}")

    def odd(self, dice: Dice, probability: float) -> bool:
        return dice.chance(probability) and self.wild

    def phrase(self, dice: Dice, name: str) -> str:
        return dice.choice(phrases(self.language)[name])

    def say(self, term: str, variant: int = 0) -> str:
        if (term, variant) not in self._said:
            dice, known = self.dice(f"{term} {variant}"), phrases(self.language)[term]
            usual = dice.chance(0.35) or not self.wild
            text = dice.choice(known[:2] if usual else known)
            if self.odd(dice, 0.05):
                # Wordings that no vocabulary holds teach the ranker to use place and arithmetic.
                word = dice.made_up_word()
                text = dice.choice([word, f"{word} {text}", f"{text} {word.lower()}"])
            if self._second_language and term != "tax":
                text += f" / {dice.choice(phrases(self._second_language)[term][:3])}"
            if self.language == "en" and term != "invoice":
                text = _TAX_WORDS.sub(self.tax_name.split()[-1].upper(), text)
            self._said[term, variant] = self.cased(text)
        return self._said[term, variant]

    def slogan(self, dice: Dice) -> str:
        words = " ".join(dice.made_up_word() for _ in range(dice.randint(2, 4)))
        trades = f"{self.phrase(dice, 'trade')} & {self.phrase(dice, 'shop')}"
        return dice.choice([self.phrase(dice, "slogan"), words.capitalize()] * 3 + [trades])

    def cased(self, text: str) -> str:
        return text.upper() if self.shouts else text

    def label(self, term: str, variant: int = 0) -> str:
        return self.say(term, variant) + self.colon

    def figure(self, value: Decimal) -> str:
        """A number with the places that it has, and no sign."""
        thousands = self._figures[1].strip("2")
        return f"{abs(value):,f}".translate({44: thousands, 46: self._figures[-3]})

    def percent(self, rate: Decimal, *roles: Role, places: int = 0) -> str:
        exact = rate.quantize(Decimal(1).scaleb(-places))
        printed = tagged(self.figure(exact if exact == rate else rate.normalize()), *roles)
        return printed + (" %" if self.language in {"de", "fr"} and self.seed % 3 else "%")

    def money(self, value: Decimal, *roles: Role, symbol: bool = True, signed: bool = True) -> str:
        """An amount of the bill. A price with more places than its currency keeps them."""
        exact = rounded(value, self.bill.currency)
        shown = exact if exact == value else value.normalize()
        if self._bare_wholes and value == int(value):
            shown = Decimal(int(value))
        text = tagged(self.figure(shown), *roles)
        text = self._money.format(text) if symbol else text
        is_minus = value and signed and (value < 0) != self.is_negated
        return self._minus.format(text) if is_minus else text

    def date(self, day: dt.date, *roles: Role) -> str:
        month = MONTHS[self.language].split()[day.month - 1]
        short = month[:4] if month.startswith("jui") else month[:3]
        ending = "th" if 3 < day.day % 30 < 21 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10)
        text = self._dates.format(
            d=day.day, m=day.month, y=day.year, yy=day.year % 100,
            month=month, mon=short, MON=short.upper(), th=ending or "th",
        )  # fmt: skip
        return tagged(text, *roles)

    def _money_pattern(self, dice: Dice) -> str:
        code = self.bill.currency or ""
        symbols = {each.currency: each.symbol for each in countries().values()}
        is_clear = code == self.country.currency or code in {"EUR", "GBP"}
        mark = symbols[code] if is_clear and dice.chance(0.8) else code
        if self.odd(dice, 0.2) or not mark:
            return "{}"
        if self.language in {"de", "fr", "es"} and mark != "$":
            return "{} " + mark
        if mark == code and dice.chance(0.4):
            return "{} " + mark
        return mark + (" {}" if mark.isalpha() != self.odd(dice, 0.25) else "{}")

    def _date_pattern(self, dice: Dice) -> str:
        parts = dice.choice(
            [{"d": "{d:02}", "m": "{m:02}", "y": "{y}"}] * 3
            + [{"d": "{d}", "m": "{m}", "y": "{y}"}] * self.wild
            + [{"d": "{d:02}", "m": "{m:02}", "y": "{yy:02}"}] * (self.country.dates[0] != "y")
        )
        numeric = "".join(parts.get(each, each) for each in self.country.dates)
        named = {
            "de": ["{d}. {month} {y}"],
            "es": ["{d} de {month} de {y}"],
            "en": ["{d} {mon} {y}", "{month} {d}, {y}", "{mon} {d}, {y}", "{d}{th} {month} {y}"],
        }.get(self.language, ["{d} {month} {y}"])
        rare = [
            "{d:02}-{MON}-{yy:02}",
            "{d:02}-{mon}-{y}",
            "{d:02}-{m:02}-{y}",
            "{y}/{m:02}/{d:02}",
            "{d:02} {mon}, {y}",
            "{mon}. {d}, {y}",
            "{d:02}.{m:02}.{y}",
        ]
        choices: Sequence[str] = [numeric] * 6 + [dice.choice(named)] * 3 + ["{y}-{m:02}-{d:02}"]
        if self.bill.other_date and self.bill.date:
            return "{d:02}/{m:02}/{y}"
        if self.odd(dice, 0.01):
            return "{y}{m:02}{d:02}"
        if self.odd(dice, 0.07):
            return dice.choice(
                [each for each in rare if self.country.code != "US" or "{m:02}-{y" not in each]
            )
        is_known = self.bill.supplier_country in {None, self.country.code}
        return dice.choice(choices if is_known else named)

    def some_date(self, dice: Dice) -> str:
        day = self.bill.date or dt.date(2025, 1, 1)
        return self.date(day + dt.timedelta(dice.choice([0, -1, dice.randint(-60, 45)])))

    def some_amount(self, dice: Dice) -> str:
        share = Decimal(dice.choice([2, 98, dice.randint(1, 190)])) / 100
        return self.money(rounded((self.bill.total or 50) * share, "EUR"), signed=False)

    def sentence(self, dice: Dice, name: str, **values: str) -> str:
        """A stock sentence, with made-up values wherever none is given."""
        makers: dict[str, Callable[[], str]] = {
            "date": lambda: self.some_date(dice),
            "code": dice.code,
            "amount": lambda: self.some_amount(dice),
            "foreign": lambda: dice.choice(["EUR", "USD", "GBP"]),
            "company": lambda: f"{dice.made_up_word()} {dice.choice(self.country.legal_forms)}",
        }
        text = self.phrase(dice, name)
        return _BLANK.sub(lambda it: values[it[1]] if it[1] in values else makers[it[1]](), text)
