"""Turning what the page scripts report into a `State`."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import urldefrag

from benchmark.interaction import State, Widget
from benchmark.platforms.web.apps import WebApp
from benchmark.platforms.web.browsing.tabs import SIZE, Tabs
from benchmark.platforms.web.routes import Routes

CLASSES = {
    **dict.fromkeys(("button", "clickable", "tab", "menuitem"), "Button"),
    **dict.fromkeys(("checkbox", "menuitemcheckbox"), "CheckBox"),
    **dict.fromkeys(("radio", "menuitemradio"), "RadioButton"),
    **dict.fromkeys(("link", "text", "option", "treeitem"), "TextView"),
    **{"textbox": "EditText", "select": "Spinner", "combobox": "Spinner", "switch": "Switch", "image": "ImageView"},
}
"""For each role, the nearest Android class, by which mining and the detectors know an element."""
OPTION_HEIGHT = 32
OPTIONS_SHOWN = SIZE[1] // OPTION_HEIGHT
_CHECKABLE = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
_TIMESTAMP = re.compile(r"\d*1[789]\d{11}(?!\d)")
"""A number that ends with the time in milliseconds, as in the ids that TinyMCE makes up."""
Row = dict[str, Any]


class Handle(NamedTuple):
    """How the page scripts find a widget's element: by its number in a frame's context, or in the top frame's."""

    number: int
    context: int | None
    clicks: int
    """2 for an element that answers nothing but a double click."""


@dataclass(frozen=True)
class Page:
    """A state, with a handle for each of its widgets."""

    state: State
    handles: tuple[Handle, ...] = ()


NO_PAGE = Page(State("(browser)/error", (), SIZE))


class PageReader:
    """Reads the front tab."""

    def __init__(self, app: WebApp, tabs: Tabs, routes: Routes) -> None:
        self._app, self._tabs, self._routes, self._scope = app, tabs, routes, tabs.browser.scope
        self._hover_selectors: dict[str, list[str]] = {}
        self._serials: dict[str, str] = {}

    def read(self) -> Page | None:
        """None if the page was replaced meanwhile."""
        if not (found := self._rows()):
            return None
        shown, offscreen = found
        url = shown[0]["document"]["url"]
        is_blank_popup = url.startswith(("about:", "blob:")) and len(self._tabs.open) > 1
        if not (self._scope.owns(url) or is_blank_popup):
            return NO_PAGE
        documents = [row["document"] for row in shown[1:] if "document" in row]
        frames = [self._activity(one) for one in documents if self._scope.owns(one["url"])]
        activity = self._app.activity_of("(a pop-up)") if is_blank_popup else self._activity(shown[0]["document"])
        children: list[list[int]] = [[] for _ in (*shown, *offscreen)]
        for index, row in enumerate(shown[1:], 1):
            children[row["parent"]].append(index)
        widgets = [self._widget(index, row, children[index]) for index, row in enumerate((*shown, *offscreen))]
        state = State(
            activity,
            tuple(widgets[: len(shown)]),
            SIZE,
            (activity,),
            url=url.removeprefix(self._scope.origin),
            offscreen=tuple(widgets[len(shown) :]),
            frames=tuple(dict.fromkeys(frames)),
        )
        return Page(state, tuple(row["handle"] for row in (*shown, *offscreen)))

    def _rows(self, edges: Row | None = None, context: int | None = None) -> tuple[list[Row], list[Row]] | None:
        """The rows of the widgets that show, with those of sandboxed frames, and of the controls off the screen."""
        if not (text := self._tabs.call("read", self._hover_selectors, *([edges] if edges else []), context=context)):
            return None
        found = json.loads(text)
        shown, self._hover_selectors = found["widgets"], dict(list(found["hoverSelectors"].items())[-100:])
        for number, row in enumerate((*shown, *found["offscreen"])):
            row["handle"] = Handle(number, context, row.get("clicks", 1))
        for number, frame in enumerate(list(shown)):
            inner_context = "sandboxed" in frame and self._context_of(number, context)
            if inner_context and (inner := self._rows(frame["sandboxed"], inner_context)):
                root, *rows = inner[0]
                frame |= {
                    key: root[key] for key in root.keys() & {"handle", "scrollable", "scroll_directions", "document"}
                }
                offset = len(shown) - 1
                shown += [row | {"parent": row["parent"] + offset if row["parent"] else number} for row in rows]
        return shown, found["offscreen"]

    def _context_of(self, number: int, context: int | None) -> int | None:
        where = {"contextId": context} if context else {}
        element = self._tabs.send("Runtime.evaluate", expression=f"__guibench.element({number})", **where)
        node = self._tabs.send("DOM.describeNode", objectId=element.get("result", {}).get("objectId", ""))
        return self._tabs.front.contexts.get(node.get("node", {}).get("frameId", ""))

    def _activity(self, document: Row) -> str:
        if document["status"] >= 400:
            return self._app.activity_of(f"(HTTP {document['status']})")
        if "html" not in document["type"]:
            return self._app.activity_of("(a file)")
        from_server = (
            "" if self._app.file.routes_by_url else self._tabs.traffic.routes.get(urldefrag(document["url"]).url, "")
        )
        return self._app.activity_of(self._routes.of(document["url"], from_server))

    def _widget(self, index: int, row: Row, children: list[int]) -> Widget:
        fields = {name: row[name] for name in Widget._fields if name in row}
        target = row.get("href") or row.get("action", "")
        if (
            target
            and not target.startswith(("javascript:", "blob:", "data:", "about:"))
            and not self._scope.allows(target)
        ):
            fields["enabled"] = False
        if not self._app.file.url:
            # The server has another port in each episode, which a page may show.
            for name in fields.keys() & {"text", "description"}:
                fields[name] = fields[name].replace(self._scope.origin, "")
        fields |= {
            "resource_id": _TIMESTAMP.sub(self._serial, row.get("resource_id", "")),
            "bounds": tuple(row["bounds"]),
            "href": row.get("href", "").removeprefix(self._scope.origin)[:2000],
            "constraints": tuple(map(tuple, row.get("constraints", ()))),
            "options": tuple(row.get("options", ())),
            "scroll_directions": tuple(row.get("scroll_directions", ())),
            "checkable": row["role"] in _CHECKABLE,
            "password": row.get("input_type") == "password",
        }
        return Widget(index, f"web.{CLASSES.get(row['role'], 'Layout')}", children=tuple(children), **fields)

    def _serial(self, timestamp: re.Match[str]) -> str:
        """A number for the timestamp that is the same in every run of the episode."""
        return self._serials.setdefault(timestamp[0], str(len(self._serials) + 1))


def option_list(state: State, select: Widget, first: int) -> State:
    """An open select box from option `first` on, as a phone shows it. The browser's own is not in the page."""
    options = [
        Widget(
            row + 1,
            "web.TextView",
            (0, row * OPTION_HEIGHT, SIZE[0], (row + 1) * OPTION_HEIGHT),
            parent=0,
            text=text,
            clickable=True,
            selected=text == select.text,
            role="option",
        )
        for row, text in enumerate(select.options[first : first + OPTIONS_SHOWN])
    ]
    children, scrollable = tuple(option.index for option in options), len(select.options) > OPTIONS_SHOWN
    box = Widget(0, "web.Layout", (0, 0, *SIZE), children=children, scrollable=scrollable, role="listbox")
    box = box._replace(
        scroll_directions=("up",) * (first > 0) + ("down",) * (first + len(options) < len(select.options))
    )
    return replace(state, widgets=(box, *options), offscreen=())
