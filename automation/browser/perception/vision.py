"""Asks the firm's vision model which element is meant, and checks its answer against the page."""

from contextlib import suppress

from playwright.sync_api import Page
from pydantic import BaseModel

from automation.browser.learning.ranker import shipped
from automation.browser.perception.checking import jpeg_of
from automation.browser.perception.labels import eligible, is_another, plain
from automation.browser.perception.values import Element, Found, Target, Way
from invoices.embeddings import NoEmbeddings
from tenants.language_model import NoAnswer, ask, has_model

INSTRUCTIONS = (
    "The picture shows an accounting program. Say which of the numbered boxes (left, top, width "
    "and height in pixels) is the wanted element, and copy its label exactly as the picture shows "
    "it. If none of them surely is, give no number."
)
CONFIDENCE = 0.7
# The model may settle what the ranker doubts, but not what it rules out.
RULED_OUT = 0.05


class Pointing(BaseModel):
    number: int | None
    label: str


def look(page: Page, target: Target, candidates: tuple[Element, ...]) -> Found | None:
    offered = {
        each.number: each for each in eligible(target, candidates) if not is_another(each, target)
    }
    if not offered or not has_model(vision=True):
        return None
    # The labels are withheld, so that quoting one shows that it looked at that very box.
    boxes = (f"{number}: {tuple(each.box)}" for number, each in offered.items())
    try:
        answer = ask(
            Pointing,
            purpose="browser",
            instructions=INSTRUCTIONS,
            evidence="\n".join([f"Wanted: {target}", *boxes]),
            jpeg=jpeg_of(page),
            most_tokens=100,
        )
    except NoAnswer:
        return None
    quoted = [each for each in offered.values() if plain(each.label) == plain(answer.label)]
    if [each.number for each in quoted] != [answer.number]:
        return None
    with suppress(NoEmbeddings):
        if shipped().chances(target, candidates).get(quoted[0], 1) < RULED_OUT:
            return None
    return Found(element=quoted[0], way=Way.VISION, confidence=CONFIDENCE, candidates=candidates)
