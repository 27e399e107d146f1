"""Adding a business, taking turns at its books, and erasing it."""

from functools import partial

import pgtrigger
from django.core.files.storage import default_storage
from django.db import transaction
from django_scopes import scope

from tenants import audit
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
    transaction.on_commit(partial(_delete_folder, business.folder))
    with pgtrigger.ignore(), scope(business=business):
        business.delete()


def _delete_folder(folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    for name in folders:
        _delete_folder(f"{folder}/{name}")


def take_turn(business: Business) -> None:
    """Waits until no other transaction is deciding on this business's books, and holds it so.

    Take it before locking any of the business's rows, so that two takers cannot deadlock.
    """
    Business.objects.select_for_update(no_key=True).get(pk=business.pk)
