"""Lays out the chart of share automated against share wrong."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from autopilot.backtest.summary import Summary, Tally

LEFT, TOP, RIGHT, BOTTOM = 44, 12, 620, 250
CEILINGS = (0.04, 0.08, 0.12, 0.2, 0.4, 1.0)


class Mark(NamedTuple):
    x: int
    y: int
    label: str = ""


@dataclass(frozen=True)
class Chart:
    curve: str
    x_ticks: list[Mark]
    y_ticks: list[Mark]
    budget: Mark
    # Each with its class in the stylesheet.
    dots: list[tuple[str, Mark]]
    left: int = LEFT
    right: int = RIGHT

    @classmethod
    def of(cls, summary: Summary, strict: Summary, budget: float) -> Self:
        tallies = {"rule": summary.rule, "strict": strict.ours, "ours": summary.ours}
        highest = max(1.5 * budget, *(1.1 * each.wrong_share for each in tallies.values()))
        ceiling = next((each for each in CEILINGS if each >= highest), 1.0)

        def mark(auto: float, wrong: float, label: str = "") -> Mark:
            x, y = LEFT + auto * (RIGHT - LEFT), BOTTOM - wrong / ceiling * (BOTTOM - TOP)
            return Mark(round(x), round(y), label)

        def dot(tally: Tally) -> Mark:
            auto, wrong = tally.auto_share, tally.wrong_share
            return mark(auto, wrong, f"{auto:.0%} automated, {wrong:.1%} wrong")

        return cls(
            curve=" ".join(f"{x},{y}" for x, y, _ in map(dot, summary.curve)),
            x_ticks=[mark(step / 4, 0, f"{step / 4:.0%}") for step in range(5)],
            y_ticks=[mark(0, ceiling * step / 4, f"{ceiling * step / 4:.0%}") for step in range(5)],
            budget=mark(1, budget),
            dots=[(name, dot(tally)) for name, tally in tallies.items() if tally.auto],
        )
