"""A view hierarchy cut down to what a model needs, with a name for each view that can be acted on."""

import json
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from benchmark.interaction import State, Widget

LABEL_LENGTH = 80


class Element(NamedTuple):
    widget: Widget
    label: str


class CompactTree(NamedTuple):
    text: str
    elements: dict[str, Element]
    """By the name that the text gives them, in lower case."""
    scrolls: bool


def quoted(text: str, length: int = LABEL_LENGTH) -> str:
    """One line in quotes, so that an app's text can't pass for a view or a part of the prompt."""
    words = " ".join(text.encode(errors="replace").decode().split())
    return json.dumps(words if len(words) <= length else f"{words[: length - 1]}…", ensure_ascii=False)


@lru_cache(maxsize=64)
def compact_tree(state: State, max_characters: int) -> CompactTree:
    """Layouts are dropped, and a control takes in its children's text. If that is too long, plain text goes first."""
    controls = {widget.index for widget in state.usable if _is_control(widget, state)}
    labels: dict[int, list[str]] = {}
    for widget in state.usable:
        words = widget.text or widget.description
        if widget.role in ("textbox", "select") and widget.text and widget.description:
            words = f"{widget.description}: {widget.text}"
        elif widget.hint not in words:
            words = f"{widget.hint}: {words}" if words else widget.hint
        if words or widget.index in controls or widget.scrollable:
            owner = next(
                (above for above in state.lineage(widget) if above.index in controls or above.scrollable), widget
            )
            labels.setdefault(widget.index if owner.scrollable else owner.index, []).append(words)
    elements: dict[str, Element] = {}
    lines: dict[int, str] = {}
    counts: Counter[str] = Counter()
    for index, parts in labels.items():
        widget, label = state.widgets[index], " ".join(dict.fromkeys(filter(None, parts)))
        name = _name(widget, label, elements, counts) if index in controls else ""
        if name:
            elements[name] = Element(widget, label)
        depth = sum(above.index in labels for above in state.lineage(widget)[1:])
        lines[index] = " " * depth + _line(widget, name, label)
    room, kept = max_characters, set()
    for index in sorted(lines, key=lambda index: index not in controls and not state.widgets[index].scrollable):
        if len(lines[index]) < room:
            room -= len(lines[index]) + 1
            kept.add(index)
    return CompactTree(
        "\n".join(line for index, line in lines.items() if index in kept) or "(empty)",
        {name: element for name, element in elements.items() if element.widget.index in kept},
        any(widget.scrollable for widget in state.usable),
    )


def _is_control(widget: Widget, state: State) -> bool:
    return (widget.takes_taps or widget.long_clickable or state.is_row(widget)) and not widget.scrollable


def _name(widget: Widget, label: str, taken: dict[str, Element], counts: Counter[str]) -> str:
    own = re.sub(r"[^a-z0-9_]", "_", widget.resource_id.rpartition("/")[2].lower())
    stem = (own or "_".join(re.findall(r"[a-z]+", label.lower())[:2]) or "view")[:40]
    name = stem
    while name in taken:
        counts[stem] += 1
        name = f"{stem}_{counts[stem] + 1}"
    return name


def _line(widget: Widget, name: str, label: str) -> str:
    kind = widget.role or re.sub(r"\W", "", widget.class_name.rpartition(".")[2])[:40]
    if widget.editable and widget.input_type not in ("", "text"):
        kind = f"{widget.input_type} {kind}"
    parts = [
        name and f"[{name}]",
        "" if kind.endswith("Layout") else kind,
        label and quoted(label),
        widget.checkable and ("checked" if widget.checked else "unchecked"),
        widget.long_clickable and not widget.editable and "long-clickable",
        widget.scrollable and "scrollable",
    ]
    return " ".join(part for part in parts if isinstance(part, str) and part)
