"""How alike two suppliers' names are. This only ever suggests."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from rapidfuzz import fuzz, process

from invoices.names import name_words

WORTH_SUGGESTING = 60.0
# So alike that one name may be a misreading, or another spelling, of the other.
SAME_NAME = 85


@lru_cache(maxsize=50_000)
def _plain(name: str) -> str:
    return " ".join(name_words(name)[0])


def name_likeness(one: str, other: str) -> float:
    """From 0 to 100."""
    one, other = _plain(one), _plain(other)
    return max(fuzz.token_set_ratio(one, other) * 0.95, fuzz.ratio(one, other))


def nearest_names(name: str, names: Iterable[tuple[int, str]], *, most: int = 5) -> list[int]:
    """The ids whose names are most like this one, best first. An id may have several names."""
    known = list(names)
    rough = process.extract(
        _plain(name), [_plain(each) for _, each in known], scorer=fuzz.token_set_ratio, limit=30
    )
    scores: Mapping[int, float] = dict(
        sorted(
            ((known[index][0], name_likeness(name, known[index][1])) for *_, index in rough),
            key=lambda pair: pair[1],
        )
    )
    ranked = sorted(scores, key=lambda each: -scores[each])
    return [each for each in ranked if scores[each] >= WORTH_SUGGESTING][:most]
