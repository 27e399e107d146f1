"""Our records and the ledger's, each by way of the other."""

from collections.abc import Iterable
from functools import cached_property

from django.db import transaction

from automation.ledgers.values import Ref
from automation.models import Connection, Link


class Links:
    """The links of one kind. `refs` and `ids` load them all, so they suit the chart."""

    def __init__(self, connection: Connection, kind: Link.Kind) -> None:
        self.connection, self.kind = connection, kind
        self.rows = Link.objects.filter(connection=connection, kind=kind)

    @cached_property
    def refs(self) -> dict[int, Ref]:
        return dict(self.rows.values_list("record_id", "ref"))

    @cached_property
    def ids(self) -> dict[Ref, int]:
        return dict(self.rows.filter(is_alias=False).values_list("ref", "record_id"))

    def ids_of(self, refs: Iterable[Ref]) -> dict[Ref, int]:
        return dict(
            self.rows.filter(is_alias=False, ref__in=set(refs)).values_list("ref", "record_id")
        )

    def refs_of(self, ids: Iterable[int]) -> dict[int, Ref]:
        return dict(self.rows.filter(record_id__in=set(ids)).values_list("record_id", "ref"))

    def add(self, pairs: Iterable[tuple[int, Ref]], *, alias: bool = False) -> None:
        shared = {"connection": self.connection, "kind": self.kind, "is_alias": alias}
        Link.objects.bulk_create(
            (
                Link(business_id=self.connection.business_id, record_id=pk, ref=ref, **shared)
                for pk, ref in pairs
            ),
            batch_size=2000,
        )

    @transaction.atomic
    def point(self, pk: int, ref: Ref) -> None:
        """Links one record, as an alias if the ref already has a record of its own."""
        self.rows.filter(record_id=pk).delete()
        self.add([(pk, ref)], alias=bool(self.ids_of([ref])))


class Crosswalk:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.accounts = Links(connection, Link.Kind.ACCOUNT)
        self.tax_codes = Links(connection, Link.Kind.TAX_CODE)
        self.tracking = Links(connection, Link.Kind.TRACKING)
        self.suppliers = Links(connection, Link.Kind.SUPPLIER)
        self.bills = Links(connection, Link.Kind.BILL)
