"""The accounts that a business starts with: one list, in each country's own words."""

from dataclasses import dataclass, replace

from invoices.charts.tax_codes import (
    CAPITAL,
    EXEMPT,
    NO_TAX,
    STANDARD,
    ZERO_RATED,
    starting_tax_codes,
)


@dataclass(frozen=True)
class StartingAccount:
    code: str
    name: str
    kind: str = "expense"
    tax_code: str = STANDARD


_GENERAL = (
    StartingAccount("1000", "Bank account", "bank", NO_TAX),
    StartingAccount("1010", "Credit card", "bank", NO_TAX),
    StartingAccount("1020", "Petty cash", "bank", NO_TAX),
    StartingAccount("1200", "Prepayments", "asset"),
    StartingAccount("1300", "Stock", "asset"),
    StartingAccount("1500", "Computer equipment", "asset", CAPITAL),
    StartingAccount("1510", "Furniture and fittings", "asset", CAPITAL),
    StartingAccount("1520", "Plant and machinery", "asset", CAPITAL),
    StartingAccount("1530", "Vehicles", "asset", CAPITAL),
    StartingAccount("2000", "Trade payables", "liability", NO_TAX),
    StartingAccount("2100", "Accruals", "liability", NO_TAX),
    StartingAccount("2200", "VAT", "liability", NO_TAX),
    StartingAccount("2300", "Owed to the owner", "liability", NO_TAX),
    StartingAccount("5000", "Goods for resale"),
    StartingAccount("5010", "Materials"),
    StartingAccount("5020", "Subcontractors"),
    StartingAccount("5030", "Freight and carriage"),
    StartingAccount("5040", "Packaging"),
    StartingAccount("6000", "Advertising and marketing"),
    StartingAccount("6010", "Accountancy"),
    StartingAccount("6020", "Legal and professional fees"),
    StartingAccount("6030", "Consultancy"),
    StartingAccount("6040", "Bank and card charges", tax_code=EXEMPT),
    StartingAccount("6050", "Insurance", tax_code=EXEMPT),
    StartingAccount("6060", "Interest", tax_code=EXEMPT),
    StartingAccount("6100", "Rent", tax_code=EXEMPT),
    StartingAccount("6110", "Property taxes", tax_code=NO_TAX),
    StartingAccount("6120", "Electricity and gas"),
    StartingAccount("6130", "Water"),
    StartingAccount("6140", "Cleaning and waste"),
    StartingAccount("6150", "Repairs and maintenance"),
    StartingAccount("6200", "Office supplies and printing"),
    StartingAccount("6210", "Postage and couriers"),
    StartingAccount("6220", "Telephone and internet"),
    StartingAccount("6230", "Software and hosting"),
    StartingAccount("6240", "Subscriptions and memberships"),
    StartingAccount("6250", "Small tools and equipment"),
    StartingAccount("6260", "Equipment hire"),
    StartingAccount("6300", "Travel fares"),
    StartingAccount("6310", "Hotels and meals"),
    StartingAccount("6320", "Fuel"),
    StartingAccount("6330", "Vehicle running costs"),
    # The tax on entertaining is seldom reclaimable.
    StartingAccount("6340", "Entertaining", tax_code=NO_TAX),
    StartingAccount("6400", "Training"),
    StartingAccount("6410", "Temporary staff and recruitment"),
    StartingAccount("6420", "Staff welfare"),
    StartingAccount("6900", "General expenses"),
)
_NAMES = {
    "GB": {
        "2000": "Trade creditors",
        "2300": "Director's loan account",
        "6110": "Business rates",
        "6330": "Motor expenses",
    },
    "US": {
        "1000": "Checking account",
        "1200": "Prepaid expenses",
        "1300": "Inventory",
        "1510": "Furniture and fixtures",
        "2000": "Accounts payable",
        "2100": "Accrued expenses",
        "2200": "Sales tax payable",
        "2300": "Due to owner",
        "5000": "Cost of goods sold",
        "5020": "Contract labor",
        "5030": "Freight and shipping",
        "6010": "Accounting fees",
        "6030": "Consulting",
        "6260": "Equipment rental",
        "6310": "Lodging and meals",
        "6340": "Entertainment",
    },
    "AU": {
        "1300": "Inventory",
        "2000": "Accounts payable",
        "2200": "GST",
        "6110": "Council rates and land tax",
        "6330": "Motor vehicle expenses",
        "6420": "Staff amenities",
    },
}
_TAX_CODES = {
    "GB": {"6130": ZERO_RATED, "6300": ZERO_RATED},
    "AU": {"6050": STANDARD, "6100": STANDARD, "6110": ZERO_RATED, "6130": ZERO_RATED},
}


def starting_accounts(country: str) -> list[StartingAccount]:
    offered = {each.code for each in starting_tax_codes(country)}
    accounts = []
    for account in _GENERAL:
        wanted = _TAX_CODES.get(country, {}).get(account.code, account.tax_code)
        tax_code = next(each for each in (wanted, STANDARD, NO_TAX) if each in offered)
        name = _NAMES.get(country, {}).get(account.code, account.name)
        accounts.append(replace(account, name=name, tax_code=tax_code))
    return accounts
