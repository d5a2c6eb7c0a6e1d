"""Taking a published episode's steps again, in an app that repeats them exactly."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from benchmark.data import AndroidApp, Recording
from benchmark.devices import Platform
from benchmark.interaction import Action, Episode, Observation, State, Step
from benchmark.tasks.episode import EpisodeRunner
from benchmark.tasks.task import Claim
from benchmark.types import Context

_WIDGET = re.compile(r" .*?#(\d+)(?= |$)", re.DOTALL)
_POINTS = re.compile(r"( -?\d+,-?\d+)*")
_HARNESS_STEPS = ("launch", "return")


class _Finished(Exception):
    pass


def without_screen_text(step: Step, keep_typed: bool) -> Step:
    """The step with only what a replay needs, which names nothing on the screen."""
    if step.outcome == "invalid":
        return step._replace(action=re.split(r"\W", step.action)[0])
    kind, widget, points, rest = _parts(step.action)
    target = "" if widget is None else f" #{widget}"
    if not (keep_typed and kind == "input"):
        rest = rest.partition(" ")[0] if kind in ("scroll", "key") else ""
    return step._replace(action=f"{kind}{target}{points}" + (f" {rest}" if rest else ""))


def lacks_targets(episode: Episode) -> bool:
    """Whether only the actions' kinds are known, as in the first release's entries for private apps."""
    bare = ("tap", "long_tap", "input", "scroll", "key", "drag")
    return any(step.action in bare and step.outcome != "invalid" for step in episode.steps)


def replay_claims(episode: Episode, fresh: Episode, app: AndroidApp, platform: Platform, seed: int) -> Iterator[Claim]:
    """Where each step led, beside where it leads now. `fresh` is an episode on the same terms, without steps."""
    with platform.open(app, seed) as device, suppress(_Finished):
        EpisodeRunner(device, fresh, platform=platform).run(_Script(episode), app.page, Context(seed))
    if episode.crashes is None:
        # The first release did not see crashes, and logged such a step as one that changed the screen.
        fresh.steps = [step._replace(outcome="changed") if step.outcome == "crashed" else step for step in fresh.steps]
    taken = [_ending(fresh, step) for step in fresh.steps]
    for number, step in enumerate(episode.steps):
        again = taken[number] if number < len(taken) else "past the budget"
        if _ending(episode, step) != again:
            yield Claim(f"{episode.package}, step {number} ({step.action[:40]})", _ending(episode, step), again)
    if episode.crashes is not None or episode.coverages:
        found = ([crash[:2] for crash in one.crashes or ()] for one in (episode, fresh))
        yield Claim(f"{episode.package}: its crashes", *found)
        yield Claim(f"{episode.package}: its code coverage", episode.coverages, fresh.coverages)


def transition_claims(episode: Episode, app: Recording) -> Iterator[Claim]:
    """That each step stays, restarts or follows a recorded transition, which is all that a bare kind can show."""
    recorded = {(start, stop) for start, _, stop in app.transitions}
    path = [episode.states[step.state] for step in episode.steps]
    for number, ((before, _), (after, activity)) in enumerate(pairwise([("", ""), *path])):
        possible = after == before or after in app.starts or (before, after) in recorded
        if not possible or app.states[after].activity != activity:
            yield Claim(f"{episode.package}, step {number}", activity, "a screen that no recorded action leads to")


def _ending(episode: Episode, step: Step) -> str:
    state, activity = episode.states[step.state]
    return f"{activity} ({step.outcome}, state {state})"


class _Script:
    def __init__(self, episode: Episode) -> None:
        self._steps = (step for step in episode.steps if step.action not in _HARNESS_STEPS or step.outcome == "invalid")

    def act(self, observation: Observation, context: Context) -> list[Action]:
        if (step := next(self._steps, None)) is None:
            raise _Finished
        return [Action("invalid") if step.outcome == "invalid" else _action(step.action, observation.state)]


def _parts(logged: str) -> tuple[Any, int | None, str, str]:
    """The kind, the widget's index, the points and the rest of what `str(action)` wrote."""
    kind = logged.partition(" ")[0]
    rest = logged[len(kind) :]
    widget = _WIDGET.match(rest) if kind in ("tap", "long_tap", "input", "scroll") else None
    rest = rest[widget.end() :] if widget else rest
    points = "" if kind == "input" else next(_POINTS.finditer(rest))[0]
    return kind, int(widget[1]) if widget else None, points, rest[len(points) + 1 :]


def _action(logged: str, state: State) -> Action:
    kind, index, points, rest = _parts(logged)
    if index is not None and index >= len(state.widgets):
        return Action("invalid")
    start, end, *_ = [*((int(x), int(y)) for x, y in re.findall(r"(-?\d+),(-?\d+)", points)), None, None]
    word = rest.partition(" ")[0]
    key = int(word) if kind == "key" and word.isdecimal() else 0
    widget = None if index is None else state.widgets[index]
    return Action(kind, widget, rest if kind == "input" else "", word if kind == "scroll" else "", start, end, key)
