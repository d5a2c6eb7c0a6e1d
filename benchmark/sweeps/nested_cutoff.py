"""A detector inside another method, with the cut-off that its config gives it."""

from typing import Any

from benchmark.errors import InputError
from benchmark.origins import remembers_arguments
from benchmark.types import Context, Detection, Detector, Screen


class WithCutoff:
    """The detector, without the boxes that score under `cutoff`. Its other attributes are the detector's."""

    @remembers_arguments
    def __init__(self, detector: Detector, cutoff: float) -> None:
        self.detector, self.cutoff = detector, cutoff

    def detect(self, screen: Screen, context: Context) -> list[Detection]:
        return [found for found in self.detector.detect(screen, context) if found.score >= self.cutoff]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("detector", "identity"):
            raise AttributeError(name)
        return getattr(self.detector, name)


def with_cutoff(made: Any, cutoff: Any, key: str) -> Any:
    if cutoff is None:
        return made
    if not (isinstance(cutoff, int | float) and isinstance(made, Detector)):
        raise InputError(
            f"{key}.cutoff: a method inside another takes a score or null, and only if it is a detector. "
            "Run it alone with method.cutoff=validation, and give the cut-off that it prints."
        )
    return WithCutoff(made, cutoff)
