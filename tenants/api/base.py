"""What every API view is built on."""

import re
from contextlib import ExitStack
from typing import Any, cast

from django.http import HttpRequest, HttpResponseBase
from django_scopes import scope
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.request import Request
from rest_framework.viewsets import GenericViewSet

from tenants.access import authorise, business_ids
from tenants.models import Ability, Business, Member

# The prefix of every route that is about one business.
BUSINESS = "businesses/<slug:business>"


class Pagination(CursorPagination):
    ordering = "id"
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and not re.fullmatch(r"\d{1,18}", str(cursor.position or 0)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


class FirmViewSet(GenericViewSet[Any]):
    """Checks the token's role, and scopes the view to the URL's business or else to all it sees."""

    permission_classes = [IsAuthenticated]
    pagination_class = Pagination
    lookup_value_converter = "int"
    to_read = Ability.SEE_BOOKS
    to_write = Ability.REVIEW

    member: Member
    business: Business

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self.scopes:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = cast(Member, request.auth)
        ability = self.to_read if request.method in SAFE_METHODS else self.to_write
        if business := authorise(self.member, ability, kwargs.get("business")):
            self.business = business
        if "%00" in request.get_full_path():
            raise ParseError("The query holds a null character, which no value can.")
        self.scopes.enter_context(scope(business=business or business_ids(self.member)))

    def validated(self, serializer: type[Any], **options: Any) -> dict[str, Any]:
        form = serializer(data=self.request.data, context=self.get_serializer_context(), **options)
        form.is_valid(raise_exception=True)
        return dict(form.validated_data)
