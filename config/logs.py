"""The log's lines: whose they are, and that no secret is in them."""

from typing import Any

from structlog import contextvars, processors, stdlib
from structlog.typing import EventDict

from tenants.redaction import redacted

# Below a warning, these print whole requests.
TALKATIVE = ["boto3", "botocore", "daphne", "hpack", "httpcore", "httpcore2", "httpx", "httpx2"]
TALKATIVE += ["openai", "psycopg", "s3transfer", "urllib3"]


def configuration(*, level: str, as_json: bool) -> dict[str, Any]:
    formatter = {
        "()": stdlib.ProcessorFormatter,
        "foreign_pre_chain": [
            processors.TimeStamper("iso", key="time"),
            stdlib.add_log_level,
            stdlib.add_logger_name,
            _add_firm,
            contextvars.merge_contextvars,
            stdlib.ExtraAdder(["method", "route", "status", "outcome", "seconds"]),
            processors.format_exc_info,
            _hide_secrets,
        ],
        "processor": processors.JSONRenderer() if as_json else _plain,
    }
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": formatter},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"handlers": ["console"], "level": level.upper()},
        "loggers": {
            "django.request": {"level": "ERROR"},
            # Their every tick is news to them.
            **{name: {"level": "WARNING"} for name in ("apscheduler", "dramatiq", *TALKATIVE)},
        },
    }


def _add_firm(logger: object, level: str, line: EventDict) -> EventDict:
    from tenants.backend.base import entered_schema

    return line if entered_schema() == "public" else {**line, "firm": entered_schema()}


def _hide_secrets(logger: object, level: str, line: EventDict) -> EventDict:
    for key in line.keys() & {"event", "exception"}:
        line[key] = redacted(line[key])
    return line


def _plain(logger: object, level: str, line: EventDict) -> str:
    start = f"{line.pop('time')} {line.pop('level').upper()} {line.pop('logger')}:"
    event, traceback = line.pop("event"), line.pop("exception", None)
    text = " ".join([start, event, *(f"{key}={value}" for key, value in line.items())])
    return f"{text}\n{traceback}" if traceback else text
