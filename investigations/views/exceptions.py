from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_scopes import scope

from investigations import payments, verdicts
from investigations.models import BankLine, Batch, PaymentException
from investigations.models.lines import CAUSES, Category
from investigations.reconciliation import investigate_again
from investigations.views import casefile
from investigations.views.forms import VerdictForm
from tenants.access import MemberRequest, business_ids, requires
from tenants.language_model import spent_on
from tenants.models import Ability, Business
from tenants.pages import page_of

State, Outcome = PaymentException.State, PaymentException.Outcome


@requires(Ability.SEE_BOOKS)
def queue(request: MemberRequest, business: Business | None = None) -> HttpResponse:
    every = PaymentException.objects.all()
    counts = dict(every.values_list("state").annotate(Count("pk")))
    state = asked if (asked := request.GET.get("state")) in State.values else State.OPEN
    rows = _in_order(every.filter(state=state)).select_related("line__rule", "business")
    running = Batch.objects.filter(pk__in=every.uninvestigated().values("batch")).annotate(
        total=Count("exceptions"), done=Count("exceptions", ~Q(exceptions__outcome=""))
    )
    mishaps = every.awaiting_verdict().filter(
        outcome__in=[Outcome.CAP_REACHED, Outcome.MODEL_FAILED]
    )
    context = {
        "business": business,
        "state": state,
        "states": [(each, counts.get(each, 0)) for each in State],
        "page": page_of(request, rows.prefetch_related("hypotheses", "verdicts")),
        "batches": [(each, spent_on(str(each))) for each in running.select_related("business")],
        "mishaps": mishaps.count(),
        "has_lines": BankLine.objects.exists(),
    }
    return render(request, "investigations/queue.html", context)


@requires(Ability.SEE_BOOKS)
def line(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(BankLine.objects.select_related("payment", "rule"), pk=pk)
    exception = PaymentException.objects.filter(line=found).first()
    cards = casefile.cards(exception) if exception else []
    is_open = bool(exception and exception.state == State.OPEN)
    may_supersede = exception and not is_open and exception.verdict and request.member.is_owner
    may_judge = may_supersede or (is_open and request.member.may(Ability.REVIEW))
    context = {
        "business": business,
        "line": found,
        "exception": exception,
        "cards": cards,
        "is_open": is_open,
        "held_up": found.payment_id and payments.held_up(business).filter(pk=pk).exists(),
        "may_judge": may_judge,
        "offered": casefile.bills_to_offer(found, cards) if may_judge else [],
        "causes": CAUSES,
        "categories": Category.choices,
        "next": _next(request, found),
        "queue": _queue(request, business),
        "across": _across(request),
    }
    return render(request, "investigations/line.html", context)


@require_POST
@requires(Ability.REVIEW)
def judge(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    exception = get_object_or_404(PaymentException, line=pk)
    said = VerdictForm(request.POST).judgement()
    verdict = verdicts.judge(exception_id=exception.pk, by=request.member, **said)
    messages.success(request, f"{verdict}. {exception.line}")
    if verdict.supersedes_id:
        return redirect(exception)
    return redirect(_next(request, exception.line) or _queue(request, business))


@require_POST
@requires(Ability.REVIEW)
def reopen(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(BankLine, pk=pk)
    payments.unmatch(line_id=found.pk, by=request.member)
    return redirect(found)


@require_POST
@requires(Ability.REVIEW)
def again(request: MemberRequest, business: Business) -> HttpResponse:
    investigate_again(business)
    return redirect("exceptions", business.slug)


def _in_order(exceptions: QuerySet[PaymentException]) -> QuerySet[PaymentException]:
    return exceptions.order_by("line__date", "line")


def _across(request: MemberRequest) -> str:
    """Carried from line to line, by someone who is working through every client's."""
    return "?across" if "across" in request.GET else ""


def _queue(request: MemberRequest, business: Business) -> str:
    return reverse("exceptions", args=[] if _across(request) else [business.slug])


def _next(request: MemberRequest, after: BankLine) -> str | None:
    with scope(business=business_ids(request.member) if _across(request) else after.business):
        others = _in_order(PaymentException.objects.awaiting_verdict().exclude(line=after))
        later = Q(line__date__gt=after.date) | Q(line__date=after.date, line__gt=after.pk)
        found = others.filter(later).first() or others.first()
    return found.get_absolute_url() + _across(request) if found else None
