"""Units of measure, and how many of one make another."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple

_MEASURES = {
    "count": {
        "1": "each ea unit pc pce piece item no nr stk st stück stuks pièce ud c62 h87",
        "2": "pair pr paar paire",
        "12": "dozen doz dz dzn",
        "100": "hundred",
        "144": "gross",
        "1000": "thousand",
    },
    "weight": {
        "1": "g gr gram gramme grm",
        "1000": "kg kilo kilogram kilogramme kgm",
        "1000000": "t tonne tne",
        "453.59237": "lb pound lbr",
        "28.349523125": "oz ounce",
    },
    "volume": {"1": "ml mlt", "10": "cl", "1000": "l lt ltr litre liter", "1000000": "m3 m³ mtq"},
    "length": {
        "1": "mm",
        "10": "cm",
        "1000": "m mtr metre meter",
        "1000000": "km",
        "304.8": "ft foot feet lf",
        "914.4": "yd yard",
    },
    "area": {"1": "m2 m² sqm mtk"},
    # A working day has no fixed number of hours, so these do not convert to each other.
    "hours": {"1": "min minute", "60": "h hr hour hur std stunde stunden heure uur hora"},
    "days": {"1": "day tag tage jour dag"},
    "weeks": {"1": "week wk"},
    "months": {"1": "month mo mth mon monat mois", "12": "year yr"},
    "jobs": {"1": "job service visit session"},
}
_TIME = {"hours", "days", "weeks", "months", "jobs"}
_CONTAINERS = {
    "box": "box boxes bx xbx",
    "pack": "pack pk pkt packet package pkg xpk",
    "case": "case cs",
    "carton": "carton ctn karton",
    "bag": "bag sack",
    "roll": "roll rl",
    "pallet": "pallet plt",
    **{name: name for name in ("bottle", "tray", "drum", "tin", "tub", "set", "ream", "bundle")},
}
_MEASURE = {
    word: (measure, Decimal(size))
    for measure, sizes in _MEASURES.items()
    for size, words in sizes.items()
    for word in words.split()
}
_CONTAINER = {word: name for name, words in _CONTAINERS.items() for word in words.split()}
_HOLDER = f"(?P<holder>{'|'.join(_CONTAINER)})s?"
_SIZE = r"(?P<size>\d{1,3}(?:,\d{3})+|\d{1,6}(?:\.\d{1,3})?) ?(?P<of>kg|g|ml|l|m)?"
_PACKS = (
    re.compile(rf"\b{_HOLDER} ?(?:of|/|x|\(|à)? ?{_SIZE}\b"),
    re.compile(rf"\b{_SIZE} ?(?:per|/|-)? ?{_HOLDER}\b"),
)
CARRIAGE = re.compile(
    r"(?:(?:standard|express|next day) )?"
    r"(?:freight|carriage|shipping|delivery|postage|handling|fracht|versand(?:kosten)?|port)"
    r"(?: (?:and|&) (?:handling|packing|packaging))?(?: (?:charge|fee|cost)s?)?",
    re.IGNORECASE,
)


class Unit(NamedTuple):
    """A box of 10 is ("box", "count", 10). A box of unknown size has no measure."""

    container: str = ""
    measure: str = ""
    size: Decimal = Decimal(1)


# A unit that is not given, or not understood, may be whatever the other side's is.
ANY = Unit()
EACH = Unit("", "count")


@lru_cache(maxsize=8192)
def meanings(unit: str, description: str = "") -> tuple[Unit, ...]:
    """What a line's quantity may count. "Each" of "Gloves, box of 100" may be a glove or a box."""
    word = unit.casefold().strip(" .").removeprefix("per ")
    if pack := _pack(word):
        return (pack,)
    if word not in _MEASURE and word not in _CONTAINER:
        word = word.removesuffix("(s)").removesuffix("s")
    packs = (described,) if (described := _pack(description.casefold())) else ()
    if word in _MEASURE:
        stated = Unit("", *_MEASURE[word])
        return (stated, *packs) if stated == EACH else (stated,)
    if word in _CONTAINER:
        return (
            packs
            if described and described.container == _CONTAINER[word]
            else (Unit(_CONTAINER[word]),)
        )
    return (ANY, EACH, *packs)


def _pack(text: str) -> Unit | None:
    for pattern in _PACKS:
        if (found := pattern.search(text)) and (size := Decimal(found["size"].replace(",", ""))):
            measure, each = _MEASURE[found["of"] or "each"]
            return Unit(_CONTAINER[found["holder"]], measure, size * each)
    return None


def conversions(given: tuple[Unit, ...], wanted: tuple[Unit, ...]) -> list[Decimal]:
    """How many of the wanted unit one of the given may make, the likeliest first."""
    found = []
    for one, other in product(given, wanted):
        if one.measure and one.measure == other.measure:
            found.append(one.size / other.size)
        elif ANY in (one, other) or (one.container and one.container == other.container):
            found.append(Decimal(1))
    return list(dict.fromkeys(found))


def is_service(description: str, unit: str) -> bool:
    """Time and carriage are never delivered to a warehouse."""
    return meanings(unit)[0].measure in _TIME or bool(CARRIAGE.fullmatch(description.strip()))
