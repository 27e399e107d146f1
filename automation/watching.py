"""The socket on which a member watches a run of the browser, and a reviewer controls it."""

import asyncio
import json
from contextlib import suppress

from channels.db import database_sync_to_async
from django_scopes import scope
from pydantic import ValidationError
from redis import RedisError

from automation.browser import wire
from automation.models import Run
from tenants import audit
from tenants.access import business_ids
from tenants.models import Ability, Member
from tenants.sockets import MemberConsumer

# A viewer answers each message with this, and is never more than a few behind.
SEEN = "seen"
MOST_UNSEEN = 3
RECHECK_SECONDS = 2.0
# Tells the page not to connect again.
REFUSED = 4403
ACTIONS: dict[wire.Order, str] = {
    "pause": "paused the browser for",
    "step": "let the browser take one step for",
    "resume": "let the browser go on for",
    "take_over": "took over the browser for",
    "hand_back": "handed back the browser for",
    "abort": "aborted the browser's run for",
}


class WatchConsumer(MemberConsumer):
    """Only the latest status and frame wait for a slow viewer, who holds nobody else up."""

    member: Member | None = None
    duties: list[asyncio.Task[None]] = []

    async def connect(self) -> None:
        if not await self.is_running():
            await self.close()
            return
        self.redis = wire.redis()
        self.latest: dict[bool, bytes] = {}
        self.unseen = 0
        await self.accept()
        self.duties = [asyncio.create_task(duty) for duty in (self.relay(), self.recheck())]

    async def disconnect(self, code: int) -> None:
        if self.duties:
            for duty in self.duties:
                duty.cancel()
            await asyncio.wait(self.duties)
            await self.redis.aclose()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if text_data == SEEN:
            self.unseen = max(0, self.unseen - 1)
            await self.pass_on()
            return
        try:
            message = wire.MESSAGE.validate_json(text_data or "")
        except ValidationError:  # Not logged: it may hold part of a password.
            return
        if isinstance(message, wire.Control) and not (
            await self.is_heard() and await self.put_on_record(message)
        ):
            return
        if isinstance(message, wire.FromMember) and self.member and self.member.may(Ability.REVIEW):
            await self.tell_run(message.model_copy(update=self.signature))

    async def is_heard(self) -> bool:
        with suppress(RedisError):
            [(_, listeners)] = await self.redis.pubsub_numsub(wire.to_run(self.run.pk))
            return bool(listeners)
        return False

    async def tell_run(self, message: wire.Message) -> None:
        with suppress(RedisError):
            await self.redis.publish(wire.to_run(self.run.pk), message.model_dump_json())

    async def relay(self) -> None:
        with suppress(RedisError):
            async with self.redis.pubsub() as screen:
                await screen.subscribe(wire.to_viewers(self.run.pk))
                while True:
                    heard = await screen.get_message(timeout=None)
                    if heard and heard["type"] == "subscribe":
                        await self.tell_run(wire.Hello())
                    elif heard:
                        self.latest[heard["data"].startswith(wire.JPEG_START)] = heard["data"]
                        await self.pass_on()
        await self.close()

    async def pass_on(self) -> None:
        while self.latest and self.unseen < MOST_UNSEEN and self.member:
            self.unseen += 1
            if status := self.latest.pop(False, None):
                await self.send(text_data=status.decode())
            else:
                await self.send(bytes_data=self.latest.pop(True))

    async def recheck(self) -> None:
        """A socket can outlive its member's access, and a worker can die without a word."""
        while await self.is_running():
            await asyncio.sleep(RECHECK_SECONDS)
        if self.member:
            await self.send(text_data=json.dumps({"ended": True}))
        await self.close(REFUSED)

    @database_sync_to_async  # type: ignore[untyped-decorator]
    def is_running(self) -> bool:
        return self.look_up()

    @database_sync_to_async  # type: ignore[untyped-decorator]
    def put_on_record(self, order: wire.Control) -> bool:
        if not (self.look_up() and self.member and self.member.may(Ability.REVIEW)):
            return False
        run = self.run
        if order.do in {"resume", "hand_back"} and run.question not in {"", order.question}:
            return False
        subject = run.bill or run.connection or run.business
        with scope(business=run.business_id):
            audit.record(
                ACTIONS[order.do], subject, by=self.member, note=run.question or run.purpose
            )
        return True

    def look_up(self) -> bool:
        """Leaves no member if this one may not see the run."""
        member, route = self.current_member(), self.scope["url_route"]["kwargs"]
        if member and member.may(Ability.SEE_BOOKS):
            with scope(business=business_ids(member)):
                runs = Run.objects.filter(pk=route["pk"], business__slug=route["business"])
                if run := runs.first():
                    self.member, self.run = member, run
                    self.signature = {"member": member.pk, "name": str(member)}
                    return run.is_running
        self.member = None
        return False
