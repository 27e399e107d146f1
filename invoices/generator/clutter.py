"""Text that is no part of a bill's fields. Real documents are full of it."""

from functools import cache

from invoices.generator.blocks import LEFT, RIGHT, Block, grid, lines, stack
from invoices.generator.countries import phrases
from invoices.generator.house_style import Dice, HouseStyle
from invoices.generator.parties import business_name, party, person
from invoices.reading.fields.terms import vocabulary


@cache
def _known_words(language: str) -> list[str]:
    return sorted(
        {word for each in vocabulary(language).values() for word in " ".join(each).split()}
    )


def _word(style: HouseStyle, dice: Dice, known: float) -> str:
    is_known = dice.chance(known)
    return dice.choice(_known_words(style.language)) if is_known else dice.made_up_word().lower()


def prose(style: HouseStyle, dice: Dice, length: int) -> str:
    fillers = phrases(style.language)["filler"]
    words = [
        dice.choice(fillers) if dice.chance(0.35) else _word(style, dice, 0.3)
        for _ in range(length)
    ]
    if length > 5 and dice.chance(0.3):
        words.insert(dice.randrange(length), _value(style, dice))
    if length > 4 and dice.chance(0.4):
        words[dice.randrange(length - 1)] += ","
    text = " ".join(words)
    return text[0].upper() + text[1:] + dice.choice([".", ".", ":", ""])


def _value(style: HouseStyle, dice: Dice) -> str:
    match dice.randrange(9):
        case 0:
            return style.some_date(dice)
        case 1:
            return style.some_amount(dice)
        case 2:
            return person(dice, style.language)
        case 3:
            return business_name(dice, style.country)
        case 4 | 5:
            return style.cased(dice.made_up_word())
    return dice.code()


def stray_fact(style: HouseStyle, dice: Dice) -> tuple[str, str]:
    words = [dice.made_up_word(), *(_word(style, dice, 0.5) for _ in range(dice.randrange(3)))]
    if dice.chance(0.3):
        words[1:] = [style.phrase(dice, "bare_number")]
    return style.cased(" ".join(words)) + style.colon, _value(style, dice)


def stray_block(style: HouseStyle, dice: Dice, width: float) -> Block:
    font = style.font.scaled(dice.choice([1, 1, 0.85]))
    heading = lines([prose(style, dice, dice.randint(1, 3))], font.bold(dice.choice([1, 1, 1.3])))
    facts = [stray_fact(style, dice) for _ in range(dice.randint(1, 6))]
    match dice.randrange(6):
        case 0:
            body = grid(facts, [font] * 6, [LEFT, dice.choice([LEFT, RIGHT])], dice.uniform(8, 60))
        case 1:
            body = lines([" ".join(fact) for fact in facts], font)
        case 2:
            # A carrier, a bank, a factor or an agent.
            other = party(business_name(dice, style.country), style.country)
            heading = lines([stray_fact(style, dice)[0]], font.bold())
            return stack([heading, lines([other.name, *other.address], font)])
        case 3:
            return heading
        case _:
            body = lines(font.wrap(prose(style, dice, dice.randint(4, 45)), width), font)
    return stack([heading, body], 3) if dice.chance(0.5) else body
