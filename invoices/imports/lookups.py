"""Finding a business's tax codes and accounts by what a file calls them."""

import re

from invoices.charts.accounts import starting_accounts
from invoices.charts.tax_codes import starting_tax_codes
from invoices.models import Account, TaxCode
from invoices.tables.refusals import quoted
from tenants.models import Business

_CODE_AND_NAME = re.compile(r"(\d{3,10})(?: [-–·:] | )(.+)|(.+) \((\d{3,10})\)")


class TaxCodes:
    def __init__(self, business: Business) -> None:
        codes = list(TaxCode.objects.filter(business=business).order_by("-archived", "-pk"))
        sage = {each.code: each.sage for each in starting_tax_codes(business.country)}
        # A bare rate names the first code at that rate, but 0% could be any of several.
        rated = [each for each in codes if each.rate and not each.reverse_charge]
        self.by_name = {f"{each.rate.normalize():f}": each.pk for each in rated}
        for each in codes:
            names = sage.get(each.code), each.xero_name, each.quickbooks_name, each.name, each.code
            self.by_name |= {name.casefold(): each.pk for name in names if name}
        self.unknown: dict[str, None] = {}

    def id_of(self, name: str | None) -> int | None:
        if name is None:
            return None
        found = self.by_name.get(name.casefold())
        if found is None:
            found = self.by_name.get(re.sub(r"(?:\.0+)? ?%?$", "", name.replace(",", ".")))
        if found is None:
            self.unknown[name] = None
        return found

    @property
    def remark(self) -> str:
        if not self.unknown:
            return ""
        names = ", ".join(map(quoted, list(self.unknown)[:5]))
        more = " and others" if len(self.unknown) > 5 else ""
        return f" Tax codes that this business does not have were left blank: {names}{more}."


class Accounts:
    def __init__(self, business: Business) -> None:
        self.business = business
        self.starting = {(each.code, each.name) for each in starting_accounts(business.country)}
        self.by_code: dict[str, Account] = {}
        self.by_name: dict[str, Account] = {}
        self.new: list[Account] = []
        for account in Account.objects.filter(business=business).order_by("archived", "code"):
            self.remember(account)

    def remember(self, account: Account) -> None:
        if account.code:
            self.by_code[account.code.casefold()] = account
        self.by_name.setdefault(account.name.casefold(), account)

    def add(self, code: str, name: str) -> Account:
        """An account that is not saved yet. It joins `new`."""
        self.new.append(Account(business=self.business, code=code, name=name))
        self.remember(self.new[-1])
        return self.new[-1]

    def is_starting(self, account: Account) -> bool:
        return (account.code, account.name) in self.starting

    def only_shares_a_code(self, account: Account, name: str) -> bool:
        """The starting chart's 6200 is not the 6200 of the business's own ledger."""
        return self.is_starting(account) and name.casefold() not in (
            account.name.casefold(),
            account.code,
        )

    def named(self, name: str, code: str | None) -> Account:
        """The account that a booked line names, which is added if it is not there."""
        if not code and name.casefold() not in self.by_name:
            if name.casefold() in self.by_code or name.isdecimal():
                code = name
            elif parts := _CODE_AND_NAME.fullmatch(name):
                code, name = parts[1] or parts[4], parts[2] or parts[3]
        coded = self.by_code.get((code or "").casefold())
        if coded and not self.only_shares_a_code(coded, name):
            return coded
        namesake = self.by_name.get(name.casefold())
        if namesake and (coded or not code or not namesake.code):
            return namesake
        return self.add("" if coded else (code or "")[:100], name)
