"""An investigation: load, gather context, hypothesise, ground-check, rank. For workers only."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langsmith import tracing_context

from investigations.investigating.claims import Draft, Grounded
from investigations.investigating.grounding import ground, rank
from investigations.investigating.pack import Pack, gather
from investigations.reconciling.books import Books
from investigations.reconciling.values import Line

# Given the pack, and on a second try the drafts that were deleted.
Drafter = Callable[[Pack, Sequence[Draft]], Sequence[Draft]]
MOST_TRIES = 2


@dataclass(frozen=True)
class Desk:
    """All that an investigation can reach. None of it writes."""

    line: Callable[[int], Line]
    books: Books
    drafter: Drafter
    # Which of these citations are records of this business.
    stored: Callable[[set[str]], Collection[str]]


class State(TypedDict, total=False):
    line_id: int
    line: Line
    pack: Pack
    tries: int
    drafts: Sequence[Draft]
    deleted: Sequence[Draft]
    hypotheses: Sequence[Grounded]


def investigate(line_id: int, desk: Desk) -> State:
    # An environment variable would otherwise send each client's books to LangSmith.
    with tracing_context(enabled=False):
        final: State = graph().invoke(State(line_id=line_id), context=desk)
    return final


def _load(state: State, runtime: Runtime[Desk]) -> State:
    return State(line=runtime.context.line(state["line_id"]), tries=0, deleted=())


def _gather(state: State, runtime: Runtime[Desk]) -> State:
    return State(pack=gather(state["line"], runtime.context.books))


def _hypothesise(state: State, runtime: Runtime[Desk]) -> State:
    drafts = runtime.context.drafter(state["pack"], state["deleted"])
    return State(drafts=drafts, tries=state["tries"] + 1)


def _ground(state: State, runtime: Runtime[Desk]) -> State:
    stored = runtime.context.stored({each for draft in state["drafts"] for each in draft.evidence})
    checked = [(draft, ground(draft, state["pack"], stored)) for draft in state["drafts"]]
    return State(
        hypotheses=[grounded for _, grounded in checked if grounded],
        deleted=[*state["deleted"], *(draft for draft, grounded in checked if not grounded)],
    )


def _after_grounding(state: State) -> str:
    all_removed = state["drafts"] and not state["hypotheses"]
    return "hypothesise" if all_removed and state["tries"] < MOST_TRIES else "rank"


def _rank(state: State) -> State:
    return State(hypotheses=rank(state["hypotheses"]))


@cache
def graph() -> Any:
    plan = StateGraph(State, context_schema=Desk)
    plan.add_node("load", _load)
    plan.add_node("gather_context", _gather)
    plan.add_node("hypothesise", _hypothesise)
    plan.add_node("ground_check", _ground)
    plan.add_node("rank", _rank)
    plan.add_edge(START, "load")
    plan.add_edge("load", "gather_context")
    plan.add_edge("gather_context", "hypothesise")
    plan.add_edge("hypothesise", "ground_check")
    plan.add_conditional_edges("ground_check", _after_grounding, ["hypothesise", "rank"])
    plan.add_edge("rank", END)
    return plan.compile()
