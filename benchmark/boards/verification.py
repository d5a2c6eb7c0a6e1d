"""Working an entry's scores out again, and the record of which entries have passed."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from benchmark.boards.entries import FORMAT_VERSION, Entry, entries_in
from benchmark.boards.reference import reference_figures
from benchmark.boards.sources import Sources
from benchmark.boards.submitting import holds_secret, renew_scores
from benchmark.errors import InputError
from benchmark.files import write_json
from benchmark.metrics.scores import SCORING_VERSION
from benchmark.tasks import Task
from benchmark.tasks.detection_task import default_embedder
from benchmark.tasks.scoring import is_own_metric, stored_metric
from benchmark.tasks.task import MissingData, find_task

RECORD = "verified.json"
TOLERANCE = 1e-9
DRAW_TOLERANCE = 2e-6
"""Draws and curves are stored with six decimals."""
AVERAGED_OVER_CLASSES = ("coco", "element_ap", "semantics")


@dataclass(frozen=True)
class Verdict:
    entry: str
    """Its name, or the path of a table or page."""
    outcome: Literal["verified", "failed", "unchecked"]
    reason: str = ""


def verify(entry: Entry, sources: Sources, tasks: Mapping[str, Task]) -> Verdict:
    try:
        task = find_task(entry.result.task, tasks)
        renewed: dict[str, dict[str, Any]] = {}
        if fault := next(_faults(entry, sources, task, renewed), None):
            return Verdict(entry.name, "failed", fault)
    except MissingData as missing:
        return Verdict(entry.name, "unchecked", str(missing))
    except InputError as error:
        return Verdict(entry.name, "failed", str(error))
    except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
        return Verdict(entry.name, "failed", f"its files are not an entry's ({type(error).__name__}: {error})"[:300])
    caveats = [
        f"its metric {name} is its authors' own, and is unchecked"
        for name, scores in entry.scores.items()
        if not is_own_metric(scores)
    ]
    if renewed:
        renew_scores(entry, renewed)
        caveats.append(f"an earlier release scored it, and its {', '.join(renewed)} has been written anew")
    caveats += task.caveats(entry, entry.result)
    if holds_secret(entry.result, entry.config):
        caveats.append("its files hold a key or a header's value: run it again, publish that, and replace the key")
    if (embedder := entry.result.embedder) and embedder["name"] != default_embedder().name:
        caveats.append(f"its label matches, from {embedder['name']}, are taken as listed")
    return Verdict(entry.name, "verified", "; ".join(caveats))


def _faults(entry: Entry, sources: Sources, task: Task, renewed: dict[str, dict[str, Any]]) -> Iterator[str]:
    """`renewed` gets today's scores of each metric whose stored ones are right by an earlier release's rules only."""
    result = entry.result
    _ = entry.submission
    if result.status not in ("complete", "partial") or not result.scores:
        yield f"it is {result.status}, or has no scores"
    # These need no data, so an edited score fails even where nothing else can be checked.
    listed = result.model_copy(update={"metrics": {}, "intervals": {}, "headlines": {}, "scores": {}, "warnings": []})
    for name, scores in entry.scores.items():
        listed.add_scores(name, result.scores.get(name, ""), scores)
        if scores["settings"].get("protocol", result.protocol) != result.protocol:
            yield f"{name} was not scored in the {result.protocol} protocol"
    for part in ("metrics", "intervals", "headlines"):
        yield from _differences(f"result.json: {part}", getattr(result, part), getattr(listed, part))

    job = sources.test_job(task, result, entry.config)
    about = job.about()
    for key in ("samples", "synthetic", "whole_version") if result.whole_version else ("samples", "synthetic"):
        yield from _differences(f"result.json: {key}", getattr(result, key), about[key])
    scored, whole = task.entry_work(entry, result, job)
    for claim in task.claims(result, job, scored):
        yield from _differences(*claim)
    if result.status == "complete" and not whole:
        yield "it is marked complete, but leaves test samples out"
    for name, stored in entry.scores.items():
        if not is_own_metric(stored):
            continue
        metric = stored_metric(stored)
        fresh = {"headline": metric.headline, **asdict(metric.score(scored))}
        differences = list(_score_differences(name, stored, fresh))
        if differences and stored.get("scoring_version", 0) < SCORING_VERSION:
            # Since then, intervals over rare classes were corrected, and tables were added.
            kept = {key: rows for key, rows in fresh["tables"].items() if key in stored["tables"]}
            excused = {part: stored[part] for part in ("intervals", "draws") if metric.name in AVERAGED_OVER_CLASSES}
            differences = list(_score_differences(name, stored, fresh | excused | {"tables": kept}))
            renewed[name] = stored | fresh | {"scoring_version": SCORING_VERSION}
        yield from differences
        for key, value in reference_figures(metric, scored).items():
            yield from _differences(f"{key}, by pycocotools", stored["values"][key], value)


def _score_differences(name: str, stored: Mapping[str, Any], fresh: Mapping[str, Any]) -> Iterator[str]:
    for part in ("headline", "values", "intervals", "tables", "curves", "draws"):
        tolerance = DRAW_TOLERANCE if part in ("curves", "draws") else TOLERANCE
        yield from _differences(f"{name}: {part}", stored[part], fresh[part], tolerance)


def _differences(place: str, stored: Any, fresh: Any, tolerance: float = TOLERANCE) -> Iterator[str]:
    if isinstance(stored, Mapping) and isinstance(fresh, Mapping):
        for key in dict.fromkeys([*fresh, *stored]):
            yield from _differences(f"{place} {key}", stored.get(key, "absent"), fresh.get(key, "absent"), tolerance)
    elif isinstance(stored, list | tuple) and isinstance(fresh, list | tuple) and len(stored) == len(fresh):
        for one, other in zip(stored, fresh, strict=True):
            yield from _differences(place, one, other, tolerance)
    elif stored != fresh and not (type(stored) is type(fresh) is float and abs(stored - fresh) <= tolerance):
        yield f"{place} is {str(stored)[:60]}, but works out as {str(fresh)[:60]}"


def passed(board: Path) -> dict[str, str]:
    """The hash that each entry had when it last passed."""
    try:
        return dict(json.loads((board / RECORD).read_bytes())["entries"])
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{board / RECORD} is damaged. Delete it, and run `bench verify`.") from None


def record(board: Path, verdicts: Sequence[Verdict]) -> bool:
    """Note the verdicts, and say whether that changed anything. An unchecked entry keeps an earlier pass."""
    before, outcomes = passed(board), {verdict.entry: verdict.outcome for verdict in verdicts}
    after = {
        entry.name: entry.digest if outcomes.get(entry.name) == "verified" else before[entry.name]
        for entry in entries_in(board)
        if outcomes.get(entry.name) == "verified" or (entry.name in before and outcomes.get(entry.name) != "failed")
    }
    if changed := after != before or not (board / RECORD).exists():
        write_json(board / RECORD, {"format_version": FORMAT_VERSION, "entries": after})
    return changed
