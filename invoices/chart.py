"""A business's accounts, tax codes and tracking, loaded together."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from invoices.content import LineContent
from invoices.models import Account, LockDate, TaxCode, TrackingOption
from tenants.models import Business


@dataclass(frozen=True)
class Chart:
    """Each by its id, archived ones included."""

    accounts: dict[int | None, Account]
    tax_codes: dict[int | None, TaxCode]
    tracking: dict[int, TrackingOption]

    @classmethod
    def of(cls, business: Business) -> Self:
        return cls(
            Account.objects.filter(business=business).in_bulk(),
            TaxCode.objects.filter(business=business).in_bulk(),
            TrackingOption.objects.filter(business=business).in_bulk(),
        )

    @cached_property
    def categories(self) -> dict[str, dict[int, TrackingOption]]:
        grouped: dict[str, dict[int, TrackingOption]] = {}
        for pk, option in self.tracking.items():
            grouped.setdefault(option.category, {})[pk] = option
        return grouped

    def knows(self, line: LineContent) -> bool:
        return (
            (line.account_id is None or line.account_id in self.accounts)
            and (line.tax_code_id is None or line.tax_code_id in self.tax_codes)
            and all(each in self.tracking for each in line.tracking_ids)
        )


def lock_date(business: Business) -> dt.date | None:
    return LockDate.objects.filter(business=business).values_list("date", flat=True).first()
