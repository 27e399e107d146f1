"""Says plainly that a server is away, before anything depends on it. Django must be loaded."""

import psycopg
import redis
from django.conf import settings
from django.db import connection

from config.servers.errors import CannotStart


def require_postgres() -> None:
    address = connection.get_connection_params()
    address.setdefault("connect_timeout", 10)
    try:
        psycopg.connect(**address).close()
    except psycopg.Error as error:
        raise CannotStart(f"PostgreSQL does not answer. Check DATABASE_URL.\n{error}") from error


def require_redis() -> None:
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=10) as client:
            client.ping()
    except redis.RedisError as error:
        raise CannotStart(f"Redis does not answer. Check REDIS_URL.\n{error}") from error
