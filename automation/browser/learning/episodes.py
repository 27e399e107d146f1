"""One choice of an element, and its form as training data. Evaluation uses this same form."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from automation.browser.perception.values import Element, Target

NONE = "none"
INSTRUCTIONS = f"Name the wanted element, or {NONE}."
Record = dict[str, Any]


@dataclass(frozen=True)
class Episode:
    target: Target
    candidates: tuple[Element, ...]
    # None when the page does not have it.
    chosen: Element | None

    def preferences(self) -> Iterator[tuple[Element | None, Element | None]]:
        """The right answer, paired with each wrong one. None stands for abstaining."""
        for other in (*self.candidates, None):
            if other != self.chosen:
                yield self.chosen, other

    @property
    def listed(self) -> list[Element]:
        """Those that a prompt names: in a table if the target is, and otherwise outside one."""
        in_table = self.target.row is not None
        return [e for e in self.candidates if e.label and (e.row is not None) == in_table]

    @property
    def is_legible(self) -> bool:
        """Whether its label alone tells the chosen element from the others."""
        namesakes = [each for each in self.listed if answer_for(each) == answer_for(self.chosen)]
        return self.chosen is None or namesakes == [self.chosen]


def answer_for(element: Element | None) -> str:
    return NONE if element is None else json.dumps(element.label, ensure_ascii=False)


def prompt_for(episode: Episode) -> list[Record]:
    labels = dict.fromkeys(map(answer_for, episode.listed))
    return [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": "\n".join([*labels, f"Wanted: {episode.target}"])},
    ]


def answers_in(prompt: list[Record]) -> list[str]:
    """All that a model may reply."""
    return [*prompt[-1]["content"].split("\n")[:-1], NONE]


def _reply(element: Element | None) -> list[Record]:
    return [{"role": "assistant", "content": answer_for(element)}]


def sft_record(episode: Episode) -> Record:
    """TRL's conversational prompt and completion."""
    prompt = prompt_for(episode)
    return {"prompt": prompt, "completion": _reply(episode.chosen)}


def dpo_records(episode: Episode) -> Iterator[Record]:
    """TRL's conversational preferences, with an explicit prompt."""
    prompt = prompt_for(episode)
    named = {None, *episode.listed}
    wrong = {answer_for(each): each for _, each in episode.preferences() if each in named}
    for rejected in wrong.values():
        yield {"prompt": prompt, "chosen": _reply(episode.chosen), "rejected": _reply(rejected)}


def write(episodes: Iterable[Episode], folder: Path) -> tuple[int, int]:
    """Writes sft.jsonl and dpo.jsonl, and returns how many lines each has."""
    folder.mkdir(parents=True, exist_ok=True)
    examples = pairs = 0
    with (
        (folder / "sft.jsonl").open("w", encoding="utf-8") as sft,
        (folder / "dpo.jsonl").open("w", encoding="utf-8") as dpo,
    ):
        for episode in filter(lambda each: each.is_legible, episodes):
            lines = [json.dumps(record) + "\n" for record in dpo_records(episode)]
            sft.write(json.dumps(sft_record(episode)) + "\n")
            dpo.writelines(lines)
            examples, pairs = examples + 1, pairs + len(lines)
    return examples, pairs
