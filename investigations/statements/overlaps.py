"""Which of a bank file's rows are already here, from an earlier file of the same account."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from investigations.models import BankLine
from investigations.reconciling.bank_text import payee, words
from invoices.tables.kinds import Row, Values
from tenants.models import Business

_SAME_START = 8
_LEAST_DIGITS = 4
# A card payment is listed some days after the date that it carries.
_LATE = dt.timedelta(3)
_FIELDS = ("date", "value_date", "amount", "balance", "description", "counterparty", "account")


def new_rows(business: Business, rows: Sequence[Row]) -> list[Row]:
    """Each line here stands for one row, so two equal fares on one day are both kept, once."""
    days = [row.values["date"] for row in rows]
    here = BankLine.objects.filter(business=business)
    span = min(days) - 2 * _LATE, max(days) + 2 * _LATE
    earlier: dict[Hashable, list[Values]] = defaultdict(list)
    overlapping = here.filter(batch__in=here.filter(date__range=span).values("batch"))
    for line in overlapping.values("batch", "format", "currency", *_FIELDS):
        earlier[line["batch"], line["account"]].append(line)
    accounts: dict[str, list[Values]] = defaultdict(list)
    for _, row in rows:
        accounts[row["account"] or ""].append(row)
    known = {_money(line) for lines in earlier.values() for line in lines}
    seen: set[int] = set()
    for own in accounts.values():
        file = _File(own, known)
        _pair(own, [x for lines in earlier.values() if file.goes_with(lines) for x in lines], seen)
    return [row for row in rows if id(row.values) not in seen]


class _File:
    """One account's rows."""

    def __init__(self, rows: list[Values], known: set[Hashable]) -> None:
        self.account, self.format = rows[0]["account"], rows[0].get("format", "")
        self.first, self.last = min(x["date"] for x in rows), max(x["date"] for x in rows)
        self.money, self.balances = set(map(_money, rows)), _balances(rows)
        # Only money out, since an export may leave the rest out.
        self.news = {x["date"] for x in rows if x["amount"] < 0 and _money(x) not in known}

    def goes_with(self, lines: list[Values]) -> bool:
        """Where either names no account, the two must agree on the days that both cover."""
        if self.account and (account := lines[0]["account"]):
            is_respelt = self.format != lines[0]["format"] and _is_one_account(
                self.account, account
            )
            return is_respelt or self.account.casefold() == str(account).casefold()
        if self.balances and (balances := _balances(lines)):
            return not balances.isdisjoint(self.balances)
        money, days = set(map(_money, lines)), [each["date"] for each in lines]
        if money <= self.money or self.money <= money:
            return True
        first, last = min(days), max(days) - _LATE
        lacking = (x["date"] for x in lines if x["amount"] < 0 and _money(x) not in self.money)
        odd = sum(first < day < last for day in self.news)
        odd += sum(self.first < day < self.last - _LATE for day in lacking)
        return len(money & self.money) > odd


def _money(row: Values) -> Hashable:
    return row["date"], row["amount"]


def _balances(rows: list[Values]) -> set[Hashable]:
    """A table's running balances. Other formats state only the last."""
    stated = (row for row in rows if row.get("balance") is not None and not row.get("format"))
    return {(row["date"], row["balance"]) for row in stated}


def _is_one_account(*names: str) -> bool:
    """An IBAN holds the number that another format gives after a bank code, or masked."""
    one, other = (name.replace(" ", "").upper() for name in names)
    numbers = (re.findall(rf"[1-9]\d{{{_LEAST_DIGITS - 1},}}", each) for each in (one, other))
    within = (
        found and found[-1] in text for found, text in zip(numbers, (other, one), strict=True)
    )
    return one == other or any(within)


def _pair(rows: list[Values], lines: list[Values], taken: set[int]) -> None:
    """Adds the ids of rows and of their lines to `taken`, the closest likenesses first."""
    steps: list[tuple[Callable[[Values], Hashable], Callable[[Values, Values], bool]]] = [
        (_as_printed, lambda row, line: True),
        (_money, _is_respelt),
        (_money, _is_in_both_formats),
        (
            lambda each: (each.get("value_date") or each["date"], each["amount"]),
            _is_in_both_formats,
        ),
    ]
    for key, fits in steps:
        alike: dict[Hashable, list[Values]] = defaultdict(list)
        for line in (each for each in lines if id(each) not in taken):
            alike[key(line)].append(line)
        for row in (each for each in rows if alike and id(each) not in taken):
            same = (x for x in alike.get(key(row), ()) if row["currency"] in (None, x["currency"]))
            if twin := next((each for each in same if fits(row, each)), None):
                taken |= {id(row), id(twin)}
                alike[key(row)] = [x for x in alike[key(row)] if x is not twin]


def _as_printed(row: Values) -> Hashable:
    return _money(row), *((row[name] or "").casefold() for name in ("description", "counterparty"))


def _is_in_both_formats(row: Values, line: Values) -> bool:
    """Two formats of one named account may word a line with nothing in common."""
    return bool(row["account"] and line["account"]) and row.get("format", "") != line["format"]


def _is_respelt(row: Values, line: Values) -> bool:
    """Each format cuts the name at its own length, and puts its own words before it."""
    if (row.get("format", ""), bool(row["account"])) == (line["format"], bool(line["account"])):
        return False
    texts = (each["description"] or "" for each in (row, line))
    one, other = ("".join(payee(each).split() or words(each)) for each in texts)
    if not (one and other):
        return one == other
    return one[:_SAME_START] in other or other[:_SAME_START] in one
