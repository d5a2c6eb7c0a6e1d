"""What is Android's own. The records that all platforms share are in `benchmark.interaction`, and also named here."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from benchmark.interaction import (
    DIRECTIONS,
    Action,
    Bounds,
    Demonstration,
    Episode,
    Explorer,
    Kind,
    Observation,
    Outcome,
    Place,
    Point,
    State,
    Step,
    TrainableExplorer,
    Widget,
)

__all__ = [
    "DIRECTIONS",
    "KEYS",
    "Action",
    "Bounds",
    "Demonstration",
    "Episode",
    "Explorer",
    "ExternalTool",
    "Kind",
    "Observation",
    "Outcome",
    "Place",
    "Point",
    "State",
    "Step",
    "TrainableExplorer",
    "Widget",
    "activity_name",
]

KEYS = {"HOME": 3, "BACK": 4, "DPAD_UP": 19, "DPAD_DOWN": 20, "DPAD_LEFT": 21, "DPAD_RIGHT": 22, "DPAD_CENTER": 23}
KEYS |= {"ENTER": 66, "MENU": 82}


def activity_name(component: str) -> str:
    """`a.b/a.b.Main` for `a.b/.Main`, `a.b/Main` and itself. Anything without a package is unknown, and empty."""
    # DroidBot's pattern keeps the brace that ends an activity's record from Android 13 on.
    package, _, name = component.strip().rstrip("}").partition("/")
    if not package or not name:
        return ""
    return f"{package}/{package}.{name.lstrip('.')}" if name[0] == "." or "." not in name else f"{package}/{name}"


@runtime_checkable
class ExternalTool(Protocol):
    """A program that drives a device itself. `values` are serial, package, apk, seed, seconds and output."""

    def command(self, values: Mapping[str, str]) -> list[str]: ...

    def stop_command(self, values: Mapping[str, str]) -> list[str] | None:
        """What ends the part of it that runs on the device."""
