"""Limits on how often someone may call. allauth counts attempts to sign in, and this the rest."""

import math
import time

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from redis import RedisError

MINUTE = 60


def seconds_to_wait(caller: str, *, a_minute: int) -> int:
    """Counts a call. It is 0 within the limit, which all web processes share."""
    now = time.time()
    try:
        began = cache.get_or_set(f"calls-since:{caller}", now, MINUTE) or now
        key = f"calls:{caller}:{began}"
        calls = 1 if cache.add(key, 1, MINUTE) else cache.incr(key)
    except (RedisError, ValueError):
        # Redis is away or was just wiped, which is no reason to turn a bill away.
        return 0
    return max(1, math.ceil(began + MINUTE - now)) if calls > a_minute else 0


def too_many_attempts(request: HttpRequest, seconds: int = MINUTE) -> HttpResponse:
    response = render(request, "429.html", {"minutes": math.ceil(seconds / MINUTE)}, status=429)
    response["Retry-After"] = seconds
    return response
