"""What passes through Redis between a run and its viewers. It is published, and never stored.

A channel layer would queue old frames for a slow viewer, and cannot say whether anyone listens.
"""

from typing import Annotated, Literal

from django.conf import settings
from pydantic import BaseModel, Field, TypeAdapter
from redis.asyncio import Redis

from tenants.sockets import firm_group

WIDTH, HEIGHT = 1280, 800
# A message to viewers is a JPEG, which starts so, or else the run's status as JSON.
JPEG_START = b"\xff\xd8"

Order = Literal["pause", "step", "resume", "take_over", "hand_back", "abort"]
# No key that pastes: Chromium has one clipboard for all businesses' contexts.
KEYS = r"^((Shift\+)?(Tab|Enter|Home|End|Arrow(Up|Down|Left|Right))|Backspace|Delete|Escape|Page(Up|Down)|Control\+a|[ -~])$"  # noqa: E501


class Hello(BaseModel):
    """A viewer has come, and needs the status and the last frame."""

    do: Literal["hello"] = "hello"


class FromMember(BaseModel):
    """The web server fills these in, whatever the viewer sent."""

    member: int = 0
    name: str = ""


class Control(FromMember):
    do: Order
    # The question that the member had before them, which is the only one that they can answer.
    question: str = ""


class Mouse(FromMember):
    do: Literal["move", "down", "up", "wheel"]
    x: float = Field(ge=0, le=WIDTH)
    y: float = Field(ge=0, le=HEIGHT)
    clicks: int = Field(default=1, ge=1, le=3)
    across: float = Field(default=0, ge=-10_000, le=10_000)
    down: float = Field(default=0, ge=-10_000, le=10_000)


class Key(FromMember):
    do: Literal["key"]
    key: str = Field(pattern=KEYS, repr=False)


class Text(FromMember):
    do: Literal["text"]
    text: str = Field(max_length=2000, repr=False)


class Switch(FromMember):
    do: Literal["switch"]
    tab: str = Field(max_length=100)


Input = Mouse | Key | Text | Switch
Message = Hello | Control | Input
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="do")])


def to_viewers(run_id: int) -> str:
    return firm_group(f"run.{run_id}.screen")


def to_run(run_id: int) -> str:
    return firm_group(f"run.{run_id}.controls")


def redis() -> Redis:
    client: Redis = Redis.from_url(settings.REDIS_URL)
    return client
