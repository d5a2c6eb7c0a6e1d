"""Look for crashes in the pinned web apps, more thoroughly than an explorer's budget of steps allows.

Signed in, it follows each kind of link, presses each control, and sends each form with valid values. Then it sends
each form again with every awkward value of every field, by `fetch`, which is much faster than typing. Each crash is
added to the output as a line of JSON with its steps, for pool_faults.py to try in the browser.
"""

import argparse
import heapq
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from baselines.exploration.curious.forms import Form, FormFiller, forms_on
from baselines.exploration.curious.values import awkward_values
from benchmark.data import WebApp, load_web_apps
from benchmark.devices import WebPlatform
from benchmark.interaction import Action, Move, State
from benchmark.platforms.device import FailedCapture
from benchmark.platforms.web.browsing.tabs import TabDied
from benchmark.platforms.web.device import WebDevice
from benchmark.platforms.web.reproducing.moves import move_of, take

SEND_FORM = Path(__file__).with_name("sweep_form.js").read_text("utf-8")
OPTIONS_TRIED = 8
WAYS_KEPT = 3
"""How many ways to one crash are written, since a way may need what an earlier one left behind."""
_DESTROYS = re.compile(r"delet|remove|purge|unpublish|password|(log|sign).?out|/(users?|groups?|perm)\b", re.IGNORECASE)
Steps = tuple[Move, ...]


class Sweep:
    """Takes links first, then forms, then other controls, and last whatever may destroy data or the session."""

    def __init__(self, device: WebDevice, out: IO[str]) -> None:
        self.device, self.out = device, out
        self.counts = Counter[str]()
        self._queue: list[tuple[float, int, Steps, bool]] = []
        self._seen: set[Hashable] = set()
        self._shapes, self._routes, self._crashes = Counter[str](), Counter[str](), Counter[str]()
        self._order, self._filler, self._rng = count(), FormFiller(), np.random.default_rng(0)

    def run(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._add(0, (Move("open", self.device.app.file.start),))
        self._add(0, (Move("open", self.device.observe().url),))
        while self._queue and time.monotonic() < deadline:
            _, _, steps, sends_form = heapq.heappop(self._queue)
            with suppress(FailedCapture, TabDied):
                if self._reach(steps):
                    (self._send_forms if sends_form else self._read)(steps, self.device.observe())
        self.counts["left"] = len(self._queue)

    def _add(self, rank: float, steps: Steps, sends_form: bool = False) -> None:
        destroys = any(_DESTROYS.search(f"{move.label} {move.url}") for move in steps if move.kind != "open")
        destroys |= sends_form and bool(_DESTROYS.search(steps[-1].text))
        heapq.heappush(self._queue, (rank + 10 * destroys, next(self._order), steps, sends_form))

    def _reach(self, steps: Steps) -> bool:
        """Take the steps from their last opening of a URL. Those before it have left their traces in the app."""
        self.counts["visits"] += 1
        for at in range(max(at for at, move in enumerate(steps) if move.kind == "open"), len(steps)):
            if not take(self.device, steps[at], {}):
                return False
            self._note_crashes(steps[: at + 1])
        return True

    def _read(self, steps: Steps, state: State) -> None:
        earlier = steps[:-1] if steps[-1].kind == "open" else steps
        for link in self.device.links():
            path = link.removeprefix(self.device.server.origin)
            if (
                self.device.browser.scope.allows(link)
                and self._is_new(path)
                and self._shapes[shape := _shape(path)] < 2
            ):
                # Each further link of one route waits longer, so that a wiki's many pages leave time for the forms.
                route = self.device.routes.of(link)
                self._add(4 * self._shapes[shape] + 0.4 * self._routes[route], (*earlier, Move("open", path)))
                self._shapes[shape] += 1
                self._routes[route] += 1
        forms = forms_on(state)
        new = [form for form in forms if self._is_new((state.activity, form.names, form.button and form.button.label))]
        for form in new:
            self._add(1, (*steps, *_moves(self._filler.fill(form, 0, self._rng), state)))
        if new:
            self._add(2, steps, sends_form=True)
        in_forms = {widget for form in forms for widget in (*form.fields, form.button)}
        for widget in (*state.usable, *state.offscreen):
            is_control = widget.takes_taps and widget not in in_forms and not re.fullmatch(r"/[^#]*", widget.href)
            if (
                is_control
                and len(steps) < 8
                and self._is_new(re.sub(r"\d+", "", f"{widget.resource_id} {widget.label}"))
            ):
                self._add(3, (*steps, *_moves([Action("tap", widget)], state)))

    def _send_forms(self, steps: Steps, state: State) -> None:
        for form in forms_on(state):
            if not form.button or any(field.password for field in form.fields) or _DESTROYS.search(form.button.label):
                continue
            if not self._is_new(("sent", state.activity if len(form.fields) > 1 else "", form.names)):
                continue
            *valid, send = self._filler.fill(form, 0, self._rng)
            for edits in ([], *([*valid, edit] for edit in _awkward_edits(form)), valid):
                actions = list({action.widget: action for action in edits}.values())
                arguments = [form.button.index, [[one.widget.index, one.text] for one in actions if one.widget]]
                expression = f"({SEND_FORM})(...{json.dumps(arguments)})"
                self.device.tabs.send("Runtime.evaluate", expression=expression, awaitPromise=True)
                self.counts["forms sent"] += 1
                self._note_crashes((*steps, *_moves([*actions, send], state)))

    def _is_new(self, key: Hashable) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _note_crashes(self, steps: Steps) -> None:
        for signature, message in self.device.crashes():
            self._crashes[signature] += 1
            if self._crashes[signature] <= WAYS_KEPT:
                row = {"app": self.device.app.package, "signature": signature, "message": message}
                print(json.dumps(row | {"steps": [move._asdict() for move in steps]}), file=self.out, flush=True)


def _awkward_edits(form: Form) -> Iterator[Action]:
    """Of fields whose names differ only in their numbers, as in a table's rows, the last stands for all."""
    for field in {re.sub(r"\d+", "", one.resource_id): one for one in form.fields}.values():
        if field.editable or field.options:
            values = awkward_values(field) if field.editable else field.options[:OPTIONS_TRIED]
            yield from (Action("input", field, value) for value in values)
        else:
            yield Action("tap", field)


def _moves(actions: Sequence[Action], state: State) -> list[Move]:
    return [move_of(0, action, state, {}) for action in actions]


def _shape(path: str) -> str:
    address = urlsplit(path)
    query = {
        f"{key}={value}" if re.search("action|template|format", key) else key for key, value in parse_qsl(address.query)
    }
    return re.sub(r"[0-9a-f-]{16,}|\d+", "", f"{address.path} {sorted(query)} {address.fragment.partition('/')[2]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a file of JSON lines, which is added to")
    parser.add_argument("apps", nargs="+", help="names of pinned apps")
    parser.add_argument("--minutes", type=float, default=4, help="for each app")
    options = parser.parse_args()
    for app in load_web_apps(only=options.apps, signed_in=True).apps:
        assert isinstance(app, WebApp)
        with WebPlatform().open(app, 0, measure=False) as device, options.out.open("a") as out:
            if not app.file.account:
                device.restart()
            sweep = Sweep(device, out)
            sweep.run(60 * options.minutes)
        print(app.package, dict(sweep.counts), file=sys.stderr)


if __name__ == "__main__":
    main()
