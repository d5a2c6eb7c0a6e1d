"""The geometry of the site's plots. The template draws them, and escapes their words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmark.boards.ranking import Board
from benchmark.figures import unit_of

WIDTH, HEIGHT = 300, 180
Points = list[tuple[float, float]]


@dataclass
class Series:
    name: str
    points: Points
    """In the plot's own pixels, with y downward."""


@dataclass
class Plot:
    title: str
    x_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[Series]


def _plot(title: str, x_label: str, series: Sequence[tuple[str, Points]], ticks: Mapping[float, str]) -> Plot:
    low, high = min(ticks), max(ticks)
    top = max((y for _, points in series for y in (y for _, y in points)), default=0)
    top = next((step for step in (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8) if top <= step), max(top, 1))

    def place(x: float, y: float) -> tuple[float, float]:
        return round((x - low) / (high - low) * WIDTH, 1), round((1 - y / top) * HEIGHT, 1)

    return Plot(
        title,
        x_label,
        [(place(x, 0)[0], text) for x, text in ticks.items()],
        [(place(low, y)[1], f"{y * 100:g}") for y in (0, top / 2, top)],
        [Series(name, [place(*point) for point in points]) for name, points in series],
    )


def curve_plot(runs: Sequence[tuple[str, Sequence[Mapping[str, Any]]]]) -> Plot | None:
    """The curve that belongs to the headline, for each named set of one metric's scores, averaged over the set."""
    first = runs[0][1][0]
    metric, iou = first["metric"], first["headline"].partition("@")[2] or "0.50"
    kinds = {
        f"{metric}/precision@{iou}": (f"Precision at IoU {iou}, %", "recall, %"),
        f"{metric}/guided": ("Elements covered, %", "minutes"),
        f"{metric}/mean_over_seconds": ("Mean activity coverage, %", "share of the time, %"),
        f"{metric}/mean_over_steps": ("Mean activity or page coverage, %", "steps"),
    }
    key = next((key for key in kinds if key in first["curves"]), None)
    if key is None:
        return None
    curves = [
        (name, np.mean([one["curves"][key] for one in group], axis=0))
        for name, group in runs
        if all(key in one["curves"] for one in group)
    ]
    start = int(key.endswith("/guided"))
    if start:
        curves.append(("random testing", np.array(first["curves"][f"{metric}/random"])))
    last = max(len(curve) for _, curve in curves) - 1 + start
    series = [
        (name, [(float(at), float(y)) for at, y in enumerate(curve, start)][:: max(1, last // 150)])
        for name, curve in curves
    ]
    return _plot(*kinds[key], series, {at: f"{at:g}" for at in (0, last / 2, max(last, 1))})


def cost_plot(board: Board, names: Sequence[str], costs: Mapping[str, Sequence[float | None]]) -> Plot | None:
    """Score against dollars where rows were paid for, and else against seconds."""
    if unit_of(board.headline, board.rows[0].figures) not in (None, "%"):
        return None
    unit = "dollars" if any(costs["dollars"]) else "seconds"
    rows = zip(names, costs[unit], board.rows, strict=True)
    series = [
        (name, [(math.log10(max(cost, 0.01)), row.value() or 0)] if cost is not None and not row.unranked else [])
        for name, cost, row in rows
    ]
    xs = [x for _, points in series for x, _ in points]
    if len(xs) < 2:
        return None
    ticks = {float(power): f"{10.0**power:g}" for power in range(math.floor(min(xs)), math.floor(max(xs)) + 2)}
    return _plot(f"{board.headline.rpartition('/')[2]} against cost, %", unit, series, ticks)
