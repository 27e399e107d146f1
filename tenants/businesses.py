"""Adding a business, taking turns at its books, and erasing it."""

import pgtrigger
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Exists, OuterRef, TextField, Value
from django.db.models.functions import Cast, Concat
from django_scopes import scope

from tenants import audit
from tenants.files.discarding import delete_folder
from tenants.jobs.declaring import LONGEST_RUN
from tenants.models import AuditEvent, Business, Member
from tenants.refusals import Refusal


@transaction.atomic
def add_business(business: Business, *, by: Member | None) -> Business:
    business.full_clean()
    business.save()
    audit.record("added business", business, by=by, after=audit.values_of(business))
    return business


def require_name(business: Business, typed: str) -> None:
    if typed.casefold() != business.name.casefold():
        raise Refusal(f"That is not “{business}”. Nothing was erased.")


@transaction.atomic
def erase_business(business: Business, *, by: Member | None) -> None:
    """Deletes every row and file of a business. This alone may remove history."""
    AuditEvent.objects.create(
        actor=by,
        action="erased business",
        subject_type=business._meta.label_lower,
        subject_id=business.pk,
        subject=business.name,
    )
    delete_folder.enqueue(None, business.folder)
    # A job that is running now may store a file before it finds its business gone.
    delete_folder.enqueue_in(LONGEST_RUN, None, business.folder)
    _erase_admin_history(business)
    with pgtrigger.ignore(), scope(business=business):
        business.delete()


def _erase_admin_history(business: Business) -> None:
    """The admin keeps its own note of each change, with the record's name and no business."""
    events = AuditEvent.objects.filter(
        business=business,
        subject_type=Concat(
            OuterRef("content_type__app_label"), Value("."), OuterRef("content_type__model")
        ),
    )
    subjects = events.annotate(key=Cast("subject_id", TextField()))
    LogEntry.objects.filter(Exists(subjects.filter(key=OuterRef("object_id")))).delete()


def take_turn(business: Business) -> None:
    """Waits until no other transaction is deciding on this business's books, and holds it so.

    Take it before locking any of the business's rows, so that two takers cannot deadlock.
    """
    Business.objects.select_for_update(no_key=True).get(pk=business.pk)
