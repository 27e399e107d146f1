"""Tells open pages that something changed. No data travels this way: the page asks again."""

import asyncio
from typing import Any

from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db import transaction

from tenants.access import business_ids
from tenants.sockets import MemberConsumer, firm_group

PAUSE_SECONDS = 0.25


def announce(topic: str, business_id: int) -> None:
    """Once this transaction commits, fires `live:TOPIC` on the pages of those who may know."""
    group, event = firm_group("live"), {"type": "changed", "topic": topic, "business": business_id}
    send = async_to_sync(get_channel_layer().group_send)
    transaction.on_commit(lambda: send(group, event), robust=True)


class LiveConsumer(MemberConsumer):
    relay: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        if await database_sync_to_async(self.visible_businesses)() is None:
            await self.close()
            return
        self.changes: set[tuple[int, str]] = set()
        self.groups = [firm_group("live")]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        if self.relay:
            self.relay.cancel()

    async def changed(self, event: dict[str, Any]) -> None:
        self.changes.add((event["business"], event["topic"]))
        if self.relay is None or self.relay.done():
            self.relay = asyncio.create_task(self.pass_on())

    async def pass_on(self) -> None:
        """The first change goes at once. A burst behind it goes a few times a second."""
        while self.changes:
            changes, self.changes = self.changes, set()
            visible = await database_sync_to_async(self.visible_businesses)()
            if visible is None:
                await self.close()
                return
            if topics := {topic for business, topic in changes if business in visible}:
                await self.send_json(sorted(topics))
            await asyncio.sleep(PAUSE_SECONDS)

    def visible_businesses(self) -> list[int] | None:
        member = self.current_member()
        return business_ids(member) if member else None
