"""Boards: which runs may be ranked together, and what their intervals allow to be said of the order."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmark.boards.entries import Scored, Submission, slug
from benchmark.files import digest
from benchmark.metrics import OWN_METRICS
from benchmark.metrics.bootstrap import expanded_ends, expanded_percentiles
from benchmark.runs import Result
from benchmark.tasks import OWN_TASKS, Summary, Task, find_task
from benchmark.tasks.exploration import has_mostly_invalid_actions
from benchmark.tasks.scoring import is_own_metric

Interval = tuple[float, float]
BESIDE_COVERAGE = ("states", "crashes")
"""These are columns of the coverage board. Crashes are too rare to rank by, and a clock on a page makes states."""


@dataclass
class Row:
    """One configuration, averaged over its seeds."""

    runs: list[Scored]
    metric: str
    unranked: str
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    """The ranks that it could have, given the rows that it can't be told apart from."""
    against_full: tuple[float, Interval | None] | None = None
    """For a variant, its paired difference from the method that it is named after."""

    @property
    def result(self) -> Result:
        return self.runs[0].result

    @property
    def scores(self) -> list[dict[str, Any]]:
        return [run.scores[self.metric] for run in self.runs]

    def value(self, key: str | None = None) -> float | None:
        """A figure's mean over the seeds. The default is the headline."""
        values = [scores["values"].get(key or scores["headline"]) for scores in self.scores]
        return None if None in values else float(np.mean(values))

    @property
    def figures(self) -> dict[str, dict[str, Any]]:
        """What a user's metric says of its figures."""
        return self.scores[0].get("figures") or {}

    @property
    def direction(self) -> int:
        """1 where a higher headline is better, and -1 where a lower one is."""
        return 1 if self.figures.get(self.scores[0]["headline"], {}).get("higher_is_better", True) else -1

    @property
    def merit(self) -> float:
        return self.direction * (self.value() or 0)

    def interval(self, minus: "Row | None" = None) -> Interval | None:
        """Of the headline, or of its paired difference from another row's."""
        if not minus:
            return self._interval
        if self.draws is None or minus.draws is None:
            return None
        return expanded_percentiles({"": self.draws - minus.draws}, self.scores[0]["draws"]["apps"]).get("")

    @cached_property
    def _interval(self) -> Interval | None:
        if self.draws is None:
            return None
        return expanded_percentiles({"": self.draws}, self.scores[0]["draws"]["apps"]).get("")

    @cached_property
    def draws(self) -> NDArray[np.float64] | None:
        """The headline in each resample of the apps, averaged over the seeds."""
        if not all(scores.get("draws") for scores in self.scores):
            return None
        return np.array([scores["draws"]["values"] for scores in self.scores], dtype=np.float64).mean(axis=0)


@dataclass
class Board:
    """One version of a data set, one split, and one metric with its settings and label matching."""

    name: str
    about: Result
    metric: str
    headline: str
    embedder: dict[str, Any] | None
    summary: Summary
    rows: list[Row] = field(default_factory=list)


def make_boards(runs: Iterable[Scored], tasks: Mapping[str, Task] = OWN_TASKS) -> list[Board]:
    boards: dict[tuple[str, str], Board] = {}
    members: dict[tuple[str, str], dict[str, list[Scored]]] = defaultdict(lambda: defaultdict(list))
    # A board is described by its first run, which so is one of its largest.
    for run in sorted(runs, key=lambda run: (-run.result.samples, run.result.seed, run.result.id)):
        result = run.result
        summary = find_task(result.task, tasks).summary(result)
        for name, scores in run.scores.items():
            if (name == "errors" and len(run.scores) > 1) or (
                name in BESIDE_COVERAGE and "activity_coverage" in run.scores
            ):
                continue
            embedder = result.embedder if getattr(OWN_METRICS.get(scores["metric"]), "uses_embedder", True) else None
            shared = [
                result.dataset,
                result.split,
                result.split_seed,
                name,
                scores["settings"],
                embedder,
                summary.budget,
            ]
            if not is_own_metric(scores) or result.task not in OWN_TASKS:
                # Scores that nobody has worked out again never stand on a board with those that were.
                shared += [result.task, scores["metric"], scores["headline"], scores.get("figures")]
            terms = digest(shared)
            key = terms, result.whole_version or result.dataset_version
            title = slug(result.dataset, result.split, name, digest(key)[:6])
            boards.setdefault(key, Board(title, result, name, scores["headline"], embedder, summary))
            same = [result.method, result.method_id, result.training, _cutoff_rule(result), result.dataset_version]
            submitter = (run.submission or Submission()).model_dump(include={"authors", "code", "training_data"})
            row = members[key][json.dumps([*same, submitter, _unranked(run)], sort_keys=True)]
            if result.seed not in (other.result.seed for other in row):
                row.append(run)
    for key, board in boards.items():
        board.rows = _ranked([Row(seeds, board.metric, _unranked(seeds[0])) for seeds in members[key].values()])
    order = list(dict.fromkeys(board.metric for board in boards.values()))
    shown = (board for board in boards.values() if any(row.value() is not None for row in board.rows))
    return sorted(shown, key=lambda one: (one.about.task, one.about.dataset, one.about.split, order.index(one.metric)))


def _cutoff_rule(result: Result) -> Any:
    return "validation" if result.cutoff_from_validation else result.cutoff


def _unranked(run: Scored) -> str:
    result = run.result
    if run.unranked:
        return run.unranked
    if 2 * sum(result.failures.values()) > result.samples:
        return "most samples failed"
    if result.status != "complete":
        return f"partial: {result.samples} samples"
    return "most actions were invalid" if has_mostly_invalid_actions(result) else ""


def _ranked(rows: Sequence[Row]) -> list[Row]:
    for row in rows:
        row.unranked = row.unranked or ("undefined" if row.value() is None else "")
    rows = sorted(
        rows, key=lambda row: (bool(row.unranked), -row.result.samples, -round(row.merit, 12), row.result.method)
    )
    ranked = [row for row in rows if not row.unranked]
    merits = np.array([row.merit for row in ranked])
    for row in ranked:
        row.rank = 1 + int((merits > row.merit + 1e-12).sum())
    _set_rank_ranges([row for row in ranked if row.interval()], len(ranked))
    by_name = defaultdict(list)
    for row in rows:
        by_name[row.result.method].append(row)
    for row in rows:
        name = row.result.method
        named = (other for at, letter in enumerate(name) if letter == "_" for other in by_name.get(name[:at], ()))
        alike = (other for other in named if _paired(row, other))
        if full := max(alike, key=lambda other: len(other.result.method), default=None):
            row.against_full = (row.value() or 0) - (full.value() or 0), row.interval(minus=full)
    return rows


def _set_rank_ranges(rows: Sequence[Row], ranked: int) -> None:
    """A row is surely behind another if the whole interval of their paired difference is on that side of 0."""
    draws = np.array([row.draws for row in rows], dtype=np.float64)
    behind, ahead = np.zeros((2, len(rows)), dtype=np.int64)
    for at, row in enumerate(rows[:-1]):
        low, high = expanded_ends(row.direction * (draws[at] - draws[at + 1 :]), row.scores[0]["draws"]["apps"])
        ahead[at] += (low > 0).sum()
        behind[at] += (high < 0).sum()
        behind[at + 1 :] += low > 0
        ahead[at + 1 :] += high < 0
    for at, row in enumerate(rows):
        row.rank_range = 1 + int(behind[at]), ranked - int(ahead[at])


def _paired(row: Row, other: Row) -> bool:
    """Whether the rows had the same models and samples. A device fault leaves each run with other apps."""
    if row.value() is None or other.value() is None or row.result.status != other.result.status:
        return False
    if any(run.unranked or "device" in run.result.failures for run in (*row.runs, *other.runs)):
        return False
    return (row.result.models, row.result.dataset_version) == (other.result.models, other.result.dataset_version)
