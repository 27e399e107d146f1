"""Counts and times requests and jobs. The totals are in Redis, so all processes add to one."""

import json
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import NamedTuple, cast

import redis
from django.conf import settings

# Each bucket's longest time, in seconds.
BOUNDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600, float("inf"))


class Tally(NamedTuple):
    labels: tuple[str, ...]
    at_most: list[float]
    """How many took no longer than each of the bounds."""
    seconds: float


def add(name: str, *labels: str, seconds: float) -> None:
    with suppress(redis.RedisError), _client().pipeline() as both:
        both.hincrby(f"tally:{name}", json.dumps([*labels, bisect_left(BOUNDS, seconds)]))
        both.hincrbyfloat(f"tally:{name}", json.dumps([*labels, -1]), seconds)
        both.execute()


def read(name: str) -> list[Tally]:
    cells: dict[tuple[str, ...], list[float]] = defaultdict(lambda: [0] * (len(BOUNDS) + 1))
    for field, value in cast(dict[bytes, bytes], _client().hgetall(f"tally:{name}")).items():
        *labels, place = json.loads(field)
        cells[tuple(labels)][place] = float(value)
    return [Tally(key, list(accumulate(row[:-1])), row[-1]) for key, row in sorted(cells.items())]


@cache
def _client() -> redis.Redis:
    address = str(settings.CACHES["default"]["LOCATION"])
    return redis.Redis.from_url(address, socket_timeout=1, socket_connect_timeout=1)
