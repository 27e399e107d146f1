"""Why a file cannot be imported, in words for the person who has it open."""

SHOWN = 5


class Refused(Exception):
    def __init__(self, *problems: str) -> None:
        self.problems = problems
        more = [f"And {len(problems) - SHOWN:,} more."] if len(problems) > SHOWN else []
        super().__init__(" ".join([*problems[:SHOWN], *more, "Nothing was imported."]))


class Unsettled(Refused):
    """The file can be read in two ways. The answer goes in `Mapping.answers[topic]`."""

    def __init__(self, problem: str, *, topic: str) -> None:
        super().__init__(problem)
        self.topic = topic


class BadCell(ValueError):
    """Its message finishes a sentence that starts with the cell: "is not a date"."""


def quoted(cell: object) -> str:
    text = str(cell)
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"
