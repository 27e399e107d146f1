"""Saying what our own accounts, tax codes, tracking and suppliers are in the ledger."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from automation import remedies
from automation.links import Links
from automation.models import Connection, Link, Obstacle
from automation.sync import chart
from invoices import bills, topics
from invoices.content import LineContent
from invoices.models import Bill, Supplier
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Refusal

KINDS = [*chart.MODELS, Link.Kind.SUPPLIER]


def _usable(kind: Link.Kind) -> QuerySet[Any]:
    if kind == Link.Kind.SUPPLIER:
        return Supplier.objects.current()
    return chart.MODELS[kind].objects.filter(archived=False)


def unmapped(connection: Connection, kind: Link.Kind) -> QuerySet[Any]:
    return _usable(kind).exclude(pk__in=Links(connection, kind).rows.values("record_id"))


def in_ledger(connection: Connection, kind: Link.Kind) -> QuerySet[Any]:
    own = Links(connection, kind).rows.filter(is_alias=False)
    return _usable(kind).filter(pk__in=own.values("record_id"))


@transaction.atomic
def map_onto(
    connection: Connection, kind: Link.Kind, choices: dict[int, int], *, by: Member
) -> None:
    """`choices` has, by the id of one of ours, that of the ledger's record that it stands for.

    Bills are recoded to the ledger's, so that the autopilot learns from one history and not two.
    """
    take_turn(connection.business)
    links = Links(connection, kind)
    ours = unmapped(connection, kind).in_bulk(choices)
    theirs = in_ledger(connection, kind).in_bulk(choices.values())
    for pk, record in ours.items():
        if choices[pk] not in theirs:
            raise Refusal(f"What was chosen for {record} is not in {connection}.")
        links.point(pk, links.refs[choices[pk]])
        audit.record("mapped", record, by=by, note=f"To {theirs[choices[pk]]} in {connection}.")
        if kind != Link.Kind.SUPPLIER:
            _recode(kind, pk, choices[pk], by)
            record.archived = True
            record.save(update_fields=["archived"])
    if ours:
        topics.table_imported.post(connection.business, "history")
        bills.check_again(Bill.objects.filter(business=connection.business))
        remedies.retry_all(connection, obstacle=Obstacle.UNMAPPED)


def _recode(kind: Link.Kind, old: int, new: int, by: Member) -> None:
    def recoded(line: LineContent) -> LineContent:
        if kind == Link.Kind.TRACKING:
            return replace(
                line, tracking_ids=tuple(new if x == old else x for x in line.tracking_ids)
            )
        name = f"{kind.value}_id"
        changes: dict[str, Any] = {name: new} if getattr(line, name) == old else {}
        return replace(line, **changes)

    lines = chart.lines_coded_to(kind, old)
    if kind != Link.Kind.TRACKING:
        # Imported history has no revisions to keep in step, and may be a million lines.
        lines.filter(bill__revision=0).update(**{kind.value: new})
    revised = Bill.objects.filter(pk__in=lines.values("bill")).select_for_update(of=["self"])
    for bill in revised.select_related("business").prefetch_related("lines"):
        content = bill.content()
        bills.revise(
            bill,
            replace(content, lines=tuple(map(recoded, content.lines))),
            by=None,
            note=f"Mapped by {by}.",
        )
