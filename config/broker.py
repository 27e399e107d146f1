"""Dramatiq's Redis broker, made to wait for jobs where it would poll for them."""

from threading import Event
from typing import Any

import redis
from dramatiq import MessageProxy
from dramatiq.brokers.redis import RedisBroker, _RedisConsumer
from dramatiq.errors import ConnectionClosed


class WaitingConsumer(_RedisConsumer):
    """Dramatiq's own sleeps for up to a second between looks, at every stage of a bill."""

    def __init__(self, broker: RedisBroker, queue_name: str, prefetch: int, timeout: int) -> None:
        super().__init__(broker, queue_name, prefetch, timeout=0)
        self._patience = timeout / 1000
        self._job_ended = Event()

    def __next__(self) -> MessageProxy | None:
        self._job_ended.clear()
        has_room = self.outstanding_message_count < self.prefetch
        message: MessageProxy | None = super().__next__()
        if message is None and has_room:
            self._wait_for_job()
        elif message is None and not self._job_ended.wait(self._patience):
            # Asks for nothing, but tells the other workers that this one's jobs are not abandoned.
            self.broker.do_fetch(self.queue_name, 0)
        return message

    def ack(self, message: MessageProxy) -> None:
        super().ack(message)
        self._job_ended.set()

    def nack(self, message: MessageProxy) -> None:
        super().nack(message)
        self._job_ended.set()

    def _wait_for_job(self) -> None:
        queue = f"{self.broker.namespace}:{self.queue_name}"
        try:
            # Moving the head of a list to its head changes nothing, and blocks until there is one.
            self.broker.client.blmove(queue, queue, self._patience, "LEFT", "LEFT")
        except redis.ConnectionError as error:
            raise ConnectionClosed(error) from None


class Broker(RedisBroker):
    def __init__(self, **options: Any) -> None:
        # The chance, in a million calls, of taking back a dead worker's jobs. We make few calls.
        super().__init__(maintenance_chance=50_000, **options)

    @property
    def consumer_class(self) -> type[WaitingConsumer]:
        return WaitingConsumer
