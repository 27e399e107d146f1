"""Runs a batch's investigations. It alone writes hypotheses, from the graph's final state."""

import time
from collections.abc import Sequence
from functools import partial

from django.db import transaction

from investigations import evidence, patterns
from investigations.books import as_line, load_books
from investigations.investigating.claims import Draft
from investigations.investigating.drafting import draft
from investigations.investigating.graph import Desk, State, investigate
from investigations.investigating.model_drafting import draft_with_model
from investigations.investigating.pack import Pack
from investigations.models import Batch, Hypothesis, PaymentException
from investigations.models.exceptions import SETTLEMENT_JSON
from investigations.reconciling.values import Cause
from tenants import live
from tenants.language_model import CapReached, ModelFailed, NoModel, has_model

Outcome = PaymentException.Outcome
# A long batch makes way for other jobs this often, unless its books are slow to load again.
TURN_SECONDS, _LOADINGS_A_TURN = 20, 4
_ANNOUNCE_SECONDS = 0.5


class _Drafter:
    """The model if there is one. When it cannot answer, the built-in investigator stands in."""

    def __init__(self, batch: Batch, *, use_model: bool) -> None:
        self.batch, self.by_model = batch, use_model
        self.mishap: Outcome | None = None

    def __call__(self, pack: Pack, rejected: Sequence[Draft]) -> Sequence[Draft]:
        if self.by_model:
            try:
                return draft_with_model(pack, rejected, purpose=str(self.batch), cap=self.batch.cap)
            except CapReached:
                self.mishap = Outcome.CAP_REACHED
            except ModelFailed:
                self.mishap = Outcome.MODEL_FAILED
            except NoModel:
                pass
        self.by_model = False
        return draft(pack, rejected)


def run(batch: Batch) -> bool:
    """Returns whether the batch is finished."""
    left = batch.exceptions.uninvestigated().select_related("line").order_by("pk")
    if not left.exists():
        return True
    business, use_model = batch.business, has_model()
    asked = time.monotonic()
    books, rules = load_books(business), patterns.accepted(business)
    started = announced = time.monotonic()
    ends = started + max(TURN_SECONDS, _LOADINGS_A_TURN * (started - asked))
    for exception in left:
        drafter = _Drafter(batch, use_model=use_model)
        line = as_line(exception.line, exception.question)
        stored = partial(evidence.records, business)
        final = investigate(line.id, Desk({line.id: line}.__getitem__, books, drafter, stored))
        if _store(exception, final, drafter) and (
            settlement := patterns.apply(rules, exception, final["hypotheses"])
        ):
            books.settle(settlement)
        if (now := time.monotonic()) > announced + _ANNOUNCE_SECONDS:
            live.announce("payments", business.pk)
            announced = now
        if now > ends:
            break
    live.announce("payments", business.pk)
    return not left.exists()


@transaction.atomic
def _store(exception: PaymentException, final: State, drafter: _Drafter) -> bool:
    found = final["hypotheses"]
    otherwise = "" if drafter.mishap else Cause.UNKNOWN
    # A verdict, or a later batch, may have come first.
    same = PaymentException.objects.uninvestigated().filter(pk=exception.pk, batch=drafter.batch)
    if not same.update(
        outcome=drafter.mishap or (Outcome.EXPLAINED if found else Outcome.UNKNOWN),
        cause=found[0].cause if found else otherwise,
        by_model=drafter.by_model,
        drafts_deleted=len(final["deleted"]),
        digest=final["pack"].digest,
    ):
        return False
    if exception.digest:
        exception.hypotheses.all().delete()
    Hypothesis.objects.bulk_create(
        Hypothesis(
            business_id=exception.business_id,
            exception=exception,
            rank=rank,
            cause=each.cause,
            statement=each.statement,
            confidence=each.confidence,
            evidence=list(each.evidence),
            plan=SETTLEMENT_JSON.dump_python(each.settlement, mode="json"),
        )
        for rank, each in enumerate(found, 1)
    )
    return True
