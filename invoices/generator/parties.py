"""Made-up names, addresses and contact details."""

from dataclasses import dataclass

from invoices.generator.countries import Country, phrases
from invoices.generator.house_style import Dice
from invoices.reading.fields.terms import squash, vocabulary

# Two words, a trade, a coined word, another trade and a country.
NAME_SHAPES = (
    *["{0} {2}"] * 6,
    *["{0} {1} {2}", "{0} {1}", "{3}"] * 3,
    *("{0} & {1}", "{2} {0}", "{2} {0} {1}", "{0} {2} & {4}", "{0} {1} {2} {4}", "{3}'s"),
    *(
        "{3} {5}",
        "{0} {3} {1}",
        "{3}'s {2}",
        "{0}-{3}",
        "{0} {2} ({1})",
        "{0} {1} {3} {2}",
        "{0}{2}",
        "The {0} {2}",
    ),
)


@dataclass(frozen=True, slots=True)
class Party:
    name: str
    address: tuple[str, ...]
    phone: str
    email: str
    website: str


def person(dice: Dice, language: str) -> str:
    return f"{dice.choice(phrases(language)['given_name'])} {dice.made_up_word()}"


def business_name(dice: Dice, country: Country, *, shop: bool = False) -> str:
    stock = phrases(country.language)

    def word() -> str:
        initials = dice.filled(dice.choice(["@@", "@@@", "@&@", "@.@.", "@#", "##"]))
        # Names are also made of words that mean something else on an invoice.
        everyday = dice.choice(stock[dice.choice(list(vocabulary(country.language)))]).split()[0]
        usual = [dice.choice(stock["family_name"]), dice.made_up_word()] * 3
        return dice.choice([*usual, initials, everyday.title() if everyday.isalpha() else initials])

    trade = dice.choice(stock["shop" if shop and dice.chance(0.7) else "trade"])
    shape = dice.choice(NAME_SHAPES)
    second_trade, place = dice.choice(stock["trade"]), dice.choice(country.names)
    name = shape.format(word(), word(), trade, dice.made_up_word(), second_trade, place)
    if dice.chance(0.03):
        role = dice.choice(stock[dice.choice(["seller", "buyer"])][:4])
        name = f"{role} {word()}" if dice.chance(0.5) else role
    if dice.chance(0.03):
        name = dice.made_up_word().lower() + dice.choice(["", ".com", ".io", "24"])
    if not shop and dice.chance(0.08):
        return person(dice, country.language)
    if dice.chance(0.45 if shop and country.code != "MY" else 0.78):
        comma = "," if country.code == "US" and dice.chance(0.5) else ""
        name += f"{comma} {dice.choice(country.legal_forms)}"
    return name


def party(name: str, country: Country, *, placeless: bool = False) -> Party:
    """The same name always has the same details. Those of a placeless one betray no country."""
    dice = Dice(f"{name} {country.code}")
    road = dice.choice(phrases(country.language)["family_name"])
    street = dice.choice(country.streets).format(n=dice.randint(1, 98), name=road)
    domain = f"{squash(''.join(name.split()[: dice.randint(1, 2)]))}.{dice.choice(country.domains)}"
    if dice.chance(0.35):
        domain = f"{dice.choice([dice.made_up_word().lower(), 'example'])}.com"
    if placeless:
        return Party(name, (f"{dice.randint(1, 98)} {road} Road", dice.made_up_word()), "", "", "")
    address = [dice.filled(street), dice.filled(dice.choice(country.towns))]
    if dice.chance(0.5) or country.symbol == "$":
        address.append(dice.choice(country.names))
    mailbox = dice.choice(["info", "accounts", "billing", "office"])
    phone = dice.filled(dice.choice(country.phones))
    return Party(name, tuple(address), phone, f"{mailbox}@{domain}", f"www.{domain}")
