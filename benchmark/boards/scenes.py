"""What a run's page shows of each sample, as JSON for its script."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from benchmark.data import Dataset
from benchmark.data.images import read_header
from benchmark.errors import SampleError
from benchmark.files import replacing
from benchmark.interaction import Episode
from benchmark.metrics import Case, error_kinds

MAX_COPIED_BYTES = 400_000
PICTURE_SIDE = 1280


def judged_scenes(case: Case, images: Sequence[str | None], labelled: bool = True) -> list[dict[str, Any]]:
    """Each image with its truth and predictions. A box is [x, y, width, height, label, kind, score]."""
    truth, found, kinds = case.truth, case.predictions, error_kinds(case)
    scenes: list[dict[str, Any]] = [
        {"id": str(info.id), "name": info.file_name, "app": info.app, "size": [info.width, info.height], "image": image}
        | {"truth": [], "found": []}
        for info, image in zip(truth.images, images, strict=True)
    ]
    for at, box in enumerate(truth.box.round(1).tolist()):
        kind = str(kinds.truth[at]) if truth.interactable[at] else "scenery"
        scenes[truth.image[at]]["truth"].append([*box, truth.categories[truth.category[at]], kind, None])
    for at in case.kept:
        box, label = found.box[at].round(1).tolist(), found.labels[found.label[at]]
        kind = str(kinds.predictions[at]) if labelled else "predicted"
        scenes[found.image[at]]["found"].append([*box, label, kind, round(found.score[at], 3)])
    return scenes


def bare_scenes(rows: Sequence[Mapping[str, Any]], cutoff: float | None) -> list[dict[str, Any]]:
    """Predictions alone, on a blank ground, where the data may not be shown or is not here."""
    size = np.max([[1, 1], *(np.add(row["bbox"][:2], row["bbox"][2:]) for row in rows)], axis=0).tolist()
    scenes: dict[str, dict[str, Any]] = {}
    for row in rows:
        name = str(row["image_id"])
        scene = scenes.setdefault(name, {"id": name, "name": name, "app": "", "size": size, "truth": [], "found": []})
        if cutoff is None or row["score"] >= cutoff:
            scene["found"].append(
                [*np.round(row["bbox"], 1).tolist(), row["label"], "predicted", round(row["score"], 3)]
            )
    return list(scenes.values())


def copy_images(dataset: Dataset, folder: Path) -> list[str | None]:
    """Put the images into `folder` under their hashes, so that runs share them, and give their names."""
    names: list[str | None] = []
    for index in range(len(dataset)):
        target = folder / f"{dataset.image_digest(index)[:20]}.jpg"
        try:
            if not target.exists():
                with replacing(target, durable=False) as file:
                    _write_jpeg(dataset, index, file)
            names.append(target.name)
        except (SampleError, FileNotFoundError):
            names.append(None)
    return names


def _write_jpeg(dataset: Dataset, index: int, file: BinaryIO) -> None:
    source = dataset.image_path(index)
    if source.suffix.lower() == ".jpg" and source.stat().st_size <= MAX_COPIED_BYTES and not read_header(source)[1]:
        file.write(source.read_bytes())
    else:
        image = dataset.screen(index).image
        image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        image.save(file, "JPEG", quality=85)


def paths(episodes: Sequence[Episode]) -> list[dict[str, Any]]:
    """Each app's steps as [action, outcome, activity], or for an outside tool the activities that were seen."""
    return [
        {
            "app": episode.package,
            "declared": episode.declared,
            "crashes": [
                [crash.signature, episode.steps_to(crash).start, crash.step] for crash in episode.crashes or ()
            ],
            "steps": [[step.action, step.outcome, episode.states[step.state][1]] for step in episode.steps]
            + [[f"seen at {second:g} s", "", activity] for activity, second in episode.sightings if episode.external],
        }
        for episode in episodes
    ]
