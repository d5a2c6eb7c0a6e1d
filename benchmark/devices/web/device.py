"""A web app in a browser, as a device."""

import io
import re
from collections.abc import Coroutine
from typing import Any
from urllib.parse import urlsplit

from PIL import Image

from benchmark.android import KEYS
from benchmark.data import WebApp
from benchmark.devices.browser.chromium import Chromium
from benchmark.devices.device import DeviceFault, FailedCapture, Refusal, stroke
from benchmark.devices.sign_in import sign_in_actions
from benchmark.devices.web.python_coverage import python_coverage
from benchmark.devices.web.routes import Routes
from benchmark.devices.web.script_coverage import ScriptCoverage
from benchmark.devices.web.server import Server
from benchmark.devices.web.tab import Tab, TabDied
from benchmark.interaction import Action, Coverage, Point, State, Widget

SIZE = (1280, 720)
CLASSES = {
    **dict.fromkeys(("button", "clickable", "tab", "menuitem"), "Button"),
    **dict.fromkeys(("checkbox", "menuitemcheckbox"), "CheckBox"),
    **dict.fromkeys(("radio", "menuitemradio"), "RadioButton"),
    **dict.fromkeys(("link", "text", "option", "treeitem"), "TextView"),
    **{"textbox": "EditText", "select": "Spinner", "combobox": "Spinner", "switch": "Switch", "image": "ImageView"},
}
"""For each role, the nearest Android class, by which mining and the detectors know an element."""
BROWSER_KEYS = {
    KEYS["ENTER"]: ("Enter", 13),
    KEYS["DPAD_CENTER"]: ("Enter", 13),
    KEYS["DPAD_LEFT"]: ("ArrowLeft", 37),
    KEYS["DPAD_UP"]: ("ArrowUp", 38),
    KEYS["DPAD_RIGHT"]: ("ArrowRight", 39),
    KEYS["DPAD_DOWN"]: ("ArrowDown", 40),
    61: ("Tab", 9),
    111: ("Escape", 27),
}
"""By Android's key code, the key's name and code in a browser."""
_NO_PAGE = State("(browser)/error", (), SIZE)
_CHECKABLE = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")


class WebDevice:
    """One web app in one tab."""

    def __init__(self, app: WebApp, server: Server, browser: Chromium, seed: int, seconds: float) -> None:
        self.app, self.server, self.browser = app, server, browser
        self._routes = Routes(app.file.pages, has_index_files=bool(app.file.folder))
        folder = server.folder if app.file.folder else None
        self._scripts = ScriptCoverage(app.file.scripts, folder) if app.file.scripts else None
        self.tab = Tab(browser, seed, self._scripts, seconds)
        browser.run(self.tab.open())
        self.url = ""
        self._state: State | None = None
        """None while what the last action did is still to be read."""
        self._points: list[tuple[float, float]] = []
        self._deaths: list[tuple[str, str]] = []
        self._is_dead = False
        self._lines_at_start: dict[str, list[int]] | None = None

    def restart(self) -> None:
        """Load the start page. Cookies and the server's data stay."""
        self.visit(self.server.origin + self.app.file.start)
        if not self._is_dead and not self.observe().widgets:
            raise DeviceFault(f"{self.server.origin}{self.app.file.start} gives no page. Is the app running there?")
        self._do(self.tab.forget_history(), changes=False)
        if self.server.code and self._lines_at_start is None:
            self._lines_at_start = self.server.executed_lines()

    def visit(self, url: str) -> None:
        self.server.check_alive()
        if self._is_dead:
            self.browser.run(self.tab.open())
            self._is_dead = False
        self._do(self.tab.go(url))

    def sign_in(self) -> None:
        """Fill in the app's sign-in form, as an explorer would."""
        if not (account := self.app.file.account):
            return
        self.restart()
        self.visit(self.server.origin + account.page)
        actions = sign_in_actions(self.observe(), account.fields)
        for action in actions:
            self.act(action)
            self.observe()
        if not actions or sign_in_actions(self.observe(), account.fields):
            problem = "did not let it in" if actions else f"shows no fields named {' and '.join(account.fields)}"
            raise DeviceFault(f"The test account can't sign in: {account.page} {problem}. Check `account`.")

    def observe(self) -> State:
        if self._state is None:
            page = None if self._is_dead else self._do(self.tab.read())
            if page is None and not self._is_dead:
                raise FailedCapture(f"{self.url} kept loading other pages.")
            self._state = self._state_of(page) if page else _NO_PAGE
        return self._state

    def act(self, action: Action) -> Refusal:
        state, tab = self.observe(), self.tab
        select_is_open = bool(state.widgets) and state.widgets[0].role == "listbox"
        if action.kind == "back" or (action.kind == "key" and action.key == KEYS["BACK"]):
            self._do(tab.call("choose", 0) if select_is_open else tab.back())
        elif action.kind == "key":
            if action.key not in BROWSER_KEYS or select_is_open:
                return "unsupported"
            self._do(tab.press(*BROWSER_KEYS[action.key]))
        elif action.kind in ("scroll", "drag"):
            (x1, y1), (x2, y2) = stroke(action, state)
            under = state.lineage(action.widget or _under((x1, y1), state))
            scroller = next((widget for widget in under if widget.scrollable), under[-1])
            self._do(tab.call("scroll", scroller.index, x1 - x2, y1 - y2))
        elif action.kind == "input" and action.widget:
            self._do(tab.type(action.widget.index, action.text.encode(errors="replace").decode()))
        else:
            x, y = self._points[action.widget.index] if action.widget else stroke(action, state)[0]
            widget = action.widget or _under(stroke(action, state)[0], state)
            if select_is_open:
                self._do(tab.call("choose", widget.index if widget.enabled else 0))
            elif widget.role == "select" and widget.enabled:
                self._do(tab.call("open", widget.index))
            else:
                self._do(tab.click(x, y, button="right" if action.kind == "long_tap" else "left"))
        return None

    def screenshot(self) -> Image.Image | None:
        """None while a select box is open, since the browser does not draw the list that the state has."""
        state = self.observe()
        if not state.widgets or state.widgets[0].role == "listbox":
            return None
        picture = self._do(self.tab.screenshot(), changes=False)
        return Image.open(io.BytesIO(picture)).convert("RGB") if picture else None

    def route_of(self, url: str) -> str:
        return self._routes.of(url)

    def links(self) -> list[Any]:
        return self._do(self.tab.call("links"), changes=False) or []

    def crashes(self) -> list[tuple[str, str]]:
        """The signature and message of each crash since this was last asked."""
        errors, self.tab.errors = self.tab.errors, []
        found, self._deaths = [*map(self._crash_of, errors), *self._deaths], []
        return found

    def coverages(self) -> dict[str, Coverage]:
        found = {}
        if self._lines_at_start is not None:
            found["server"] = python_coverage(self.server.code, self._lines_at_start, self.server.executed_lines())
        if self._scripts:
            if not self._is_dead:
                self._do(self.tab.collect_coverage(), changes=False)
            found["scripts"] = self._scripts.total()
        return {name: coverage for name, coverage in found.items() if coverage.total}

    def _do(self, work: Coroutine[Any, Any, Any], changes: bool = True) -> Any:
        if changes:
            self._state = None
        try:
            return self.browser.run(work, 600)
        except TabDied as death:
            self._is_dead, self._state = True, None
            self._deaths.append((f"{death} at {self._routes.of(self.url)}", str(death)))
            return None

    def _state_of(self, page: dict[str, Any]) -> State:
        self.url = page["url"]
        if not self.url.startswith(f"{self.server.origin}/"):
            return _NO_PAGE
        if page["status"] != 200:
            route = f"(HTTP {page['status']})"
        elif "html" not in page["type"]:
            route = "(a file)"
        else:
            # The server's route is that of the URL which was loaded, and a script may have gone on from there.
            is_loaded = urlsplit(page["loaded"]).path == urlsplit(self.url).path and not self.app.file.routes_by_url
            route = self._routes.of(self.url, page["route"] if is_loaded else "")
        rows = page["widgets"]
        self._points = [row.pop("point") for row in rows]
        children: list[list[int]] = [[] for _ in rows]
        for index, row in enumerate(rows[1:], 1):
            children[row["parent"]].append(index)
        widgets = tuple(self._widget(index, row, children[index]) for index, row in enumerate(rows))
        return State(self.app.activity_of(route), widgets, SIZE, (self.app.activity_of(route),))

    def _widget(self, index: int, row: dict[str, Any], children: list[int]) -> Widget:
        link = row.pop("href", "")
        if link and not link.startswith(("javascript:", "blob:", "data:")) and not self.browser.allows(link):
            row["enabled"] = False
        row |= {"bounds": tuple(row["bounds"]), "checkable": row["role"] in _CHECKABLE}
        name = f"web.{CLASSES.get(row['role'], 'Layout')}"
        return Widget(index, name, children=tuple(children), password=row.get("input_type") == "password", **row)

    def _crash_of(self, error: dict[str, Any]) -> tuple[str, str]:
        """Numbers in a message, and the ids in a path, do not make it another crash."""
        if "status" in error:
            route = self._routes.of(error["url"], error["route"])
            return f"HTTP {error['status']} at {route}", error["url"].removeprefix(self.server.origin)
        thrown = error.get("exception", {})
        text = str(thrown.get("description") or thrown.get("value") or error["text"]).replace(self.server.origin, "")
        frames = error.get("stackTrace", {}).get("callFrames", [])
        place = next((frame for frame in (*frames, error) if frame.get("url")), None)
        where = f" at {self._routes.of(place['url'])}:{place['lineNumber'] + 1}" if place else ""
        return re.sub(r"\d+", "N", text.partition("\n")[0])[:160] + where, text[:1000]


def _under(point: Point, state: State) -> Widget:
    x, y = point
    holding = (
        one
        for one in reversed(state.widgets)
        if one.bounds[0] <= x < one.bounds[2] and one.bounds[1] <= y < one.bounds[3]
    )
    return next(holding, state.widgets[0])
