"""Getting into a ledger, and telling whether the browser is still in."""

from contextlib import suppress

from playwright.sync_api import Error

from automation.browser.engine.hands import Hands
from automation.browser.engine.performer import Performer
from automation.browser.perception.values import Unsure
from automation.browser.plans.language import Plan
from automation.browser.plans.notation import Notation
from automation.browser.session import Session
from automation.browser.stops import Stopped
from automation.ledgers.interface import SignedOut, Unavailable

# Asks for the page without leaving the one that is showing.
IS_SENT = """async ([address, selector]) => {
  const answer = await fetch(address, { signal: AbortSignal.timeout(30000) });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  return answer.status >= 500 || Boolean(page.querySelector(selector));
}"""


def has_lapsed(session: Session, plan: Plan) -> bool:
    with suppress(Error):
        home = session.connection.address + plan.home
        return not session.page.evaluate(IS_SENT, [home, plan.sign_in.inside])
    return False


def sign_in(session: Session, plan: Plan, *, lapsed: bool = False) -> None:
    """A tab that the last run left open is trusted until a step fails in it."""
    connection, hands = session.connection, Hands(session, plan, signed_in=False)
    is_warm = str(connection) in session.tabs.names
    session.tabs.open(str(connection))

    def check() -> bool:
        if lapsed:
            return False
        if not _set_cookies(session, plan) and is_warm:
            return True
        hands.go(connection.address + plan.home)
        hands.settle()
        return hands.shows(plan.sign_in.inside)

    def enter() -> None:
        _set_cookies(session, plan)
        facts = {name: getattr(connection, name) for name in ("login", "database")}
        try:
            steps = plan.sign_in.steps
            Performer(hands, Notation(), steps, facts | {"password": connection.secret}).perform()
            _await_entry(hands)
        except (Unsure, Stopped) as error:
            if hands.shows(plan.sign_in.refused):
                words = " ".join(
                    session.page.locator(plan.sign_in.refused).first.inner_text().split()
                )
                raise SignedOut(
                    f"{connection} did not accept the sign-in: {session.scrubbed(words)[:200]}"
                ) from error
            # A page that is slow or strange today may be neither tomorrow.
            needs_person = isinstance(error, Stopped) or hands.shows(plan.sign_in.second_factor)
            told = SignedOut if needs_person else Unavailable
            raise told(f"Could not sign in to {connection}. {error}") from error

    session.sign_in(check=check, enter=enter)


def _await_entry(hands: Hands) -> None:
    way = hands.plan.sign_in
    hands.expect(", ".join(filter(None, [way.inside, way.refused, way.second_factor])), "Sign in")
    if hands.shows(way.second_factor):
        hands.session.ask(
            f"{hands.session.connection} is asking for a second factor. Take over, and enter it.",
            until=lambda: hands.shows(way.inside),
        )
        hands.settle()
    if not hands.shows(way.inside):
        raise Unsure("It is still at its sign-in page.")


def _set_cookies(session: Session, plan: Plan) -> bool:
    """Whether any had to be, in which case the page that is showing is of another company."""
    context, connection = session.page.context, session.connection
    if not (connection.company and plan.cookies):
        return False
    wanted = {name: text.format(company=connection.company) for name, text in plan.cookies.items()}
    if wanted.items() <= {x["name"]: x["value"] for x in context.cookies()}.items():
        return False
    url = connection.address
    context.add_cookies([{"name": x, "value": value, "url": url} for x, value in wanted.items()])
    return True
