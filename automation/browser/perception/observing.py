"""What a page offers for a target, by its DOM and its accessibility tree."""

import json
from functools import cache
from pathlib import Path

from playwright.sync_api import ElementHandle, Page

from automation.browser.perception.labels import captioned
from automation.browser.perception.values import Box, Element, Phrase, Target, Unsure

NODES = 'window[Symbol.for("ledgerlane.nodes")]'


@cache
def script(name: str, beside: str = __file__) -> str:
    return Path(beside).with_name(f"{name}.js").read_text()


def observe(page: Page, target: Target) -> tuple[Element, ...]:
    """The elements with the target's role, in its scope and row, that a person could reach."""
    wanted = {name: getattr(target, name) for name in ("role", "selector", "scope", "row")}
    seen = json.loads(page.evaluate(script("observing"), wanted))
    phrases = [Phrase(text, Box(*box)) for text, box in seen["phrases"]]
    return captioned([Element.restored(each) for each in seen["elements"]], phrases)


def handle_of(page: Page, element: Element) -> ElementHandle:
    """Call it before the next observation. After a re-render it fails, and never moves on."""
    handle = page.evaluate_handle(f"number => {NODES}?.[number]", element.number).as_element()
    if handle is None:
        raise Unsure(f"The page changed before {element} could be used.")
    return handle


def accessibly_named(page: Page, labels: tuple[str, ...]) -> set[int]:
    """The numbers, in the last observation, of the elements that Chromium gives such a name."""
    session = page.context.new_cdp_session(page)
    try:
        root = session.send("Runtime.evaluate", {"expression": "document"})["result"]["objectId"]
        query = "Accessibility.queryAXTree"
        nodes = [
            session.send("DOM.resolveNode", {"backendNodeId": node["backendDOMNodeId"]})["object"]
            for label in labels
            for node in session.send(query, {"objectId": root, "accessibleName": label})["nodes"]
            if "backendDOMNodeId" in node
        ]
        place = {"functionDeclaration": f"function () {{ return {NODES}.indexOf(this) }}"}
        answers = (
            session.send("Runtime.callFunctionOn", place | {"objectId": node["objectId"]})
            for node in nodes
        )
        return {answer["result"].get("value", -1) for answer in answers} - {-1}
    finally:
        session.detach()
