"""Lays out a column chart, which `<c-chart>` draws as SVG."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import floor, log10

LEFT, RIGHT, TOP, BOTTOM = 44, 480, 8, 140


@dataclass(frozen=True)
class Block:
    series: str
    x: float
    y: float
    width: float
    height: float
    title: str


@dataclass(frozen=True)
class Chart:
    blocks: list[Block]
    # Each is a place along its axis, and what is written there.
    levels: list[tuple[float, str]]
    labels: list[tuple[float, str]]


def columns(
    weeks: Mapping[dt.date, Mapping[str, float]],
    *,
    written: Callable[[float], str],
    least: float = 2,
) -> Chart:
    """A column a week, with its series stacked from the bottom."""
    top = _round_up(max(least, *(sum(values.values()) for values in weeks.values())))
    step, scale = (RIGHT - LEFT) / len(weeks), (BOTTOM - TOP) / top
    blocks, labels = [], []
    for at, (monday, values) in enumerate(weeks.items()):
        x, y, day = LEFT + at * step, float(BOTTOM), f"{monday.day} {monday:%b}"
        for series, value in values.items():
            y -= value * scale
            title = f"Week of {day}, {series}: {written(value)}"
            if value:
                blocks.append(Block(series, x + step * 0.18, y, step * 0.64, value * scale, title))
        if at % 2:
            labels.append((x + step / 2, day))
    levels = [(BOTTOM - top * part * scale, written(top * part)) for part in (0, 0.5, 1)]
    return Chart(blocks, levels, labels)


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    unit: float = 10 ** floor(log10(value))
    return next(unit * each for each in (1, 2, 4, 6, 8, 10) if unit * each >= value * 0.999)
