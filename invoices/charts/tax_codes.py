"""The tax codes that a business in each country starts with."""

from dataclasses import dataclass
from decimal import Decimal

# Every country's codes go by these, so that one list of accounts can name its defaults.
STANDARD, ZERO_RATED, EXEMPT, NO_TAX, CAPITAL = "STD", "ZERO", "EXEMPT", "NONE", "CAP"
REVERSE_CHARGE = "RC"


@dataclass(frozen=True)
class StartingTaxCode:
    code: str
    name: str
    rate: str = "0"
    xero: str = ""
    quickbooks: str = ""
    sage: str = ""

    @property
    def percent(self) -> Decimal:
        return Decimal(self.rate)


_UNITED_KINGDOM = (
    StartingTaxCode(STANDARD, "Standard 20%", "20", "20% (VAT on Expenses)", "20.0% S", "T1"),
    StartingTaxCode("R5", "Reduced 5%", "5", "5% (VAT on Expenses)", "5.0% R", "T5"),
    StartingTaxCode(ZERO_RATED, "Zero-rated", "0", "Zero Rated Expenses", "0.0% Z", "T0"),
    StartingTaxCode(EXEMPT, "Exempt", "0", "Exempt Expenses", "Exempt", "T2"),
    StartingTaxCode(NO_TAX, "No VAT", "0", "No VAT", "No VAT", "T9"),
    StartingTaxCode(
        REVERSE_CHARGE, "Reverse charge 20%", "20", "Reverse Charge Expenses (20%)", "20.0% RC SG"
    ),
)
_AUSTRALIA = (
    StartingTaxCode(STANDARD, "GST 10%", "10", "GST on Expenses", "GST on purchases"),
    StartingTaxCode(CAPITAL, "GST on capital 10%", "10", "GST on Capital", "GST on capital"),
    StartingTaxCode(ZERO_RATED, "GST-free", "0", "GST Free Expenses", "GST-free purchases"),
    StartingTaxCode(EXEMPT, "Input taxed", "0", "Input Taxed", "Input tax"),
    StartingTaxCode(NO_TAX, "Not reported on the BAS", "0", "BAS Excluded", "Out of Scope"),
    StartingTaxCode(REVERSE_CHARGE, "Reverse charge 10%", "10"),
)
# Sales tax is part of the cost, so there is nothing to code.
_UNITED_STATES = (StartingTaxCode(NO_TAX, "Sales tax in the cost", "0", "Tax Exempt"),)
_ELSEWHERE = (StartingTaxCode(NO_TAX, "No tax", "0", "Tax Exempt"),)

# The standard rate first, then the reduced ones, as they stood in January 2026.
EU_RATES = {
    "AT": "20 13 10",
    "BE": "21 12 6",
    "BG": "20 9",
    "CY": "19 9 5 3",
    "CZ": "21 12",
    "DE": "19 7",
    "DK": "25",
    "EE": "24 13 9",
    "ES": "21 10 4",
    "FI": "25.5 13.5 10",
    "FR": "20 10 5.5 2.1",
    "GR": "24 13 6",
    "HR": "25 13 5",
    "HU": "27 18 5",
    "IE": "23 13.5 9 4.8",
    "IT": "22 10 5 4",
    "LT": "21 12 5",
    "LU": "17 14 8 3",
    "LV": "21 12 5",
    "MT": "18 12 7 5",
    "NL": "21 9",
    "PL": "23 8 5",
    "PT": "23 13 6",
    "RO": "21 11",
    "SE": "25 12 6",
    "SI": "22 9.5 5",
    "SK": "23 19 5",
}


def starting_tax_codes(country: str) -> tuple[StartingTaxCode, ...]:
    if country not in EU_RATES:
        known = {"GB": _UNITED_KINGDOM, "AU": _AUSTRALIA, "US": _UNITED_STATES}
        return known.get(country, _ELSEWHERE)
    standard, *reduced = EU_RATES[country].split()
    return (
        StartingTaxCode(STANDARD, f"Standard {standard}%", standard),
        *(StartingTaxCode(f"R{rate}", f"Reduced {rate}%", rate) for rate in reduced),
        StartingTaxCode(ZERO_RATED, "Zero-rated"),
        StartingTaxCode(EXEMPT, "Exempt"),
        StartingTaxCode(NO_TAX, "No VAT", xero="Tax Exempt"),
        StartingTaxCode(REVERSE_CHARGE, f"Reverse charge {standard}%", standard),
    )
