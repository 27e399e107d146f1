"""Shows the members who have one bill open to each other."""

from typing import Any

from channels.db import database_sync_to_async
from django_scopes import scope

from invoices.models import Bill
from tenants.access import business_ids
from tenants.models import Ability
from tenants.sockets import MemberConsumer, firm_group


class PresenceConsumer(MemberConsumer):
    """Nothing is stored: a newcomer says so, and those already there answer."""

    async def connect(self) -> None:
        self.viewer = await database_sync_to_async(self.permitted_viewer)()
        if self.viewer is None:
            await self.close()
            return
        route = self.scope["url_route"]["kwargs"]
        self.groups = [firm_group(f"bill.{route['pk']}.{route['business']}"[:50])]
        self.others: dict[str, str] = {}
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        await self.tell("arrived")

    async def disconnect(self, code: int) -> None:
        if self.groups:
            await self.tell("left")

    async def tell(self, news: str) -> None:
        event = {"type": "moved", "news": news, "channel": self.channel_name, "who": self.viewer}
        await self.channel_layer.group_send(self.groups[0], event)

    async def moved(self, event: dict[str, Any]) -> None:
        if event["who"] == self.viewer:
            return
        if await database_sync_to_async(self.permitted_viewer)() is None:
            await self.close()
            return
        if event["news"] == "left":
            self.others.pop(event["channel"], None)
        else:
            self.others[event["channel"]] = event["who"][1]
        if event["news"] == "arrived":
            await self.tell("here")
        await self.send_json(sorted(set(self.others.values())))

    def permitted_viewer(self) -> list[Any] | None:
        """The member's id and name."""
        member, route = self.current_member(), self.scope["url_route"]["kwargs"]
        if member is None or not member.may(Ability.SEE_BOOKS):
            return None
        with scope(business=business_ids(member)):
            bill = Bill.objects.filter(pk=route["pk"], business__slug=route["business"])
            return [member.pk, str(member)] if bill.exists() else None
