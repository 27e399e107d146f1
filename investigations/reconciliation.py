"""One pass over a business's open bank lines: set aside, match, and queue the rest."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db import transaction
from django.db.models import QuerySet

from investigations import patterns, payments
from investigations.books import as_line, load_books, start_date
from investigations.investigating.pack import gather
from investigations.models import BankLine, Batch, PaymentException, PaymentSettings
from investigations.reconciling.books import Books
from investigations.reconciling.matcher import reconcile
from investigations.reconciling.values import Line
from investigations.topics import needs_a_pass
from invoices.imports.storing import copy_rows
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Business, Member

State = BankLine.State
# Any longer before an equal bill, and a payment is likelier to be for the month before's.
_ADVANCE = timedelta(20)


def open_lines() -> QuerySet[BankLine]:
    return BankLine.objects.filter(state__in=[State.NEW, State.EXCEPTION, State.BEFORE_START])


@transaction.atomic
def reconcile_business(business: Business) -> Batch | None:
    """Returns the batch of exceptions that now need investigating, if any do."""
    take_turn(business)
    patterns.set_aside(business)
    rows = list(open_lines().filter(business=business))
    if not rows:
        return None
    exceptions = PaymentException.objects.filter(business=business)
    asked = exceptions.unresolved().exclude(question=None).select_related("question__document")
    questions = {each.line_id: each.question for each in asked}
    awaited = {each.line_id for each in asked if each.state == PaymentException.State.WAITING}
    lines = {each.pk: as_line(each, questions.get(each.pk)) for each in rows}
    books = load_books(business)
    # What was listed as unpaid at the start was still owed after every earlier line.
    settings = PaymentSettings.of(business)
    opening = settings.start_date or date.min
    free = [lines[e.pk] for e in rows if e.pk in awaited or (e.date >= opening and not e.by_hand)]
    links = reconcile(free, books)
    payments.record(business, links, State.MATCHED)
    linked = {each.line.id for each in links}
    _sort_what_is_left(business, [each for each in rows if each.pk not in linked], lines, books)
    payments.close_exceptions(business)
    # The bill has come and does not fit, so there is nothing more to wait for.
    misfits = [pk for pk in (awaited - linked) & lines.keys() if lines[pk].answered_with]
    _reopen(exceptions.unresolved().filter(line__in=misfits))

    known = exceptions.awaiting_verdict().exclude(outcome="").values_list("pk", "line", "digest")
    changed = [pk for pk, line, digest in known if gather(lines[line], books).digest != digest]
    exceptions.filter(pk__in=changed).update(outcome="", cause="", batch=None)
    unassigned = exceptions.uninvestigated().filter(batch=None)
    if not unassigned.exists():
        return None
    batch = Batch.objects.create(business=business, cap=settings.batch_cap)
    unassigned.update(batch=batch)
    return batch


def _sort_what_is_left(
    business: Business, rows: Sequence[BankLine], lines: dict[int, Line], books: Books
) -> None:
    start, opening = start_date(business), PaymentSettings.of(business).start_date or date.min
    early = {
        each.pk
        for each in rows
        if start and each.date < start and not each.by_hand
        if not _may_be_an_advance(lines[each.pk], books, opening)
    }
    BankLine.objects.filter(pk__in=early).update(state=State.BEFORE_START)
    fresh = [each.pk for each in rows if each.pk not in early and each.state != State.EXCEPTION]
    BankLine.objects.filter(pk__in=fresh).update(state=State.EXCEPTION)
    again = PaymentException.objects.filter(line__in=fresh)
    had_one = set(again.values_list("line", flat=True))
    _reopen(again)
    first = ((pk,) for pk in fresh if pk not in had_one)
    copy_rows(PaymentException, ["line_id"], first, business_id=business.pk)


def _reopen(exceptions: QuerySet[PaymentException]) -> None:
    exceptions.update(state=PaymentException.State.OPEN, outcome="", cause="", batch=None)


def _may_be_an_advance(line: Line, books: Books, opening: date) -> bool:
    """A line from before the start pays bills that are not here, unless it points to one."""
    clues = books.clues(line)
    equal = (each for party in clues.parties for each in books.owing(line, party))
    soon = (each for each in equal if each.date - line.date < _ADVANCE)
    quoted = (books.items[pk] for pk in clues.quoted)
    return any(each.is_open and each.date >= opening for each in (*quoted, *soon))


@transaction.atomic
def investigate_again(business: Business) -> None:
    """For those that the model could not answer. They get a new batch, and so a new cap."""
    mishaps = [PaymentException.Outcome.CAP_REACHED, PaymentException.Outcome.MODEL_FAILED]
    queued = PaymentException.objects.awaiting_verdict().filter(business=business)
    queued.filter(outcome__in=mishaps).update(outcome="", cause="", batch=None)
    needs_a_pass.post(business, business.pk)


@transaction.atomic
def change_settings(settings: PaymentSettings, *, by: Member) -> None:
    before = audit.values_of(PaymentSettings.of(settings.business))
    settings.save()
    audit.record("changed", settings, by=by, before=before, after=audit.values_of(settings))
    needs_a_pass.post(settings.business, settings.pk)
