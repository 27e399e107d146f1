"""The Orders tab."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import F, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from invoices.chart import Chart
from invoices.models import Bill
from invoices.money import rounded
from invoices.suppliers import add_supplier
from matching import identity
from matching.forms import (
    SPARE_LINES,
    LineFormSet,
    OrderForm,
    ReceiptForm,
    line_entries,
    supplier_names,
)
from matching.models import GoodsReceipt, Order, OrderLine, OrderLink
from matching.orders import receiving, verbs
from matching.orders.progress import FINISHED, progress_of
from matching.orders.quantities import with_quantities
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of
from tenants.refusals import Refusal

SHOWN = {"open": ~FINISHED, "finished": FINISHED, "all": Q()}


@requires(Ability.SEE_BOOKS)
def orders(request: MemberRequest, business: Business) -> HttpResponse:
    show = request.GET.get("show", "") if request.GET.get("show") in SHOWN else "open"
    words = request.GET.get("q", "").replace("\0", "").strip()
    found = Order.objects.filter(SHOWN[show]).select_related("supplier")
    if words:
        found = found.filter(Q(number__icontains=words) | Q(supplier__name__icontains=words))
    page = page_of(request, found.order_by("-date", "-pk"))
    progress = progress_of(list(page))
    context = {
        "business": business,
        "page": page,
        "rows": [(order, progress[order.pk]) for order in page],
        "show": show,
        "choices": SHOWN,
        "words": words,
        "has_orders": bool(page) or Order.objects.exists(),
    }
    return render(request, "matching/orders.html", context)


@requires(Ability.SEE_BOOKS)
def order(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    """Goods are received on the order's own page."""
    found = get_object_or_404(Order.objects.select_related("supplier"), pk=pk)
    return _order_page(request, found, _receipt_form(found, None))


@require_POST
@requires(Ability.REVIEW)
def receive(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(Order, pk=pk)
    form = _receipt_form(found, request.POST)
    if not form.is_valid():
        return _order_page(request, found, form)
    receiving.record_receipts(business=business, deliveries=form.deliveries(), by=request.member)
    messages.success(request, "Recorded. Any bill that was waiting for it is being checked again.")
    return redirect(found)


def _receipt_form(order: Order, data: Any) -> ReceiptForm:
    lines = with_quantities(OrderLine.objects.filter(order=order)).annotate(
        value=F("quantity") * F("unit_price")
    )
    return ReceiptForm(data, lines=list(lines), initial={"date": timezone.localdate()})


def _order_page(request: MemberRequest, order: Order, form: ReceiptForm) -> HttpResponse:
    links = OrderLink.objects.standing().filter(line__order=order).values("bill")
    values = dict(
        links.annotate(value=Sum(F("quantity") * F("line__unit_price"))).values_list(
            "bill", "value"
        )
    )
    bills = Bill.objects.filter(pk__in=values).defer("as_read")
    context = {
        "business": order.business,
        "order": order,
        "progress": progress_of([order])[order.pk],
        "form": form,
        "receipts": GoodsReceipt.objects.filter(line__order=order)
        .select_related("line")
        .order_by("-date", "pk"),
        "bills": [(x, rounded(values[x.pk], order.currency)) for x in bills.order_by("-date")],
    }
    return render(request, "matching/order.html", context)


@require_POST
@requires(Ability.REVIEW)
def remove_receipt(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    receipt = get_object_or_404(GoodsReceipt, pk=pk)
    receiving.remove_receipt(receipt, by=request.member)
    return redirect(receipt.line.order)


@require_POST
@requires(Ability.REVIEW)
def close(request: MemberRequest, business: Business, pk: int, closed: bool) -> HttpResponse:
    found = get_object_or_404(Order, pk=pk)
    verbs.set_closed(found, closed=closed, by=request.member)
    return redirect(found)


@requires(Ability.REVIEW)
def edit(request: MemberRequest, business: Business, pk: int | None = None) -> HttpResponse:
    found = get_object_or_404(Order, pk=pk) if pk else None
    usual: dict[str, object] = {"date": timezone.localdate(), "currency": business.currency}
    if found:
        usual = {name: getattr(found, name) for name in ("number", "date", "supplier", "currency")}
    data = request.POST.copy() if request.method == "POST" else None
    wants_more = data is not None and "more" in data
    if data and wants_more and (count := data.get("form-TOTAL_FORMS", "")).isdecimal():
        data["form-TOTAL_FORMS"] = str(int(count[:4]) + SPARE_LINES)
    form = OrderForm(data, initial=usual)
    lines = LineFormSet(
        data,
        initial=[line_entries(each) for each in found.lines.all()] if found else [],
        form_kwargs={"chart": Chart.of(business)},
    )
    if form.is_valid() and lines.is_valid() and not wants_more:
        try:
            return redirect(_save(request, business, found, form.cleaned_data, lines))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"business": business, "order": found, "form": form, "lines": lines}
    return render(request, "matching/order_form.html", context | {"suppliers": supplier_names()})


@transaction.atomic
def _save(
    request: MemberRequest, business: Business, order: Order | None, entered: Any, lines: Any
) -> Order:
    name = entered["supplier"]
    ids = identity.with_name(business, name)
    if len(ids) != 1 and not entered["add_supplier"]:
        raise Refusal(f"Choose a supplier from the list, or tick the box to add {name}.")
    if len(ids) != 1:
        ids = {add_supplier(business=business, name=name, by=request.member).pk}
    details = verbs.OrderDetails(
        id=order.pk if order else None,
        supplier_id=ids.pop(),
        lines=[x.details() for x in lines if x.cleaned_data and not x.cleaned_data["DELETE"]],
        **{name: entered[name] for name in ("number", "date", "currency")},
    )
    if not details.lines:
        raise Refusal("An order needs at least one line.")
    save = verbs.save_order if order else verbs.add_order
    return save(business=business, details=details, by=request.member)
