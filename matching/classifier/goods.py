"""Made-up order lines, which come in families that are easy to confuse."""

from dataclasses import replace
from decimal import Decimal

from invoices.generator.house_style import Dice
from invoices.money import rounded
from invoices.reading.values import Line
from matching.checks.books import OpenLine

SIZES, COLOURS = "small,medium,large", "black,white,blue,red"
GOODS = {
    "Hex bolt zinc": "M6 x 30,M8 x 30,M8 x 40,M10 x 50",
    "Wood screw countersunk": "4 x 25,4 x 40,5 x 60",
    "Nitrile gloves": SIZES,
    "Hi-vis jacket": SIZES,
    "Toner cartridge": "black,cyan,magenta,yellow",
    "Copier paper": "A3 80 gsm,A4 80 gsm,A4 100 gsm",
    "Copper pipe": "15 mm,22 mm,28 mm",
    "Twin and earth cable": "1.5 mm,2.5 mm,6 mm",
    "Emulsion paint": COLOURS,
    "Pallet wrap": "clear,black",
    "Olive oil extra virgin": "500 ml,750 ml,5 l",
    "Chopped tomatoes": "400 g,800 g",
    "Espresso beans": "house,decaf,Colombian",
    "Paper cups": "8 oz,12 oz,16 oz",
    "Ball bearing": "6202,6203,6204",
    "LED panel light": "18 W,36 W",
    "Plywood sheet": "9 mm,12 mm,18 mm",
    "Office chair": COLOURS,
    "Network patch lead": "1 m,2 m,5 m",
    "Floor cleaner concentrate": "lemon,pine",
    "Safety boots": "size 8,size 9,size 10",
    "Padded envelope": SIZES,
}
SERVICES = {
    "Site survey": "day",
    "Electrical installation labour": "hour",
    "Software support": "month",
    "Design consultancy": "hour",
    "Scaffold hire": "week",
    "Deep cleaning": "hour",
}
QUANTITIES = (2, 3, 4, 5, 6, 8, 10, 10, 12, 15, 20, 24, 25, 30, 40, 50, 60, 100)


def price(dice: Dice) -> Decimal:
    return Decimal(int(10 ** dice.uniform(1.7, 3.6))).scaleb(-2)


def catalogue(dice: Dice, *, services: bool) -> list[OpenLine]:
    """What one supplier sells. The members of a family often share a price."""
    if services:
        rates = [(name, unit, price(dice) + 20) for name, unit in SERVICES.items()]
    else:
        rates = []
        for name in dice.sample(list(GOODS), 6):
            usual, is_flat = price(dice), dice.chance(0.5)
            unit = dice.choice(["", "", "each", "each", "pcs"])
            kinds = GOODS[name].split(",")
            rates += [(f"{name} {x}", unit, usual if is_flat else price(dice)) for x in kinds]
    is_coded = not services and dice.chance(0.6)
    return [
        OpenLine(
            id=0,
            description=name,
            quantity=Decimal(1),
            unit_price=rate,
            sku=dice.filled("@@-####") if is_coded else "",
            unit=unit,
            is_service=services,
        )
        for name, unit, rate in rates
    ]


def reworded(description: str, dice: Dice, habit: float) -> str:
    """As the supplier writes it, which goes by its habit, a number from 0 to 1."""
    words = description.split()
    if habit < 0.15:
        return description.upper()
    if habit < 0.25:
        return " ".join([*words[1:], words[0].lower()]).capitalize()
    if habit < 0.35:
        return " ".join(word[:5] if word.isalpha() and len(word) > 6 else word for word in words)
    if habit < 0.45:
        return f"{dice.choice(['Premium', 'Trade', 'Standard', 'Pro'])} {description}"
    return description


def repriced(line: Line, quantity: Decimal | None = None, price: Decimal | None = None) -> Line:
    quantity, price = quantity or line.quantity or Decimal(1), price or line.unit_price or line.net
    return replace(line, quantity=quantity, unit_price=price, net=rounded(quantity * price, "GBP"))
