"""The interface of a grounder: a model that finds the boxes that descriptions refer to."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Image

from benchmark.errors import InputError, SampleError
from benchmark.models.client import ModelClient, counted
from benchmark.models.images import pixel_digest
from benchmark.types import Context, Detection, Usage

Found = list[list[float]]
"""One description's boxes, as rows of left, top, right, bottom and score."""


class Description(str):
    """A description's text, which also knows the `name` of the thing that it describes."""

    name: str

    def __new__(cls, text: str, name: str = "") -> "Description":
        description = super().__new__(cls, text)
        description.name = name or getattr(text, "name", "")
        return description


class Grounder(ModelClient):
    """A grounder of your own defines `locate`. Methods call `ground`, which adds the cache and the trace."""

    role = "grounder"

    def __init__(
        self, name: str, identity: dict[str, Any], threshold: float, max_boxes: int, stand_in: bool = False
    ) -> None:
        if all(getattr(type(self), one) is getattr(Grounder, one) for one in ("locate", "_locate", "ground")):
            raise InputError(f"{type(self).__name__} has no locate(image, descriptions). See docs/extending.md.")
        identity = identity | {"kind": type(self).__name__, "threshold": threshold, "max_boxes": max_boxes}
        super().__init__(name, identity, stand_in)
        self.threshold, self.max_boxes = threshold, max_boxes
        self._lock = threading.Lock()

    def ground(self, step: str, image: Image, descriptions: Sequence[str], context: Context) -> list[list[Detection]]:
        """For each description its boxes, best first, labelled with that description. A miss is an empty list."""
        if not descriptions:
            return []

        sought = [Description(text) for text in descriptions]

        def compute(usage: Usage) -> list[Found]:
            with self._lock:
                return self._locate(image.convert("RGB"), sought, usage)

        texts = [str(one) for one in sought]
        key = [pixel_digest(image), texts]
        if self._reads_names() and any(one.name for one in sought):
            key.append([one.name for one in sought])
        return labelled(texts, self._call(step, key, compute, context, descriptions=texts))

    def locate(self, image: Image, descriptions: Sequence[Description]) -> Sequence[Sequence[Detection]]:
        """Return one list of boxes for each description, in any order and with any label.

        `image` is RGB. Only one call runs at a time. Boxes are then clipped to the image, and held to `threshold`
        and `max_boxes`.
        """
        raise NotImplementedError(f"{type(self).__name__} is called through ground().")

    def try_out(self, picture: Image, context: Context) -> str:
        (found,) = self.ground("check", picture, [Description('a purple button that reads "Start"', "button")], context)
        if not found:
            return "it ran, and found no box for a drawn button"
        return f"it ran, and boxed a drawn button at {[round(number) for number in found[0].box]}"

    def _reads_names(self) -> bool:
        """Whether the names can change the boxes, and so belong in the cache key."""
        return type(self).locate is not Grounder.locate

    def _locate(self, image: Image, descriptions: Sequence[Description], usage: Usage) -> list[Found]:
        with counted(usage):
            found = self.locate(image, descriptions)
        try:
            return [self._best_of(boxes, image) for _, boxes in zip(descriptions, found, strict=True)]
        except (AttributeError, TypeError, ValueError):
            raise SampleError(
                f"{type(self).__name__}.locate must return one list of Detection(box, label, score) for each of the "
                f"{len(descriptions)} descriptions.",
                "invalid",
            ) from None

    def _best_of(self, found: Sequence[Detection], image: Image) -> Found:
        corners = [(x, y, x + width, y + height) for x, y, width, height in (one.box for one in found)]
        return self._best(corners, [one.score for one in found], image)

    def _best(self, corners: ArrayLike, scores: ArrayLike, image: Image) -> Found:
        """The best boxes that reach the threshold, clipped to the image. `corners` is (N, 4) in pixels."""
        clipped = np.clip(np.asarray(corners, dtype=float).reshape(-1, 4), 0, image.size * 2).round(2)
        rows = np.column_stack([clipped, np.asarray(scores, dtype=float).round(6)])
        rows = rows[(rows[:, 4] >= self.threshold) & (rows[:, 2:4] > rows[:, :2]).all(axis=1)]
        return rows[np.argsort(-rows[:, 4], kind="stable")][: self.max_boxes].tolist()


def labelled(descriptions: Sequence[str], found: Sequence[Found]) -> list[list[Detection]]:
    """Each description's rows as detections that have it for their label."""
    return [
        [Detection((left, top, right - left, bottom - top), text, score) for left, top, right, bottom, score in rows]
        for text, rows in zip(map(str, descriptions), found, strict=True)
    ]
