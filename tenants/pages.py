"""What pages share."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def page_of(
    request: HttpRequest, rows: QuerySet[Any], *, parameter: str = "page", size: int = 50
) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get(parameter))
