"""A history held in memory. It answers just as the database does."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

import numpy as np

from autopilot.coding import history
from autopilot.coding.entries import Booked
from autopilot.coding.history import Neighbour, PastLine, past_lines
from invoices.embeddings import DIMENSIONS, LENGTH, embed


class Memory:
    def __init__(self, account_names: Mapping[int, str]) -> None:
        self.account_name = account_names.__getitem__
        self.lines = 0
        self._latest: deque[PastLine] = deque(maxlen=history.LATEST_LINES)
        self._by_supplier: dict[int | None, deque[PastLine]] = defaultdict(
            lambda: deque(maxlen=history.SUPPLIER_LINES)
        )
        self._by_phrase: dict[str, deque[PastLine]] = {}
        self._phrases: list[deque[PastLine]] = []
        # A ring, in which each new phrase takes the place of the oldest.
        self._vectors = np.zeros((history.PHRASES_SEARCHED, DIMENSIONS), np.float32)
        self._numbers = np.zeros(history.PHRASES_SEARCHED, np.int64)

    def add(self, bill: Booked) -> None:
        for phrase, line in zip(bill.entry.phrases, past_lines(bill), strict=True):
            if phrase not in self._by_phrase:
                number = len(self._phrases)
                self._vectors[number % len(self._numbers)] = embed(phrase)
                self._numbers[number % len(self._numbers)] = number
                self._by_phrase[phrase] = deque(maxlen=history.LINES_A_PHRASE)
                self._phrases.append(self._by_phrase[phrase])
            for lines in (
                self._latest,
                self._by_supplier[line.supplier_id],
                self._by_phrase[phrase],
            ):
                lines.appendleft(line)
            self.lines += 1

    def of_supplier(self, supplier_id: int) -> Sequence[PastLine]:
        return list(self._by_supplier.get(supplier_id, ()))

    def latest(self) -> Sequence[PastLine]:
        return list(self._latest)

    def near(self, phrases: Sequence[str]) -> list[list[Neighbour]]:
        count = len(self._phrases)
        vectors, numbers = self._vectors[:count], self._numbers[:count]
        most = min(history.NEAREST_PHRASES, count)
        found = []
        for products in np.array([embed(each) for each in phrases]) @ vectors.T:
            # Of two that are as near, the later phrase comes first.
            keys = products.astype(np.int64) * count + numbers
            nearest = sorted(np.partition(keys, -most)[-most:].tolist(), reverse=True)
            found.append(
                [Neighbour(key // count / LENGTH**2, self._phrases[key % count]) for key in nearest]
            )
        return found
