"""One step as it is being taken: its observation, its choice and its outcome."""

import time
from collections.abc import Callable, Iterable
from dataclasses import asdict

from automation import runs
from automation.browser.desk import Desk
from automation.browser.perception.values import Element, Found, Unsure
from automation.browser.thread import wait_for
from automation.models import Step
from tenants.refusals import Refusal


class Attempt:
    def __init__(self, row: Step, desk: Desk, show: Callable[[Step], None]) -> None:
        self.row, self._desk, self._show = row, desk, show
        self._began = time.monotonic()
        self._has_looked = False

    def chose(self, found: Found) -> None:
        """Call it before acting on the element, and again if it has to be found again."""
        self._store(
            choice=asdict(found.element),
            candidates=_stored(found.candidates),
            way=found.way.value,
            confidence=found.confidence,
        )
        self.look()

    def look(self) -> None:
        """Keeps the page as it is now, unless this step already has."""
        if not self._has_looked:
            self._has_looked = True
            runs.keep_screenshot(self.row, wait_for(self._desk.tabs.screenshot()))

    def end(self, error: BaseException | None) -> None:
        # A step that opens the first tab had nothing to look at before.
        self._has_looked &= bool(self.row.screenshot)
        if not self._has_looked:
            self._store(tabs=self._desk.tabs.listed())
            self.look()
        if isinstance(error, Unsure) and not self.row.choice:
            self._store(candidates=_stored(error.candidates))
        self._store(
            outcome=Step.Outcome.FAILED if error else Step.Outcome.WORKED,
            error=explained(error, self._desk) if error else "",
            seconds=time.monotonic() - self._began,
        )

    def _store(self, **values: object) -> None:
        scrubbed = self._desk.passwords.scrubbed
        names = {"outcome", "way"}
        self.row.store(**{k: v if k in names else scrubbed(v) for k, v in values.items()})
        self._show(self.row)


def explained(error: BaseException, desk: Desk) -> str:
    """One sentence for a reviewer. The error itself is cleared of passwords too."""
    desk.passwords.scrub_error(error)
    text = str(error).strip()
    if "ERR_SOCKS_CONNECTION_FAILED" in text and desk.gate.refusals:
        text = list(desk.gate.refusals.values())[-1]
    elif not isinstance(error, Refusal | Unsure):
        text = text.partition("\n")[0] or type(error).__name__
    return desk.passwords.scrubbed(text)[:2000]


def _stored(elements: Iterable[Element]) -> list[dict[str, object]]:
    return [asdict(each) for each in elements]
