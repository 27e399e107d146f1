"""A business's precedents, ranker and calibration, from the database."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from django.db import connection

from autopilot.coding import history, ranker
from autopilot.coding.calibration import MOST_TRIALS, Calibration, Outcome, as_rows
from autopilot.coding.history import Neighbour, PastLine
from autopilot.coding.ranker import Ranker
from autopilot.models import Study, Trial
from invoices.embeddings import LENGTH, embed
from tenants.models import Business

# In the order of `PastLine`.
LINES = """
    SELECT account_id, date - DATE '0001-01-01' + 1, bill_id, position, line_count, supplier_id,
        net, wording, reference, bill_net, quantity, tax_code_id, tracking_ids, origin
    FROM autopilot_precedent
    WHERE origin <> 'autopilot' AND {}
    ORDER BY date DESC, bill_id DESC, position DESC
    LIMIT %(lines)s
"""
NEAR = f"""
    WITH searched AS MATERIALIZED (
        SELECT id, embedding FROM autopilot_phrase
        WHERE business_id = %(business)s ORDER BY id DESC LIMIT %(searched)s
    )
    SELECT sought.number, near.id, near.distance, line.*
    FROM unnest(%(vectors)s::halfvec[]) WITH ORDINALITY AS sought (embedding, number),
    LATERAL (
        SELECT id, searched.embedding <#> sought.embedding AS distance FROM searched
        ORDER BY distance, id DESC LIMIT %(nearest)s
    ) AS near,
    LATERAL ({LINES.format("phrase_id = near.id")}) AS line
"""

# Loading its trees takes longer than the rest of a decision.
_loaded = lru_cache(maxsize=64)(Ranker)


class StoredHistory:
    """For one bill, whose supplier heads the `family`."""

    def __init__(
        self, business: Business, family: Sequence[int], account_names: Mapping[int, str]
    ) -> None:
        self.business, self.family = business, family
        self.account_name = account_names.__getitem__

    def of_supplier(self, supplier_id: int) -> Sequence[PastLine]:
        # One query each, so that each can stop early in its index.
        lines = [
            line
            for each in self.family
            for line in self._lines("supplier_id", each, history.SUPPLIER_LINES)
        ]
        if len(self.family) == 1:
            return lines
        lines.sort(key=lambda line: (line.day, line.bill_id, line.position), reverse=True)
        return [line._replace(supplier_id=supplier_id) for line in lines[: history.SUPPLIER_LINES]]

    def latest(self) -> Sequence[PastLine]:
        return self._lines("business_id", self.business.pk, history.LATEST_LINES)

    def near(self, phrases: Sequence[str]) -> list[list[Neighbour]]:
        rows = _rows(
            NEAR,
            business=self.business.pk,
            vectors=[as_text(phrase) for phrase in phrases],
            searched=history.PHRASES_SEARCHED,
            nearest=history.NEAREST_PHRASES,
            lines=history.LINES_A_PHRASE,
        )
        found: list[dict[tuple[int, float], list[PastLine]]] = [defaultdict(list) for _ in phrases]
        for number, phrase_id, distance, *line in rows:
            found[number - 1][phrase_id, distance].append(PastLine(*line))
        return [
            [Neighbour(-distance / LENGTH**2, lines) for (_, distance), lines in each.items()]
            for each in found
        ]

    def _lines(self, column: str, id_: int, most: int) -> list[PastLine]:
        rows = _rows(LINES.format(f"{column} = %(id)s"), id=id_, lines=most)
        return list(map(PastLine._make, rows))


def as_text(phrase: str) -> str:
    """Its embedding, as pgvector reads one."""
    return str(embed(phrase).astype(int).tolist())


def ranker_of(business: Business) -> tuple[Ranker, str]:
    """With the name of its version."""
    study = Study.objects.filter(business=business, version=ranker.VERSION).first() or Study()
    learned = _loaded(tuple(study.slopes), bytes(study.trees), study.examples)
    return learned, f"coder {ranker.VERSION}, ranker of {study.lines:,} lines"


def calibration_of(business: Business) -> Calibration:
    trials = Trial.objects.judged().filter(business=business).order_by("-date", "-bill")
    rows = trials.values_list("score", "wrong", "passed", "date", "supplier")[:MOST_TRIALS]
    outcomes = [
        Outcome(score, bool(wrong), passed, date.toordinal(), supplier or 0)
        for score, wrong, passed, date, supplier in rows
    ]
    return Calibration.of(as_rows(outcomes[::-1]))


def _rows(sql: str, **values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    return rows
