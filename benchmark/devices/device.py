"""What every device offers, and how an action is aimed at the screen that is showing."""

from typing import Literal, Protocol

from PIL.Image import Image

from benchmark.errors import SampleError
from benchmark.interaction import DIRECTIONS, Action, Point, State, Widget

Refusal = Literal["unsupported", "unrecorded"] | None
MAX_TEXT = 1000


class DeviceFault(SampleError):
    """The device failed, which says nothing about the explorer."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "device")


class FailedCapture(DeviceFault):
    """The screen could not be read, as happens while an animation runs."""


class AppCrash(Exception):
    """A device raises this from `act` when the app dies. The explorer is told, and the app is started again."""


class Device(Protocol):
    """One app on one device. One that sees crashes also has `crashes()`, which gives a signature and a message for
    each since it was last asked."""

    def restart(self) -> None:
        """Stop the app and launch it. Its data stays."""

    def observe(self) -> State: ...

    def act(self, action: Action) -> Refusal:
        """Take an action that `resolve_target` has fitted to the latest state, or say why it can't be taken."""

    def screenshot(self) -> Image | None: ...


def resolve_target(action: Action, state: State) -> Action | None:
    """The action with its widget as it now is, or None if it is not possible on this screen."""
    kind, widget = action.kind, action.widget
    if kind in ("back", "restart", "wait"):
        return action
    if kind == "key":
        return action if action.key > 0 else None
    if kind == "drag":
        return action if _on_screen(action.point, state) and _on_screen(action.end, state) else None
    if widget:
        widget = _find(widget, state)
    elif kind == "scroll":
        widget = max(state.usable, key=lambda found: (found.scrollable, _area(found)), default=None)
    elif kind in ("tap", "long_tap"):
        return action if _on_screen(action.point, state) else None
    possible = {
        "tap": True,
        "long_tap": True,
        "scroll": action.direction in DIRECTIONS,
        "input": widget and widget.editable and len(action.text) <= MAX_TEXT,
    }
    if not (widget and possible.get(kind)):
        return None
    return action if widget is action.widget else action._replace(widget=widget)


def stroke(action: Action, state: State) -> tuple[Point, Point]:
    """Where the finger comes down and lifts. A scroll crosses 80% of its widget, through the centre."""
    if not action.widget:
        assert action.point
        return action.point, action.end or action.point
    x, y = state.centre(action.widget)
    x1, y1, x2, y2 = state.shown(action.widget) or action.widget.bounds
    across, down = (x2 - x1) * 2 // 5, (y2 - y1) * 2 // 5
    moves = {"down": (0, down), "up": (0, -down), "right": (across, 0), "left": (-across, 0)}
    dx, dy = moves[action.direction] if action.kind == "scroll" else (0, 0)
    return (x + dx, y + dy), (x - dx, y - dy)


def _on_screen(point: Point | None, state: State) -> bool:
    return point is not None and 0 <= point[0] < state.size[0] and 0 <= point[1] < state.size[1]


def _area(widget: Widget) -> int:
    x1, y1, x2, y2 = widget.bounds
    return (x2 - x1) * (y2 - y1)


def _find(widget: Widget, state: State) -> Widget | None:
    """The later actions of a compound were chosen on a screen that the earlier ones may have changed."""
    if 0 <= widget.index < len(state.widgets) and state.widgets[widget.index] == widget:
        return widget if state.shown(widget) else None

    def differences(other: Widget) -> tuple[bool, int]:
        return (other.text, other.description) != (widget.text, widget.description), abs(other.index - widget.index)

    kin = [
        other
        for other in state.widgets
        if (other.class_name, other.resource_id) == (widget.class_name, widget.resource_id)
        and state.shown(other)
        and (widget.resource_id or other.bounds == widget.bounds or (widget.text and other.text == widget.text))
    ]
    return min(kin, key=differences, default=None)
