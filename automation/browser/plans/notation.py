"""How a ledger's pages spell dates and numbers."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation


@dataclass(frozen=True)
class Notation:
    date: str = "%Y-%m-%d"
    point: str = "."

    def spelt(self, value: object) -> str:
        if isinstance(value, dt.date):
            return value.strftime(self.date)
        if isinstance(value, Decimal):
            return f"{value:f}".replace(".", self.point)
        return str(value).replace("\n", " ")

    def number(self, text: str) -> Decimal | None:
        """Whatever currency sign and grouping it has. None if there is no number."""
        figures = re.search(r"\d(?:.*\d)?", text)
        digits = re.sub(rf"[^\d{re.escape(self.point)}]", "", figures[0] if figures else "")
        with suppress(InvalidOperation):
            size = Decimal(digits.replace(self.point, "."))
            return -size if re.search(r"[-−(]", text) else size
        return None

    def day(self, text: str) -> dt.date | None:
        for form in (self.date, "%Y-%m-%d"):  # A browser's own date field holds the second.
            with suppress(ValueError):
                return dt.datetime.strptime(text.strip(), form).replace(tzinfo=dt.UTC).date()
        return None

    def says(self, text: str, value: object) -> bool:
        if isinstance(value, dt.date):
            return self.day(text) == value
        if isinstance(value, Decimal):
            return self.number(text) == value
        return text.split() == str(value).split()
