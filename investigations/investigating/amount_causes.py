"""Causes of a payment that is short or over. Each test returns its support, or None."""

import re
from collections.abc import Iterator
from decimal import Decimal

from investigations.investigating.claims import Cited, Support, listed
from investigations.reconciling import bank_text
from investigations.reconciling.settling import at_booked_rate, owed, settle, ways
from investigations.reconciling.values import Cause, Settlement
from invoices.money import rounded, smallest_unit

DISPUTE = re.compile(
    r"(?i)\b(disput|damag|faulty|defect|broken|withh[eo]ld|holding back|held back|overcharg"
    r"|short[- ]?(deliver|ship)|(not|never) (been )?(deliver|receiv|arriv)|missing|wrong|quer(y|ie)"
    r"|complain|refus|contest)"
)
_OVER_AND_DONE = re.compile(r"(?i)\b(resolved|settled|withdrawn|no (longer in )?dispute)\b")
DISCOUNT = re.compile(r"(?i)\b(disc(ount)?|skonto|escompte|korting|early|prompt)\b")
INSTALMENTS = re.compile(r"(?i)\b(part(ial)?|instal+ments?|deposit|on account|anzahlung|acompte)\b")

_USUAL_DISCOUNTS = tuple(map(Decimal, ("1", "1.5", "2", "2.5", "3", "4", "5")))
_DISCOUNT_DAYS, _PROMPT_DAYS = 30, 14
_FRACTIONS = tuple(Decimal(a) / b for a, b in [(1, 3), (2, 3), (1, 4), (3, 4)]) + tuple(
    Decimal(tenths) / 10 for tenths in range(1, 10)
)
# In smallest units, so that they serve yen as they do pounds.
_LARGEST_FEE, _FEE_STEP, _ROUNDING, _ROUND_SUM = 5000, 25, 100, 1000
_RATE_DRIFT = Decimal("0.05")


def partial_payment(cited: Cited) -> Support | None:
    short = [(way, due) for way, due, over in cited.differences if over < 0]
    if not cited.is_linked or not short or cited.items != cited.bills:
        return None
    paid, unit = cited.line.amount, smallest_unit(cited.line.currency)
    shares = [e for e in short if any(abs(e[1] * f - paid) <= unit for f in _FRACTIONS)]
    way, due = (shares or sorted(short, key=lambda each: -each[1]))[0]
    said = INSTALMENTS.search(cited.line.text) or cited.notes_saying(INSTALMENTS)
    if cited.is_quoted and not cited.pack.clues.stranger:
        confidence = 0.85 if said else 0.75 if shares else 0.6
    elif shares:
        confidence = 0.7
    elif said or (paid % (_ROUND_SUM * unit) == 0 and _is_all_that_is_open(cited)):
        confidence = 0.58
    else:
        return None
    return Support(
        f"It pays {cited.money(paid)} of the {cited.money(due)} owed to {cited.supplier} on "
        f"{cited.numbers}, which leaves {cited.money(due - paid)}.",
        confidence,
        settle(Cause.PARTIAL_PAYMENT, cited.line, cited.items, way),
    )


def _is_all_that_is_open(cited: Cited) -> bool:
    rivals = (each for each in cited.pack.items if each.is_open and not each.is_credit)
    return [each for each in rivals if each.date <= cited.line.date] == cited.bills


def dispute(cited: Cited) -> Support | None:
    marked = any(each.disputed for each in cited.bills)
    notes = [each for each in cited.notes_saying(DISPUTE) if not _OVER_AND_DONE.search(each.text)]
    fitting = [e for e in cited.differences if e[2] < 0 or (marked and e[2] == 0)]
    if not cited.is_linked or not fitting or not (marked or notes):
        return None
    way, due, over = max(fitting, key=lambda each: (each[2] == 0, each[1]))
    specific = marked or any(each.on == "bill" for each in notes)
    if not (cited.is_quoted or specific or _is_all_that_is_open(cited)):
        return None
    why = "is marked as disputed" if marked else "has a note of a dispute"
    what = f"{cited.money(over)} of {cited.money(due)} was held back" if over else "was paid anyway"
    return Support(
        f"{cited.numbers} from {cited.supplier} {why}, and {what}.",
        (0.92 if specific else 0.8) - (0 if cited.is_quoted or not over else 0.15),
        settle(Cause.DISPUTE, cited.line, cited.items, way),
    )


def early_discount(cited: Cited) -> Support | None:
    if not cited.is_linked:
        return None
    days = max((cited.line.date - each.date).days for each in cited.bills)
    overdue = any(e.due_date and e.date < e.due_date < cited.line.date for e in cited.bills)
    if days > _DISCOUNT_DAYS or overdue:
        return None
    for way, due, over in cited.differences:
        for percent, agreed in _discounts(cited):
            if abs(due * percent / 100 + over) <= smallest_unit(cited.line.currency) < -over:
                return Support(
                    f"It is {cited.numbers} from {cited.supplier} less {percent}% "
                    f"({cited.money(over)}), paid {max(days, 0)} days after the bill's date.",
                    0.95 if agreed else 0.88 if days <= _PROMPT_DAYS else 0.78,
                    settle(Cause.EARLY_DISCOUNT, cited.line, cited.items, way),
                )
    return None


def _discounts(cited: Cited) -> Iterator[tuple[Decimal, bool]]:
    for note in cited.notes_saying(DISCOUNT):
        for percent in re.findall(r"(\d\d?(?:[.,]\d\d?)?) ?%", note.text):
            yield Decimal(percent.replace(",", ".")), True
    yield from ((each, bool(DISCOUNT.search(cited.line.text))) for each in _USUAL_DISCOUNTS)


def bank_fee(cited: Cited) -> Support | None:
    line, unit = cited.line, smallest_unit(cited.line.currency)
    if not cited.items:
        own = not cited.pack.clues.parties and bank_text.is_a_banks_charge(line.text)
        statement = "The bank's own wording makes it a charge, and it names no supplier."
        supported = own and line in cited.records
        return Support(statement, 0.85, Settlement(fee=line.amount)) if supported else None
    said = bank_text.mentions_a_fee(line.text)
    for way, due, over in cited.differences if cited.is_linked else ():
        small = 0 < abs(over) <= _LARGEST_FEE * unit and (said or 2 * abs(over) < due)
        tariff = over % (_FEE_STEP * unit) == 0 and abs(over) > _ROUNDING * unit
        # A round sum against a round bill is likelier to be a part payment or another bill.
        telling = cited.is_quoted or due % (100 * unit) != 0
        if small and ((said and cited.is_quoted) or (tariff and (said or telling))):
            if over < 0 and not said and (-over * 20 > due or due % (100 * unit) == 0):
                continue
            how = "plus" if over > 0 else "less"
            return Support(
                f"It is the {cited.money(due)} owed to {cited.supplier} on {cited.numbers}, "
                f"{how} a charge of {cited.money(over)}.",
                0.93 if said else 0.82 if over > 0 else 0.65,
                settle(Cause.BANK_FEE, line, cited.items, way),
            )
    return None


def fx_rounding(cited: Cited) -> Support | None:
    if not cited.is_linked:
        return None
    line, unit = cited.line, smallest_unit(cited.line.currency)
    if cited.items[0].currency != line.currency:
        return _exchange(cited)
    for way, due, over in cited.differences:
        tiny = abs(over) <= 5 * unit
        is_rounded = cited.is_quoted or line.amount % (_ROUNDING * unit) == 0
        if over and (tiny or (abs(over) <= min(_ROUNDING * unit, due / 50) and is_rounded)):
            return Support(
                f"It differs by only {cited.money(over)} from the {cited.money(due)} owed to "
                f"{cited.supplier} on {cited.numbers}.",
                0.92 if tiny else 0.84,
                settle(Cause.FX_ROUNDING, line, cited.items, way),
            )
    return None


def _exchange(cited: Cited) -> Support | None:
    line, currency = cited.line, cited.items[0].currency
    figures = re.findall(r"\d+", line.text.replace(",", "").replace(".", ""))
    for way in ways(cited.items):
        due = rounded(owed(cited.items, way), currency)
        booked = at_booked_rate(cited.items, way, line.currency)
        printed = str(due).replace(".", "") in figures
        drift = abs(line.amount / booked - 1) if booked else None
        fits = drift <= _RATE_DRIFT if drift is not None else cited.is_quoted
        if due > 0 and (fits or printed):
            against = f", against {cited.money(booked)} as booked" if booked else ""
            return Support(
                f"It pays {cited.numbers} from {cited.supplier}, for {cited.money(due, currency)}"
                f", at a rate of {line.amount / due:.4f}{against}.",
                0.92 if printed or (booked and cited.is_quoted) else 0.75 - float(drift or 0),
                settle(Cause.FX_ROUNDING, line, cited.items, way),
            )
    return None


def credit_applied(cited: Cited) -> Support | None:
    credit_notes = [each for each in cited.items if each.is_credit]
    way = next((way for way, _, over in cited.differences if not over), None)
    if way is None or not credit_notes or not cited.is_linked:
        return None
    return Support(
        f"It is {cited.numbers} from {cited.supplier} less the credit of "
        f"{cited.money(owed(credit_notes, way))} on {listed(credit_notes)}.",
        0.96,
        settle(Cause.CREDIT_APPLIED, cited.line, cited.items, way),
    )
