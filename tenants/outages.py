"""Failures that are the installation's, and no fault of the request or the job that met them."""

import errno
from enum import Enum

import psycopg
import redis
from django import db

MAKE_ROOM = "What you sent was not saved. Ask whoever runs Ledgerlane to make room, and try again."
# Class 08 is a lost connection, 53300 too many of them, and 57P a server that stops or starts.
DATABASE_AWAY = ("08", "53300", "57P")


class Outage(Enum):
    FULL = "The server's disk is full."
    DATABASE = "The database does not answer."
    FILES = "The file storage does not answer, or refuses."
    REDIS = "Redis does not answer."

    @property
    def status(self) -> int:
        return 507 if self == Outage.FULL else 503

    @property
    def sentence(self) -> str:
        return f"{self.value} {MAKE_ROOM if self == Outage.FULL else 'Try again in a moment.'}"


class OutageError(Exception):
    def __init__(self, outage: Outage) -> None:
        super().__init__(outage.value)
        self.outage = outage


def outage_behind(error: BaseException | None) -> Outage | None:
    match error:
        case None:
            return None
        case OutageError():
            return error.outage
        case OSError(errno=errno.ENOSPC | errno.EDQUOT) | psycopg.errors.DiskFull():
            return Outage.FULL
        case psycopg.OperationalError(sqlstate=code) if not code or code.startswith(DATABASE_AWAY):
            return Outage.DATABASE
        case db.OperationalError(__cause__=None):
            return Outage.DATABASE
        case redis.ConnectionError() | redis.TimeoutError():
            return Outage.REDIS
    return outage_behind(error.__cause__)
