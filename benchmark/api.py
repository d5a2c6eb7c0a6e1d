"""The Python front door. It takes the command line's keys, or your own objects, and runs the same code."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmark.errors import InputError, StopRun
from benchmark.metrics import Comparison
from benchmark.runs import Result, RunFolder
from benchmark.sweeps.keywords import Keywords
from benchmark.sweeps.launching import launch
from benchmark.sweeps.planning import Sweep
from benchmark.sweeps.score_files import score_files
from benchmark.sweeps.user_tasks import known_tasks
from benchmark.tasks import compare_runs

if TYPE_CHECKING:
    import pandas

log = logging.getLogger(__name__)

Folders = str | Path | Sequence[str | Path]
COLUMNS = ["method", "seed", "metric", "value", "low", "high", "dataset", "split", "status", "run", "command"]


def run(*overrides: str | Mapping[str, Any], config_dir: Folders = (), **keys: Any) -> Result:
    """Run one job, or finish it, and score it. It has the id that `bench` gives the same job.

    Args:
        overrides: Dotted keys, as `"split.seed=1"` or `{"split.seed": 1}`.
        config_dir: A folder of your own configs and code, or several.
        keys: Any config key. `method`, `dataset`, `lmm`, `grounder`, `embedder`, `platform` and each item of
            `metric` take a name from `bench list`, or an object.

    Returns:
        The result. `metrics` holds the figures, with 1.0 for 100%, `intervals` their 95% intervals, and `folder` the
        run's files. A notebook shows it as a table.

    Raises:
        InputError: For a bad key, value or file.
        StopRun: If the job failed. Its finished samples are kept.

    Example:
        >>> result = benchmark.run(method="monkey", steps=100)
        >>> 0 < result.metrics["activity_coverage/mean"] < 1
        True
    """
    planned = _plan(Keywords(overrides, keys, sweeping=False), config_dir)
    if len(planned.jobs) != 1:
        raise InputError(f"These keys make {len(planned.jobs)} jobs. Give them to benchmark.sweep.")
    return _launch(planned)[0]


def sweep(*overrides: str | Mapping[str, Any], config_dir: Folders = (), **keys: Any) -> list[Result]:
    """Run every combination of the values that are given as lists. All jobs are checked before the first starts.

    Args:
        overrides: As for `run`. A string may list values, as in `"split.seed=0,1"`.
        config_dir: As for `run`.
        keys: As for `run`. A list or a range is swept, except that of `metric`, all of which score each job.

    Returns:
        Each job's result. The last key varies fastest.

    Raises:
        StopRun: After the last job, if any failed. The others are kept, and the same call resumes.

    Example:
        >>> [one.seed for one in benchmark.sweep(method="random_boxes", metric="coco", seed=[0, 1])]
        [0, 1]
    """
    return _launch(_plan(Keywords(overrides, keys, sweeping=True), config_dir))


def results(runs: str | Path | Result | Iterable[str | Path | Result] = "runs") -> pandas.DataFrame:
    """Every figure of some runs, one to a row.

    Args:
        runs: A run's folder, a folder of runs, a leaderboard folder, a result, or a list of those.

    Returns:
        A table with the columns `method`, `seed`, `metric` (the figure's key), `value`, `low` and `high` (its 95%
        interval, or NaN), `dataset`, `split`, `status`, `run` and `command`. A fraction is from 0 to 1.

    Example:
        >>> table = benchmark.results(benchmark.run(method="monkey", steps=100))
        >>> list(table.columns[:6])
        ['method', 'seed', 'metric', 'value', 'low', 'high']
    """
    import pandas

    rows = []
    for given in [runs] if isinstance(runs, str | Path | Result) else runs:
        for one in [given] if isinstance(given, Result) else _stored_results(Path(given).expanduser()):
            about = (one.dataset, one.split, one.status, one.id, one.provenance.get("command", ""))
            for key, value in one.metrics.items():
                rows.append((one.method, one.seed, key, value, *one.intervals.get(key, (None, None)), *about))
    return pandas.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(("value", "low", "high"), float))


def score(
    truth: str | Path,
    predictions: str | Path,
    *overrides: str | Mapping[str, Any],
    cutoff: float | None = None,
    max_detections: int | None = None,
    box_format: str = "xywh",
    truth_box_format: str = "xywh",
    config_dir: Folders = (),
    category_offset: int = 0,
    **keys: Any,
) -> dict[str, Any]:
    """Score COCO results that were made elsewhere.

    Args:
        truth: A COCO file.
        predictions: A COCO results file.
        overrides: As for `run`.
        cutoff: The lowest score that counts for P, R and F1. None counts every box.
        max_detections: AP's cap for each image and class. None is 100.
        box_format: The predictions' layout: `xywh`, `xyxy` or `cxcywh`, in pixels.
        truth_box_format: The truth's.
        config_dir: As for `run`.
        category_offset: Added to each predicted `category_id`.
        keys: `metric` (by default `coco`), `protocol` and `embedder`.

    Returns:
        What `bench score --json` prints: `metrics`, `intervals`, `tables` and `warnings`.

    Example:
        >>> folder = benchmark.run(method="random_boxes", metric="coco").folder
        >>> benchmark.score(folder / "truth.json", folder / "predictions.json")["metrics"]["AP"] < 0.01
        True
    """
    (choice,) = Keywords(overrides, {"metric": "coco"} | keys, sweeping=False).choices()
    return score_files(
        str(truth),
        str(predictions),
        metrics=[],
        overrides=choice.overrides,
        config_dirs=_folders(config_dir),
        cutoff=cutoff,
        max_detections=max_detections,
        box_formats=(truth_box_format, box_format),
        objects=choice.objects,
        category_offset=category_offset,
    )


def compare(
    a: Result | str | Path, b: Result | str | Path, metric: str | Sequence[str] = (), config_dir: Folders = ()
) -> dict[str, Comparison]:
    """How run b differs from run a on the same samples.

    Args:
        a: A result, or a run's folder.
        b: Another.
        metric: The metrics' names. The default is all that both runs were scored with.
        config_dir: The folder that holds the runs' task, if that is your own.

    Returns:
        For each metric, the `differences` (b minus a), their paired 95% `intervals`, and the `apps` that moved most.

    Example:
        >>> a, b = benchmark.sweep(method=["monkey", "droidbot"], steps=100)
        >>> benchmark.compare(a, b)["activity_coverage"].differences["activity_coverage/mean"] > 0
        True
    """
    first, second = (RunFolder(run.folder if isinstance(run, Result) else Path(run).expanduser()) for run in (a, b))
    names = [metric] if isinstance(metric, str) else metric
    compared = compare_runs(first, second, names, known_tasks(_folders(config_dir)))
    return {name: comparison for name, (_, comparison) in compared.items()}


def _folders(config_dir: Folders) -> list[str]:
    return [str(folder) for folder in ([config_dir] if isinstance(config_dir, str | Path) else config_dir)]


def _plan(keywords: Keywords, config_dir: Folders) -> Sweep:
    return Sweep([], keywords.sweeping, _folders(config_dir), keywords.choices())


def _launch(planned: Sweep) -> list[Result]:
    planned.check()
    for warning in planned.stand_ins():
        log.warning(warning)
    outcomes = launch(planned)
    for warning in dict.fromkeys(text for one in outcomes if one.result for text in one.result.warnings):
        log.warning(warning)
    if failed := [outcome for outcome in outcomes if outcome.error]:
        kind = InputError if all(outcome.bad_input for outcome in failed) else StopRun
        raise kind("\n".join(f"{one.label}: {one.error}" if one.label else str(one.error) for one in failed))
    return [outcome.result for outcome in outcomes if outcome.result]


def _stored_results(path: Path) -> list[Result]:
    files = sorted([*path.glob("*/result.json"), *path.glob("entries/[!.]*/result.json")])
    return [RunFolder(folder).read_result() for folder in [file.parent for file in files] or [path]]
