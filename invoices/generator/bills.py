"""Makes up bills that add up."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from stdnum import iban

from invoices.generator.countries import Country, countries, phrases
from invoices.generator.house_style import Dice
from invoices.generator.parties import business_name, person
from invoices.money import ZERO, rounded
from invoices.reading.fields.kinds import OTHER_KINDS
from invoices.reading.values import Charge, Kind, Line, Reading, TaxBand

_ACCOUNTS = {"GB": "@@@@" + "#" * 14, "DE": "#" * 18, "FR": "#" * 23, "NL": "@@@@" + "#" * 10}
_ACCOUNTS |= {"ES": "#" * 20, "AT": "#" * 16, "BE": "#" * 12, "CH": "#" * 17}
_BANK_CODES = {"GB": "######", "US": "#########", "AU": "######"}
_INVOICING = (
    "GB GB GB US US US US US DE DE DE DE FR FR FR NL NL ES ES AU IE CA IN MY NZ SG ZA AT CH BE MX"
)
_SHOPPING = "GB GB US US US US MY MY MY MY MY SG AU IN CA IE NZ ZA DE DE FR NL ES CH MX"


def made_up_bill(seed: int, kind: Kind = Kind.INVOICE) -> Reading:
    dice = Dice(f"bill {seed}")
    at_till = kind is Kind.RECEIPT
    country = countries()[dice.choice((_SHOPPING if at_till else _INVOICING).split())]
    date = dt.date(2012, 1, 1) + dt.timedelta(dice.randrange(5400))
    is_taxed = dice.chance(0.55 if country.code == "US" and not at_till else 0.85)
    rates = [Decimal(dice.choice(country.rates)) if is_taxed else ZERO]
    if is_taxed and country.code != "US" and dice.chance(0.3):
        rates.append(Decimal(dice.choice([*country.rates, "0"])))
    count = dice.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 9] * 3 + [14, 20 if at_till else 45])
    lines = [_line(dice, country, dice.choice(rates), at_till=at_till) for _ in range(count)]
    if count > 2 and dice.chance(0.08):
        lines[-1] = replace(lines[-1], net=-abs(lines[0].net), quantity=None, unit_price=None)
    bill = Reading(
        kind=kind,
        other_kind=dice.choice(list(OTHER_KINDS.values())) if kind is Kind.OTHER else "",
        supplier=business_name(dice, country, shop=at_till),
        supplier_country=country.code,
        supplier_tax_number=dice.filled(dice.choice(country.tax_numbers)) if is_taxed else None,
        number=dice.choice(["", "", "", "INV-", "INV", "R", "F"]) + dice.code(),
        date=date,
        currency=country.currency if at_till or dice.chance(0.9) else dice.choice(["USD", "EUR"]),
        lines=tuple(lines),
        charges=tuple(_charges(dice, country, lines, at_till=at_till)),
        reverse_charge=not is_taxed and country.currency == "EUR" and not at_till,
    )
    return with_totals(bill if at_till else _on_account(dice, bill, country), dice)


def _on_account(dice: Dice, bill: Reading, country: Country) -> Reading:
    account = dice.filled(_ACCOUNTS.get(country.code, "")) if dice.chance(0.7) else ""
    code = "" if account else dice.filled(_BANK_CODES.get(country.code, ""))
    check = iban.calc_check_digits(f"{country.code}00{account}")
    days = dt.timedelta(dice.choice([0, 7, 14, 14, 30, 30, 30, 60]))
    is_person = dice.chance(0.2)
    return replace(
        bill,
        addressee=person(dice, country.language) if is_person else business_name(dice, country),
        due_date=bill.date + days if bill.date and dice.chance(0.65) else None,
        po_number=dice.choice(["", "", "PO-", "PO"]) + dice.code() if dice.chance(0.4) else None,
        iban=f"{country.code}{check}{account}" if account else None,
        bank_code=code or None,
        bank_account=dice.filled("########") if code else None,
    )


def _line(dice: Dice, country: Country, rate: Decimal, *, at_till: bool) -> Line:
    stock = phrases(country.language)
    text = dice.choice(stock["groceries" if at_till else "goods"])
    if dice.chance(0.4):
        words = " ".join(dice.made_up_word() for _ in range(dice.randint(1, 3)))
        text = dice.choice([words, words, f"{words} {text.lower()}", f"{text} {words}"])
    if not at_till and dice.chance(0.12):
        text += " - " + " ".join(dice.choice(stock["goods"]).lower() for _ in range(2))
    often = [1] * 9 + [2, 2, 3, 4]
    quantity = Decimal(dice.choice(often if at_till else [*often, 5, 10, 12, 20, 50, 100, 1500]))
    if dice.chance(0.08):
        quantity = Decimal(dice.randint(2, 90)) / 4
    cents = int(10 ** dice.uniform(1.9, 3.7 if at_till else 5.5))
    step = dice.choice([1, 1, 10, 50, 100, 100])
    price = Decimal(max(cents // step, 1) * step).scaleb(-2)
    if not at_till and dice.chance(0.05):
        price = Decimal(cents).scaleb(-4)
    net = rounded(quantity * price, country.currency)
    return Line(text, net, quantity, price, rate, dice.code(), dice.choice(stock["measure"]))


def _charges(dice: Dice, country: Country, lines: list[Line], *, at_till: bool) -> list[Charge]:
    goods = sum(line.net for line in lines)
    odds = {"discount": 0.13, "freight": 0.16, "fee": 0.05}
    odds |= {"freight": 0, "fee": 0.15, "tip": 0.04} if at_till else {}
    return [
        Charge(
            dice.choice(phrases(country.language)[term]),
            rounded(goods * Decimal(dice.choice([2, 5, 10, 10])) / 100, country.currency)
            * (-1 if term == "discount" else 1),
            ZERO if term == "tip" else lines[0].tax_rate,
        )
        for term, probability in odds.items()
        if dice.chance(probability) and goods > 1
    ]


def with_totals(bill: Reading, dice: Dice) -> Reading:
    nets: dict[Decimal, Decimal] = defaultdict(Decimal)
    parts: tuple[Line | Charge, ...] = (*bill.lines, *bill.charges)
    for part in parts:
        nets[part.tax_rate or ZERO] += part.net
    bands = [
        TaxBand(rate, net, rounded(net * rate / 100, bill.currency)) for rate, net in nets.items()
    ]
    net, tax = sum(nets.values(), ZERO), sum((band.tax for band in bands), ZERO)
    rounds = bill.supplier_country in {"MY", "CH", "AU", "IN", "SG", "NZ", "CA"} and dice.chance(
        0.6
    )
    total = rounded(round((net + tax) * 20) / Decimal(20), bill.currency) if rounds else net + tax
    part_paid = rounded(total * dice.choice([30, 50, 100, 100]) / 100, bill.currency)
    return replace(
        bill,
        tax_bands=tuple(bands),
        net=net,
        tax=tax,
        rounding=total - net - tax if rounds else None,
        total=total,
        paid=part_paid if bill.kind is Kind.INVOICE and dice.chance(0.2) else None,
    )
