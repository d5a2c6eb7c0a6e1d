"""The simplest explorer that looks at the screen."""

from baselines.exploration.candidates import TEXT
from benchmark.interaction import Action, Observation
from benchmark.types import Context


class RandomWidget:
    """Takes one of the screen's possible actions, each as likely as the next, and remembers nothing."""

    version = 1

    def act(self, observation: Observation, context: Context) -> list[Action]:
        state, actions = observation.state, [Action("back")]
        for widget in state.usable:
            if widget.editable:
                actions.append(Action("input", widget, TEXT))
            elif widget.takes_taps or state.is_row(widget):
                actions.append(Action("tap", widget))
            if widget.long_clickable and not widget.editable:
                actions.append(Action("long_tap", widget))
            if widget.scrollable:
                actions += [Action("scroll", widget, direction=direction) for direction in ("up", "down")]
        return [actions[context.rng.integers(len(actions))]]
