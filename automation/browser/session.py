"""One run of the browser for one connection: the steps that it takes, and the people it asks."""

import asyncio
import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict

from playwright.sync_api import Error, Page

from automation import runs
from automation.browser import sign_ins, wire
from automation.browser.broadcast import Broadcast
from automation.browser.chromium import CHROMIUM
from automation.browser.controls import Controls
from automation.browser.desk import Desk, Tenancy
from automation.browser.gate import Site
from automation.browser.perception.values import Target
from automation.browser.steps import Attempt, explained
from automation.browser.stops import Aborted
from automation.browser.thread import THREAD, wait_for
from automation.ledgers.interface import Unavailable
from automation.models import Connection, Run, Step
from invoices.models import Bill
from tenants import live
from tenants.firms.current import current_schema

# How long a run stands still with no sign of a person.
PATIENCE = dt.timedelta(minutes=10)


@contextmanager
def browsing(
    connection: Connection, *, purpose: str, bill: Bill | None = None, reach: Iterable[str] = ()
) -> Iterator["Session"]:
    """Enter it outside any transaction, or viewers see nothing and a failure leaves no record.

    The browser reaches the connection's address and the sites of the addresses in `reach`. Its
    tabs are there for the connection's next run, unless this one fails or is taken over.
    """
    ledger = Site.of(connection.address)
    tenancy = Tenancy(
        firm=current_schema(),
        connection=connection.pk,
        sign_in=sign_ins.fingerprint(connection),
        ledger=ledger,
        sites=frozenset([ledger, *map(Site.of, reach)]),
        password=connection.secret,
    )
    desk, is_fit_to_keep = wait_for(CHROMIUM.take(tenancy)), False
    try:
        with ExitStack() as stack:
            session = Session(connection, desk, stack, purpose=purpose, bill=bill)
            try:
                yield session
            except BaseException as error:
                session.end(error)
                raise
            session.end(None)
            is_fit_to_keep = not session.is_user_in_doubt
    finally:
        wait_for(CHROMIUM.give_back(desk, keep=is_fit_to_keep))


class Session:
    def __init__(
        self,
        connection: Connection,
        desk: Desk,
        stack: ExitStack,
        *,
        purpose: str,
        bill: Bill | None,
    ) -> None:
        self.connection, self.tabs = connection, desk.tabs
        self._desk, self._stack, self._purpose, self._bill = desk, stack, purpose, bill
        self._controls = Controls(desk.tabs)
        # A run that takes no step leaves no record.
        self._run: Run | None = None
        self.steps = 0
        self._foreseen: Counter[str] = Counter()
        self._taken: Counter[str] = Counter()
        self._cookies: object = None

    @property
    def page(self) -> Page:
        """The tab in front."""
        return self.tabs.page

    @property
    def run(self) -> Run:
        if self._run is None:
            self._run = self._begin()
        return self._run

    @property
    def takeovers(self) -> int:
        """When this grows, a person has used the page, and what was filled in may have changed."""
        return self._controls.takeovers

    @property
    def aborted_by(self) -> str:
        """An abort is raised only between steps, and a step that is stuck may fail first."""
        return self._controls.aborted_by

    @property
    def is_user_in_doubt(self) -> bool:
        return self._controls.is_user_in_doubt

    def scrubbed(self, text: str) -> str:
        """For text from the page that is to be stored or logged."""
        return self._desk.passwords.scrubbed(text)

    def foresee(self, steps: Mapping[str, int]) -> None:
        """How many steps are still to come in each system, for the viewer's progress."""
        for system, count in steps.items():
            self._foreseen[system] = self._taken[system] + count

    @contextmanager
    def step(
        self,
        title: str,
        *,
        action: str = "",
        reason: str = "",
        following: str = "",
        target: Target | None = None,
        system: str = "",
    ) -> Iterator[Attempt]:
        """Waits while a viewer holds the run. `system` is by default the tab in front.

        The page is pictured as the step begins or, if it has a target, as that is chosen.
        """
        run = self.run
        wait_for(self._controls.before_step(PATIENCE.total_seconds()))
        system = system or self.tabs.current or str(self.connection)
        self.steps += 1
        self._taken[system] += 1
        totals = self._foreseen | self._taken
        observed = {
            "title": title,
            "reason": reason,
            "following": following,
            "target": target and asdict(target),
            "tabs": self.tabs.listed(),
            "progress": [[name, self._taken[name], total] for name, total in totals.items()],
        }
        row = Step.objects.create(
            business=run.business,
            run=run,
            number=self.steps,
            action=action,
            **self._desk.passwords.scrubbed(observed),
        )
        self._show(row)
        attempt = Attempt(row, self._desk, self._show)
        if target is None:
            attempt.look()
        try:
            yield attempt
        except BaseException as error:
            attempt.end(error)
            raise
        attempt.end(None)

    def ask(
        self,
        question: str,
        *,
        until: Callable[[], object] | None = None,
        patience: dt.timedelta = PATIENCE,
    ) -> None:
        """Waits until a reviewer says to go on or hands back, or `until` is true."""
        question = self.scrubbed(question)
        rows = Connection.objects.filter(pk=self.connection.pk)
        standing = rows.exclude(state=Connection.State.ENDED)
        with self.step("Ask a person", action="ask", reason=question):
            self._await_person(question)
            asking = self._controls.ask(question, patience.total_seconds())
            answer = asyncio.run_coroutine_threadsafe(asking, THREAD.loop)
            try:
                while True:
                    with suppress(TimeoutError):
                        return answer.result(0.25)
                    if not standing.exists():
                        raise Aborted("The connection was ended or replaced.")
                    with suppress(Error):  # The person may be going from one page to the next.
                        if until and until():
                            wait_for(self._controls.withdraw_question())
            finally:
                answer.cancel()
                self._await_person("")

    def sign_in(self, *, check: Callable[[], object], enter: Callable[[], object]) -> None:
        """`check` asks the ledger whether the browser is signed in. `enter` signs in, or raises."""
        context = self._desk.context
        if not self._desk.has_signed_in and (saved := sign_ins.saved(self.connection)):
            wait_for(context.set_storage_state(saved))
            self._desk.has_signed_in = True
        if self._desk.has_signed_in:
            self._cookies = wait_for(context.cookies())
            if check():
                return
            reason = f"{self.connection} no longer accepts it, so the agent signs in again."
            with self.step("Discard the saved sign-in", action="discard", reason=reason):
                self._desk.has_signed_in = False
                sign_ins.discard(self.connection)
                wait_for(context.set_storage_state({"cookies": [], "origins": []}))
        enter()
        self._controls.is_user_in_doubt = False
        self._desk.has_signed_in = True
        self._save_sign_in()

    def end(self, error: BaseException | None) -> None:
        sentence = explained(error, self._desk) if error else ""
        # A failure before any step is shown too, but not each try during an outage.
        if isinstance(error, Exception) and not isinstance(error, Unavailable) and self.tabs.front:
            self._run = self.run
        if self._run:
            # Until a company is chosen, a sign-in may land in the books of another client.
            if error or self.connection.company:
                runs.keep_screenshot(self._run, wait_for(self.tabs.screenshot()))
            failed = Run.State.ABORTED if isinstance(error, Aborted) else Run.State.FAILED
            runs.end(self._run, failed if error else Run.State.DONE, sentence)
        # A ledger may replace its session's cookie at any time.
        with suppress(Error):
            is_signed_in = self._cookies is not None and self._desk.has_signed_in
            is_ours = is_signed_in and not self.is_user_in_doubt
            if is_ours and self._cookies != wait_for(self._desk.context.cookies()):
                self._save_sign_in()

    def _begin(self) -> Run:
        purpose = self.scrubbed(self._purpose)
        recorded = runs.recorded(self.connection, purpose=purpose, bill=self._bill)
        run = self._stack.enter_context(recorded)
        self._broadcast = Broadcast(
            self._desk, self._controls, screen=wire.to_viewers(run.pk), orders=wire.to_run(run.pk)
        )
        wait_for(self._broadcast.start())
        self._stack.callback(lambda: wait_for(self._broadcast.end()))
        live.announce("runs", run.business_id)
        return run

    def _show(self, step: Step) -> None:
        wait_for(self._broadcast.show(step.scene()))

    def _await_person(self, question: str) -> None:
        self.run.store(question=question)
        for topic in ("runs", "ledger"):
            live.announce(topic, self.run.business_id)

    def _save_sign_in(self) -> None:
        state = wait_for(self._desk.context.storage_state())
        self._cookies = state["cookies"]
        sign_ins.save(self.connection, state)
