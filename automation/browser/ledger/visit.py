"""A browser that is signed in to a ledger, whose failures come out as a ledger's errors."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from playwright.sync_api import Error

from automation.browser.engine.hands import Hands, Refused
from automation.browser.engine.performer import Performer
from automation.browser.engine.signing_in import has_lapsed, sign_in
from automation.browser.perception.values import Unsure
from automation.browser.plans.facts import Facts
from automation.browser.plans.language import Plan, Steps
from automation.browser.plans.notation import Notation
from automation.browser.session import browsing
from automation.browser.stops import Aborted, Stopped
from automation.ledgers.interface import (
    Declined,
    Fault,
    HalfDone,
    LedgerError,
    SignedOut,
    Unavailable,
)
from automation.models import Connection
from invoices.models import Bill
from tenants.addresses import AddressRefused, UnknownHost

T = TypeVar("T")


class Lapsed(Exception):
    """The ledger has said that the sign-in is over."""


class Visit:
    """It opens the browser when that is first needed, and again after a failure."""

    def __init__(self, connection: Connection, plan: Plan) -> None:
        self.connection, self.plan = connection, plan
        self.purpose = f"Read the books in {connection}"
        self.bill: Bill | None = None
        # What has been read since anything was last done, for a ledger where reading is slow.
        self.fresh: dict[object, Any] = {}
        self.before_commit: Callable[[], None] = lambda: None
        self.was_aborted = self._has_failed = False
        self._stack = ExitStack()
        self._hands: Hands | None = None
        self._performer: Performer | None = None

    @contextmanager
    def about(self, purpose: str, bill: Bill | None) -> Iterator[None]:
        """What is done inside is one run, which is shown with the bill."""
        self.leave()
        usual = self.purpose
        self.purpose, self.bill = purpose, bill
        self.was_aborted = self._has_failed = False
        try:
            yield
        finally:
            self.leave()
            self.purpose, self.bill = usual, None

    def leave(self, error: BaseException | None = None) -> None:
        """After an error the run is shown as failed, and its pages are cut off and thrown away."""
        self._hands = None
        self._has_failed |= bool(error)
        self.fresh.clear()
        self._stack.__exit__(type(error) if error else None, error, None)

    def fail(self, error: LedgerError) -> None:
        """A mere look at the books after a failed run is not shown as a second one."""
        if not self._has_failed or (self._hands and self._hands.session.steps):
            self.leave(error)

    def perform(self, steps: Steps, facts: Facts, notation: Notation) -> None:
        def go(hands: Hands) -> None:
            self._performer = Performer(hands, notation, steps, facts)
            self._performer.perform()

        self.fresh.clear()
        self.doing(go)

    def doing(self, work: Callable[[Hands], T]) -> T:
        """Starts the work afresh if the sign-in lapses before anything has been written."""
        self._performer = None
        try:
            hands = self._signed_in()
            hands.before_commit, takeovers = self.before_commit, hands.session.takeovers
            try:
                return work(hands)
            except (Lapsed, Unsure, Refused, Error) as error:
                if not (isinstance(error, Lapsed) or has_lapsed(hands.session, self.plan)):
                    raise
                if self._has_committed or hands.session.takeovers > takeovers:
                    raise Fault(f"{self.connection} ended the sign-in midway.") from error
            sign_in(hands.session, self.plan, lapsed=True)
            return work(hands)
        except BaseException as error:
            aborted_by = self._hands.session.aborted_by if self._hands else ""
            self.was_aborted |= bool(aborted_by) or isinstance(error, Aborted)
            told = self._told(error)
            if aborted_by and isinstance(told, Fault | Unavailable):
                told = HalfDone(f"{aborted_by} stopped the browser. {told}")
            with suppress(Error):  # The browser may be gone.
                self.leave(error if isinstance(error, Stopped) else told)
            if told is error:
                raise
            raise told from error

    @property
    def _has_committed(self) -> bool:
        return bool(self._performer and self._performer.has_committed)

    def _signed_in(self) -> Hands:
        if self._hands is None:
            reach = filter(None, [self.connection.order_sheet])
            session = self._stack.enter_context(
                browsing(self.connection, purpose=self.purpose, bill=self.bill, reach=reach)
            )
            self._hands = Hands(session, self.plan)
            sign_in(session, self.plan)
        return self._hands

    def _told(self, error: BaseException) -> BaseException:
        """Only an error that proves that nothing was written may be one that says so."""
        ledger = self.connection
        if isinstance(error, AddressRefused | UnknownHost):
            return Unavailable(str(error))
        if isinstance(error, LedgerError) or not isinstance(
            error, Unsure | Stopped | Error | Lapsed
        ):
            return error
        text = str(error).partition("\n")[0]
        text = self._hands.session.scrubbed(text) if self._hands else text
        if self._has_committed:
            return Fault(f"{ledger} did not show whether it had saved this. {text}".strip())
        if isinstance(error, Lapsed):
            return SignedOut(f"{ledger} ended the sign-in as soon as it had begun.")
        if isinstance(error, Stopped):
            return Declined(text)
        if isinstance(error, Error) and any(
            x in text for x in ("net::", "Failed to fetch", "goto")
        ):
            return Unavailable(f"{ledger} could not be reached.")
        if isinstance(error, Error) and any(x in text for x in ("closed", "crashed")):
            return Fault("The browser stopped midway.")
        return Declined(f"The agent did not understand {ledger}'s page. {text}")
