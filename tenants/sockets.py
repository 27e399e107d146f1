"""What every WebSocket goes through: its firm, its origin, its member."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from channels.security.websocket import WebsocketDenier
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest
from django.http.request import split_domain_port
from django_tenants.utils import remove_www, schema_context

from tenants.firms.current import current_schema
from tenants.firms.models import Domain
from tenants.models import Member
from tenants.users.models import User

Application = Callable[..., Awaitable[None]]


def in_firm(inner: Application) -> Application:
    """Runs a socket in the schema of its host's firm, if it was opened by that host's own page."""

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin", "")
        schema = await _schema_at(host) if origin.partition("://")[2] == host else None
        if schema is None:
            await WebsocketDenier()(scope, receive, send)
            return
        with schema_context(schema):
            await CookieMiddleware(inner)(scope, receive, send)

    return application


@database_sync_to_async  # type: ignore[untyped-decorator]
def _schema_at(host: str) -> str | None:
    domains = Domain.objects.exclude(tenant__schema_name="public")
    found = domains.filter(domain=remove_www(split_domain_port(host)[0]))
    schema: str | None = found.values_list("tenant__schema_name", flat=True).first()
    return schema


def firm_group(name: str) -> str:
    return f"{current_schema()}.{name}"


def close_sockets(member: Member) -> None:
    """Once this transaction commits. A page opens its socket again, if it still may."""
    group, send = firm_group(f"member.{member.pk}"), async_to_sync(get_channel_layer().group_send)
    transaction.on_commit(lambda: send(group, {"type": "access_changed"}), robust=True)


class MemberConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    own_group = ""

    async def websocket_connect(self, message: dict[str, Any]) -> None:
        member = await database_sync_to_async(self.current_member)()
        if member is None:
            await self.close()
            return
        self.own_group = firm_group(f"member.{member.pk}")
        await self.channel_layer.group_add(self.own_group, self.channel_name)
        await super().websocket_connect(message)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        if self.own_group:
            await self.channel_layer.group_discard(self.own_group, self.channel_name)
        await super().websocket_disconnect(message)

    async def access_changed(self, event: dict[str, Any]) -> None:
        await self.close()

    def current_member(self) -> Member | None:
        """Asks the database each time, since a socket can outlive a sign-in or a role."""
        request = HttpRequest()
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = auth.get_user(request)
        return user.member if isinstance(user, User) and not user.member.lacks_two_factor else None
