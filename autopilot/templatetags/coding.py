from typing import Any

from django import template
from django.db.models import Q

from autopilot.coding import standing
from autopilot.coding.books import family_of
from autopilot.coding.gate import assess, highest_chance
from autopilot.coding.grounds import Grounds, Mode, Origin
from autopilot.coding.settings import AutopilotSettings
from autopilot.models import CodingRule, Switch
from invoices.content import CodedBy
from invoices.models import Account, BillLine, Supplier

register = template.Library()

LINES_TRACED = 50
CODED_BY = {
    CodedBy.PERSON: "Coded by a person",
    CodedBy.RULE: "The owner's rule",
    CodedBy.ORDER: "From the order",
}
ORIGINS = {Origin.PERSON: "Confirmed", Origin.IMPORT: "Imported"}


@register.inclusion_tag("autopilot/coding/trace.html")
def coding_trace(grounds: Grounds, settings: AutopilotSettings) -> dict[str, Any]:
    lines = grounds.lines[:LINES_TRACED]
    named = {each.account_id for line in lines for each in line.alternatives}
    accounts = Account.objects.in_bulk(named | {line.account_id or 0 for line in lines})
    wanted = Q(pk=None)
    for bill_id, position in {each[:2] for line in lines for each in line.precedents}:
        wanted |= Q(bill=bill_id, position=position)
    cited = {
        (each.bill_id, each.position): each
        for each in BillLine.objects.filter(wanted).select_related("bill__business")
    }
    update = assess(grounds, settings).consistency
    return {
        "grounds": grounds,
        "settings": settings,
        "update": update,
        "fields": [(each.field.replace("_", " ").capitalize(), each) for each in update.fields],
        "limit": highest_chance(grounds, settings),
        "more": len(grounds.lines) - len(lines),
        "lines": [
            {
                "position": line.position,
                "account": accounts.get(line.account_id),
                "given": line.coded_by and CODED_BY.get(line.coded_by),
                "chance": dict(line.alternatives).get(line.account_id or 0),
                "alternatives": [
                    (accounts[id_], chance)
                    for id_, chance in line.alternatives
                    if id_ != line.account_id and id_ in accounts
                ],
                "precedents": [
                    (cited[bill_id, position], ORIGINS[origin])
                    for bill_id, position, _, origin in line.precedents
                    if (bill_id, position) in cited
                ],
            }
            for line in lines
        ],
    }


@register.inclusion_tag("autopilot/coding/supplier.html", takes_context=True)
def supplier_autopilot(context: template.Context, supplier: Supplier) -> dict[str, Any]:
    family = family_of(supplier.pk)
    rules = CodingRule.objects.filter(supplier__in=family)
    return {
        "request": context["request"],
        "supplier": supplier,
        "business": supplier.business,
        "modes": list(Mode),
        "own": Switch.objects.filter(supplier=supplier).values_list("mode", flat=True).first(),
        "general": standing.mode_for(supplier.business),
        "mode": standing.mode_for(supplier.business, family),
        "paused": standing.is_paused(family),
        "rules": rules.select_related("supplier", "account", "tax_code"),
    }
