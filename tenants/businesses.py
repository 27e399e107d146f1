"""Adding a business, taking turns at its books, and erasing it."""

import pgtrigger
from django.db import transaction
from django_scopes import scope

from tenants import audit
from tenants.files.discarding import delete_folder
from tenants.jobs.declaring import LONGEST_RUN
from tenants.models import AuditEvent, Business, Member


@transaction.atomic
def add_business(business: Business, *, by: Member | None) -> Business:
    business.full_clean()
    business.save()
    audit.record("added business", business, by=by, after=audit.values_of(business))
    return business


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
    with pgtrigger.ignore(), scope(business=business):
        business.delete()


def take_turn(business: Business) -> None:
    """Waits until no other transaction is deciding on this business's books, and holds it so.

    Take it before locking any of the business's rows, so that two takers cannot deadlock.
    """
    Business.objects.select_for_update(no_key=True).get(pk=business.pk)
