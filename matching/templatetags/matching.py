"""Matching's parts of the bill's page and the supplier's."""

from collections.abc import Sequence
from typing import Any

from django import template

from invoices.models import Alias, Bill, Supplier
from invoices.reading.values import Kind
from invoices.suppliers import family
from matching import bank_details, identity
from matching.findings import Finding
from matching.forms import supplier_names
from matching.models import BankAccount, Order, Tolerance
from matching.orders.comparison import compare
from matching.tolerances import limits_for

register = template.Library()
Context = dict[str, Any]


def _about(bill: Bill, page: template.RequestContext) -> Context:
    member = page["request"].member
    waits = bill.state in (Bill.State.NEEDS_REVIEW, Bill.State.BLOCKED) and bill.kind != Kind.OTHER
    return {
        "bill": bill,
        "business": bill.business,
        "waits": waits,
        "may_act": waits and member.can["review"],
    }


@register.inclusion_tag("matching/order_comparison.html", takes_context=True)
def order_comparison(
    context: template.RequestContext, bill: Bill, findings: Sequence[Finding] = ()
) -> Context:
    named = {pk for finding in findings for pk in finding.order_ids}
    return _about(bill, context) | {"comparison": compare(bill, named)}


@register.inclusion_tag("matching/supplier_suggestions.html", takes_context=True)
def supplier_suggestions(context: template.RequestContext, bill: Bill) -> Context:
    about = _about(bill, context)
    if bill.supplier_id or not about["may_act"]:
        return about
    ordered_from = Order.objects.filter(lines__links__bill=bill).values("supplier")
    found = [
        *Supplier.objects.current().filter(pk__in=ordered_from),
        *identity.suggestions(bill.business, bill.supplier_name),
    ]
    return about | {"suggestions": list(dict.fromkeys(found))}


@register.inclusion_tag("matching/bank_confirmation.html", takes_context=True)
def bank_confirmation(context: template.RequestContext, bill: Bill) -> Context:
    about = _about(bill, context)
    if not about["waits"] or not bank_details.unconfirmed(bill):
        return about
    standing = bank_details.standing(bill)
    return about | {
        "standing": standing,
        "trusted": bank_details.trusted(family(bill.supplier_id)),
        "waits_for_another": standing.waits_for_another(context["request"].member),
    }


@register.simple_tag
def other_accounts(bill: Bill) -> Sequence[object]:
    return bank_details.accounts_on(bill)[1:]


@register.inclusion_tag("matching/supplier_identity.html", takes_context=True)
def supplier_identity(context: template.RequestContext, supplier: Supplier) -> Context:
    suppliers, member = family(supplier.pk), context["request"].member
    accounts = BankAccount.objects.filter(supplier__in=suppliers)
    return {
        "supplier": supplier,
        "business": supplier.business,
        "member": member,
        "merged": suppliers[1:],
        "aliases": Alias.objects.filter(supplier__in=suppliers),
        "accounts": accounts.select_related("confirmed_by__user"),
        "limits": limits_for(supplier.business, suppliers),
        "tolerance": Tolerance.objects.filter(supplier=supplier).first(),
        "others": [x for x in supplier_names() if x != supplier.name]
        if member.can["review"]
        else [],
    }
