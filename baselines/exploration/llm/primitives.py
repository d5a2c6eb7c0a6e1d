"""Actions written as primitives: `1. [input] [email] [a@b.co] 2. [tap] [next]`."""

import re

from baselines.exploration.llm.tree import CompactTree
from benchmark.interaction import DIRECTIONS, Action, Kind, Widget

_ARGUMENT = r"(?:[ \t*`]*\[([^\]\n]{0,1000})\])"
_PRIMITIVE = re.compile(
    rf"\[(tap|long[-_ ]?tap)\]{_ARGUMENT}?|\[(input)\]{_ARGUMENT}?{_ARGUMENT}?"
    rf"|\[(scroll)\](?:(?![ \t]*\[(?:{'|'.join(DIRECTIONS)})\]){_ARGUMENT})?{_ARGUMENT}?|\[(back)\]",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.])(\d{1,2})[.):](?!\d)")
_TYPED = r"[^\[\]\n]{1,32}"


def parse_primitives(reply: str, tree: CompactTree) -> list[Action]:
    """The actions in order of their numbers. Where some are numbered, the others are the prose quoting the format."""
    found: list[tuple[int | None, Action]] = []
    position, number = 0, None
    for match in _PRIMITIVE.finditer(reply):
        before = reply[position : match.start()]
        # An action belongs to the latest number in its paragraph.
        if numbers := _NUMBER.findall(before.rpartition("\n\n")[2]):
            number = int(numbers[-1])
        elif "\n\n" in before:
            number = None
        verb = next(match[group] for group in (1, 3, 6, 9) if match[group]).lower()
        arguments = [match[group] for group in (2, 4, 5, 7, 8) if match[group] is not None]
        found.append((number, _action(verb, arguments, tree)))
        position = match.end()
    # A list that the reply repeats as its summary counts once.
    numbered = dict.fromkeys((number, action) for number, action in found if number is not None)
    return [action for _, action in sorted(numbered, key=lambda pair: pair[0]) or found]


def reply_pattern(tree: CompactTree, max_actions: int) -> str:
    """A regular expression for the numbered lists of actions that this screen allows."""
    widgets = {name: element.widget for name, element in tree.elements.items()}
    arguments = {
        "tap": list(widgets),
        "long-tap": [name for name, widget in widgets.items() if widget.long_clickable and not widget.editable],
        "input": [name for name, widget in widgets.items() if widget.editable],
        "scroll": list(DIRECTIONS) * tree.scrolls,
    }
    forms = [
        rf"\[{verb}\] \[({'|'.join(names)})\]" + (rf" \[{_TYPED}\]" if verb == "input" else "")
        for verb, names in arguments.items()
        if names
    ]
    action, pattern = "(" + "|".join([*forms, r"\[back\]"]) + ")", ""
    for number in range(max_actions, 1, -1):
        pattern = rf"(\n{number}\. {action}{pattern})?"
    return rf"1\. {action}{pattern}"


def _action(verb: str, arguments: list[str], tree: CompactTree) -> Action:
    if verb == "back":
        return Action("back")
    if verb == "scroll" and arguments and (direction := arguments[-1].strip().lower()) in DIRECTIONS:
        return Action("scroll", direction=direction)
    kind: Kind = "input" if verb == "input" else "tap" if verb == "tap" else "long_tap"
    if verb != "scroll" and len(arguments) == 1 + (verb == "input") and (widget := _named(arguments[0], tree)):
        return Action(kind, widget, arguments[1] if verb == "input" else "")
    return Action("invalid", text=" ".join([verb, *arguments[:1]]))


def _named(name: str, tree: CompactTree) -> Widget | None:
    element = tree.elements.get(name.strip(" \"'`").rpartition("/")[2].lower())
    return element.widget if element else None
