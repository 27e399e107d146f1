"""Keeps passwords out of everything that is stored, shown or logged."""

import json
import re
from collections.abc import Iterable
from importlib.resources import files
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus

T = TypeVar("T")
MASK = "••••••"
# A shorter password may be part of an ordinary word, which is left alone.
DISTINCTIVE = 8
SCRIPT = files(__package__).joinpath("passwords.js").read_text()


def masking_script(host: str, passwords: Iterable[str]) -> str:
    """For every page. Only those of `host`, to which they were given, are told the passwords."""
    arguments = json.dumps([host, list(passwords), DISTINCTIVE])
    return f"({SCRIPT})(...{arguments})"


class Passwords:
    def __init__(self, *known: str) -> None:
        self._known: frozenset[str] = frozenset()
        self._pattern: re.Pattern[str] | None = None
        for each in known:
            self.add(each)

    def __contains__(self, password: str) -> bool:
        return password in self._known

    def add(self, password: str) -> None:
        if not password:
            return
        self._known |= {password}
        spellings = {spelling for each in self._known for spelling in _spellings(each)}
        self._pattern = re.compile(
            "|".join(
                re.escape(each) if len(each) >= DISTINCTIVE else rf"(?<!\w){re.escape(each)}(?!\w)"
                for each in sorted(spellings, key=len, reverse=True)
            )
        )

    def scrubbed(self, value: T) -> T:
        """Text, or JSON's lists and objects with text in them."""
        clean: Any = value
        if isinstance(value, str):
            # A page may hold a NUL or half of a surrogate pair, which PostgreSQL refuses.
            clean = value.replace("\0", "").encode(errors="replace").decode()
            clean = self._pattern.sub(MASK, clean) if self._pattern else clean
        elif isinstance(value, dict):
            clean = {key: self.scrubbed(each) for key, each in value.items()}
        elif isinstance(value, list | tuple):
            clean = [self.scrubbed(each) for each in value]
        return cast(T, clean)

    def scrub_error(self, error: BaseException) -> None:
        """In place, with its causes. Playwright's errors quote what was being typed."""
        waiting: list[BaseException | None] = [error]
        seen = set()
        while waiting:
            if (each := waiting.pop()) is not None and id(each) not in seen:
                seen.add(id(each))
                each.args = tuple(self.scrubbed(each.args))
                vars(each).update(self.scrubbed(vars(each)))
                waiting += [each.__cause__, each.__context__]


def _spellings(password: str) -> set[str]:
    return {
        password,
        quote(password, safe=""),
        quote_plus(password, safe="*"),
        json.dumps(password)[1:-1],
        json.dumps(password, ensure_ascii=False)[1:-1],
        repr(password)[1:-1],
    }
