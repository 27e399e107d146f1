"""Asking the firm's model for a value. It has no tools, and callers check what it says."""

import base64
import json
from decimal import Decimal
from typing import Any, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone
from pydantic import BaseModel

from tenants.addresses import guarded_client
from tenants.models import ModelCall, ModelEndpoint
from tenants.refusals import Refusal

Answer = TypeVar("Answer", bound=BaseModel)

# Upper bounds, for the reservation: a chat template's own tokens, and the dearest page picture.
FRAMING_TOKENS, PICTURE_TOKENS = 500, 50_000


class NoAnswer(Exception):
    """The caller goes on without the model."""


class NoModel(NoAnswer):
    pass


class CapReached(NoAnswer):
    pass


class ModelFailed(NoAnswer):
    pass


def has_model(*, vision: bool = False) -> bool:
    return (
        ModelEndpoint.objects.exclude(vision_model="") if vision else ModelEndpoint.objects
    ).exists()


def ask(
    answer: type[Answer],
    *,
    purpose: str,
    instructions: str,
    evidence: str,
    jpeg: bytes | None = None,
    most_tokens: int = 800,
    purpose_cap: Decimal | None = None,
) -> Answer:
    """Call it from a worker, outside any transaction. Anyone's text belongs in `evidence`.

    `purpose_cap` limits the cost of all calls with this `purpose`, such as one batch's.
    """
    import openai

    # No token is shorter than a byte.
    text = instructions + evidence + json.dumps(answer.model_json_schema())
    most_input = len(text.encode()) + FRAMING_TOKENS + (PICTURE_TOKENS if jpeg else 0)
    endpoint, call = _reserve(purpose, purpose_cap, most_input, most_tokens, vision=bool(jpeg))
    try:
        with guarded_client() as http:
            client = openai.OpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key or "none",
                http_client=http,
                timeout=settings.MODEL_TIMEOUT,
                max_retries=0,
            )
            reply = client.chat.completions.parse(
                model=endpoint.vision_model if jpeg else endpoint.model,
                messages=_messages(instructions, evidence, jpeg),
                response_format=answer,
                max_completion_tokens=most_tokens,
            )
        parsed = reply.choices[0].message.parsed
        if usage := reply.usage:
            call.cost = endpoint.cost(
                input_tokens=usage.prompt_tokens, output_tokens=usage.completion_tokens
            )
            call.save()
    # The client trusts the shape of a reply, so one from something else fails in any of these ways.
    except (
        openai.OpenAIError,
        Refusal,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
    ) as error:
        raise ModelFailed(f"The model gave no usable answer ({type(error).__name__}).") from error
    if parsed is None:
        raise ModelFailed("The model declined to answer.")
    return parsed


def spent_this_month() -> Decimal:
    first = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return _total(ModelCall.objects.filter(created_at__gte=first))


def spent_on(purpose: str) -> Decimal:
    return _total(ModelCall.objects.filter(purpose=purpose))


def _total(calls: QuerySet[ModelCall]) -> Decimal:
    return calls.aggregate(total=Sum("cost"))["total"] or Decimal(0)


@transaction.atomic
def _reserve(
    purpose: str, purpose_cap: Decimal | None, most_input: int, most_output: int, *, vision: bool
) -> tuple[ModelEndpoint, ModelCall]:
    endpoint = ModelEndpoint.objects.select_for_update().first()
    if endpoint is None or (vision and not endpoint.vision_model):
        raise NoModel("No model is set.")
    most = endpoint.cost(input_tokens=most_input, output_tokens=most_output)
    if spent_this_month() + most > endpoint.monthly_cap:
        raise CapReached("The firm's monthly cap on model spending has been reached.")
    if purpose_cap is not None and spent_on(purpose) + most > purpose_cap:
        raise CapReached("This batch's cap on model spending has been reached.")
    return endpoint, ModelCall.objects.create(purpose=purpose, cost=most)


def _messages(instructions: str, evidence: str, jpeg: bytes | None) -> list[Any]:
    content: Any = evidence
    if jpeg:
        url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        content = [
            {"type": "text", "text": evidence},
            {"type": "image_url", "image_url": {"url": url}},
        ]
    return [{"role": "system", "content": instructions}, {"role": "user", "content": content}]
