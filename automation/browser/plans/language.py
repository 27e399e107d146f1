"""What a plan can say. A step names its value as a fact, which `facts.py` gives for each bill."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from automation.browser.perception.values import Role, Target
from automation.browser.plans.notation import Notation

# A target in a table is in the row that the fact "row" gives.
ITS_ROW = 0


def a_field(*labels: str, at: str = "", row: int | None = None) -> Target:
    """`at` is a hint in CSS, which may name in braces facts that are safe to put in it."""
    return Target(role=Role.FIELD, labels=labels, selector=at, row=row)


def a_button(*labels: str, at: str = "", row: int | None = None) -> Target:
    return Target(role=Role.BUTTON, labels=labels, selector=at, row=row)


def a_text(*labels: str, at: str = "") -> Target:
    return Target(role=Role.TEXT, labels=labels, selector=at)


@dataclass(frozen=True)
class Step:
    _: KW_ONLY
    # It is taken only if this fact is true or, after "not ", false.
    when: str = ""


Steps = Sequence[Step]


@dataclass(frozen=True)
class Open(Step):
    what: str
    # It may name facts in braces.
    path: str
    # A button that gets there sooner than loading the page, from a path that matches `near`.
    shortcut: Target | None = None
    near: str = ""


@dataclass(frozen=True)
class Fill(Step):
    """Types a fact, unless it is None. A field that only shows its value is first clicked open."""

    target: Target
    fact: str
    # The key that makes the page take it. Without one, the field is just left.
    then: str = ""
    # False for free text, which is checked in the page but not in the screenshot.
    sighted: bool = True
    # It does not stay to be checked, as in a search box or a pop-up.
    fleeting: bool = False


@dataclass(frozen=True)
class Choose(Fill):
    """Picks a fact from a list, or from what the field offers as it is typed into."""

    # In a field that keeps several choices, the button that takes one off.
    remove: str = ""
    # The field usually offers it as soon as it is clicked, which is quicker than typing.
    is_offered: bool = False


@dataclass(frozen=True)
class Press(Step):
    target: Target
    # Selects what shows that it has worked.
    until: str = ""


@dataclass(frozen=True)
class Commit(Press):
    """The press that writes to the ledger. It is never repeated."""


@dataclass(frozen=True)
class Upload(Step):
    target: Target
    fact: str
    until: str = ""


@dataclass(frozen=True)
class Each(Step):
    """Repeats for each item of a fact, whose own facts are added to the rest."""

    what: str
    fact: str
    steps: Steps


@dataclass(frozen=True)
class MakeUp(Step):
    """If the page's sum is odd pennies off a fact, takes `steps` for a line that mends it."""

    target: Target
    fact: str
    steps: Steps


@dataclass(frozen=True)
class Check(Step):
    """Compares all that was filled in, and these, with the page and with its screenshot."""

    also: Mapping[Target, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class SignIn:
    steps: Steps
    # Selectors: for a page that only a signed-in user is sent, and for what stands in the way.
    inside: str
    refused: str
    second_factor: str = ""

    @property
    def needs_database(self) -> bool:
        return any(isinstance(step, Open) and "{database}" in step.path for step in self.steps)


@dataclass(frozen=True)
class Listing:
    """A table, or a list of terms. `columns` has the page's heading for each of our names."""

    path: str
    columns: Mapping[str, str]
    table: str = "table"
    # Selects the link to the next page.
    more: str = ""
    # How a form's list words one of these.
    offered: str = "{name}"


@dataclass(frozen=True, kw_only=True)
class Listings:
    """Where the books can be read. docs/browser.md lists the columns of each."""

    notation: Notation
    company: Listing
    accounts: Listing
    tax_codes: Listing
    suppliers: Listing
    orders: Listing
    bills: Listing
    bill: Listing
    bill_lines: Listing
    files: Listing
    # Our word for each of the ledger's kinds of account, kinds of bill and states.
    words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Plan:
    home: str
    sign_in: SignIn
    # Or else the dotted name of a class that implements `Books`.
    books: Listings | str

    # Saves a bill with its marker. What a plan leaves empty below, the ledger declines to do.
    enter: Steps
    # Empty if `enter` posts it too.
    post: Steps = ()
    amend: Steps = ()
    attach: Steps = ()
    add_supplier: Steps = ()
    pay: Steps = ()
    show_receipt: Steps = ()

    cookies: Mapping[str, str] = field(default_factory=dict)
    # Selectors: for a spinner, for the ledger's own reason for refusing, and for the button that
    # closes a dialog without agreeing to anything.
    busy: str = ""
    refusal: str = ""
    dismiss: str = ""


def flattened(steps: Steps) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Each | MakeUp):
            yield from flattened(step.steps)
