"""Retrieves the accounts that a line might go to, with the features that rank them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autopilot.coding.entries import Entry, words
from autopilot.coding.history import History
from autopilot.coding.witnesses import AlikeLines, Array, LatestLines, SupplierLines, Witness
from invoices.embeddings import Vector, embed

FEATURES = (
    *(*SupplierLines.BY_ACCOUNT, *AlikeLines.BY_ACCOUNT, *LatestLines.BY_ACCOUNT),
    *(*SupplierLines.OVERALL, *AlikeLines.OVERALL, "net", "line_count", "is_round"),
)
COLUMN = {name: index for index, name in enumerate(FEATURES)}
# How many accounts each witness may put forward.
FROM_SUPPLIER, FROM_ALIKE, FROM_LATEST = 8, 4, 2


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    accounts: list[int]
    # A row for each account. What a witness has nothing to say about is NaN.
    features: Array
    # The supplier's lines, then those that read alike, each with what it weighs for this line.
    precedents: list[tuple[Witness, Array]]


NO_CANDIDATES = Candidates([], np.empty((0, len(FEATURES)), np.float32), [])


def retrieve(entries: Sequence[Entry], history: History) -> list[list[Candidates]]:
    """For each line of each bill. With no history, there are no candidates for any line."""
    if not (latest_lines := history.latest()):
        return [[NO_CANDIDATES] * len(entry.lines) for entry in entries]
    latest = LatestLines(latest_lines, lambda id_: embed(words(history.account_name(id_))))
    phrases = list(dict.fromkeys(phrase for entry in entries for phrase in entry.phrases))
    alike = {
        phrase: AlikeLines(neighbours)
        for phrase, neighbours in zip(phrases, history.near(phrases), strict=True)
        if neighbours
    }
    own = {
        (supplier, date): SupplierLines(lines, date.toordinal())
        for supplier, date in {(entry.supplier_id, entry.date) for entry in entries}
        if supplier and (lines := history.of_supplier(supplier))
    }
    return [
        [
            _candidates(
                entry,
                position,
                own.get((entry.supplier_id or 0, entry.date)),
                alike.get(phrase),
                latest,
                embed(phrase),
            )
            for position, phrase in enumerate(entry.phrases, 1)
        ]
        for entry in entries
    ]


def _candidates(
    entry: Entry,
    position: int,
    own: SupplierLines | None,
    alike: AlikeLines | None,
    latest: LatestLines,
    phrase: Vector,
) -> Candidates:
    net = entry.lines[position - 1].net
    overall = np.full(len(FEATURES), np.nan, np.float32)
    overall[COLUMN["net"] :] = np.arcsinh(net), len(entry.lines), net % 1 == 0
    said: list[tuple[Witness, Array, int]] = []
    named: list[int] = []
    precedents: list[tuple[Witness, Array]] = []
    for witness, most in ((own, FROM_SUPPLIER), (alike, FROM_ALIKE)):
        if witness:
            testimony, at = witness.on(entry, position), COLUMN[witness.OVERALL[0]]
            overall[at : at + len(witness.OVERALL)] = testimony.overall
            said.append((witness, testimony.by_account, COLUMN[witness.BY_ACCOUNT[0]]))
            named += _foremost(witness, testimony.by_account[0], most)
            precedents.append((witness, testimony.weights))
    usual = latest.on(net, phrase)
    said.append((latest, usual, COLUMN[latest.BY_ACCOUNT[0]]))
    named += [*_foremost(latest, usual[0], FROM_LATEST), latest.accounts[usual[-1].argmax()]]

    accounts = list(dict.fromkeys(named))
    features = np.repeat(overall[None], len(accounts), axis=0)
    for source, rows, at in said:
        known = [row for row, account in enumerate(accounts) if account in source.column]
        columns = [source.column[accounts[row]] for row in known]
        features[known, at : at + len(rows)] = rows.T[columns]
    return Candidates(accounts, features, precedents)


def _foremost(witness: Witness, shares: Array, most: int) -> list[int]:
    return [witness.accounts[at] for at in (-shares).argsort(kind="stable")[:most].tolist()]
