from typing import Any

from django import template
from django.urls import reverse

from invoices.models import Note, Question
from invoices.models.notes import about
from tenants.models import BusinessRecord

register = template.Library()


@register.simple_tag
def remarks_on(record: BusinessRecord) -> dict[str, Any]:
    label = record._meta.label_lower
    return {
        "notes": Note.objects.filter(**about(record)).select_related("author__user"),
        "questions": Question.objects.filter(**about(record)).select_related("document"),
        "address": reverse("write-note", args=[record.business.slug, label, record.pk]),
    }
