"""The one tab in which an app is explored. Everything here runs on the browser's thread."""

from __future__ import annotations

import asyncio
import base64
import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Dialog, Error, Page

from benchmark.devices.browser.chromium import Chromium
from benchmark.devices.web.script_coverage import ScriptCoverage

QUIET_MS, CHANGES_MS, REQUESTS_MS = 25, 500, 3000
"""A page is read once it has been quiet so long, or has kept changing so long, or has waited so long for a request."""
READ_ATTEMPTS = 8
PAGES_KEPT = 10
"""While V8 measures coverage, it frees no page. So the measuring starts anew after so many."""


class TabDied(Exception):
    """The tab has crashed, or its scripts never let it answer."""


class Tab:
    """`seconds` is the longest that a page may take to load, and then to answer."""

    _page: Page
    _session: CDPSession

    def __init__(self, browser: Chromium, seed: int, scripts: ScriptCoverage | None, seconds: float) -> None:
        self.browser, self.seed, self.scripts, self.seconds = browser, seed, scripts, seconds
        self.errors: list[dict[str, Any]] = []
        """The uncaught errors and the server's errors that nobody has taken from here yet."""
        self._loaded, self._crashed = asyncio.Event(), asyncio.Event()
        self._pages = 0
        self._script_keys: dict[str, asyncio.Task[str | None]] = {}

    async def open(self) -> None:
        """Make the tab, or a new one in the place of one that died."""
        for page in self.browser.context.pages:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(page.close(), self.seconds)
        self._crashed.clear()
        self._loaded.set()
        self._script_keys.clear()
        self._page = page = await self.browser.context.new_page()
        page.on("crash", lambda _: self._crashed.set())
        page.on("dialog", self._accept)
        page.on("popup", self._close)
        # With a listener, no file chooser opens.
        page.on("filechooser", lambda _: None)
        self._session = session = await self.browser.context.new_cdp_session(page)
        self._frame = (await self.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        session.on("Page.frameRequestedNavigation", self._starts_loading)
        session.on("Page.frameStartedLoading", self._starts_loading)
        session.on("Page.frameStoppedLoading", self._stops_loading)
        session.on("Runtime.exceptionThrown", lambda event: self.errors.append(event["exceptionDetails"]))
        session.on("Runtime.bindingCalled", self._note_server_error)
        await self.send("Page.enable")
        await self.send("Runtime.enable")
        await self.send("Runtime.addBinding", name="__guibenchError")
        await self.send("Page.addScriptToEvaluateOnNewDocument", source=_page_script(self.seed, bool(self.scripts)))
        if self.scripts:
            session.on("Debugger.scriptParsed", self._note_script)
            session.on("Debugger.paused", self._collect_and_resume)
            await self.send("Debugger.enable", maxScriptsCacheSize=2**24)
            await self.send("Profiler.enable")
            await self.send("Profiler.startPreciseCoverage", callCount=True, detailed=True)

    async def send(self, method: str, **parameters: Any) -> dict[str, Any]:
        answer = asyncio.ensure_future(self._session.send(method, parameters))
        await self._wait(answer, self.seconds + REQUESTS_MS / 1000)
        if not answer.done() and not self._loaded.is_set():
            # No message reaches a page while the server holds back the next one.
            await self._stop_loading()
            await self._wait(answer, self.seconds)
        if not answer.done():
            answer.cancel()
            raise TabDied("The page stopped answering")
        return answer.result()

    async def call(self, function: str, *arguments: Any) -> Any:
        """One of widgets.js's functions. None if the page has gone meanwhile."""
        expression = f"__guibench.{function}(...{json.dumps(arguments)})"
        with suppress(Error):
            answer = await self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
            return None if "exceptionDetails" in answer else answer["result"].get("value")
        return None

    async def read(self) -> dict[str, Any] | None:
        """What the page shows once it has come to rest. None for a page that keeps being replaced."""
        for _ in range(READ_ATTEMPTS):
            if not self._loaded.is_set():
                loaded = asyncio.ensure_future(self._loaded.wait())
                await self._wait(loaded, self.seconds)
                if not loaded.done():
                    await self._stop_loading()
            found = await self.call("read", QUIET_MS, CHANGES_MS, REQUESTS_MS)
            if found and self._loaded.is_set():
                return json.loads(found)
        return None

    async def go(self, url: str) -> None:
        await self.collect_coverage()
        await self.send("Page.navigate", url=url)

    async def forget_history(self) -> None:
        with suppress(Error):
            await self.send("Page.resetNavigationHistory")

    async def back(self) -> None:
        history = await self.send("Page.getNavigationHistory")
        if history["currentIndex"] > 0:
            await self.collect_coverage()
            await self.send(
                "Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"]
            )

    async def click(self, x: float, y: float, button: str = "left") -> None:
        kinds = ("mouseMoved", "mousePressed", "mouseReleased")
        buttons = ({}, *[{"button": button, "clickCount": 1}] * 2)
        await self._input(
            "Input.dispatchMouseEvent",
            [{"type": kind, "x": x, "y": y} | more for kind, more in zip(kinds, buttons, strict=True)],
        )

    async def press(self, key: str, code: int) -> None:
        event = {"key": key, "code": key, "windowsVirtualKeyCode": code}
        down = {"type": "keyDown", "text": "\r"} if key == "Enter" else {"type": "rawKeyDown"}
        await self._input("Input.dispatchKeyEvent", [event | down, event | {"type": "keyUp"}])

    async def type(self, index: int, text: str) -> None:
        if await self.call("prepareTyping", index, text):
            await (self._input("Input.insertText", [{"text": text}]) if text else self.press("Delete", 46))

    async def screenshot(self) -> bytes:
        return base64.b64decode((await self.send("Page.captureScreenshot", optimizeForSpeed=True))["data"])

    async def collect_coverage(self) -> None:
        if not self.scripts:
            return
        with suppress(Error):
            for script in (await self.send("Profiler.takePreciseCoverage"))["result"]:
                if (task := self._script_keys.get(script["scriptId"])) and (key := await task):
                    self.scripts.note(key, script["functions"])

    async def _input(self, method: str, events: list[dict[str, Any]]) -> None:
        """They are sent together, and arrive in order. The page may be gone before the last."""
        for outcome in await asyncio.gather(*(self.send(method, **one) for one in events), return_exceptions=True):
            if isinstance(outcome, TabDied):
                raise outcome

    async def _wait(self, work: asyncio.Future[Any], seconds: float) -> None:
        crash = asyncio.ensure_future(self._crashed.wait())
        await asyncio.wait([work, crash], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        crash.cancel()
        if self._crashed.is_set():
            work.cancel()
            raise TabDied("The tab crashed")

    async def _stop_loading(self) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._session.send("Page.stopLoading"), self.seconds)
        self._loaded.set()

    def _starts_loading(self, event: dict[str, Any]) -> None:
        is_page = event.get("url", "http").startswith("http") and event.get("disposition", "currentTab") == "currentTab"
        if event["frameId"] == self._frame and is_page:
            self._loaded.clear()

    def _stops_loading(self, event: dict[str, Any]) -> None:
        if event["frameId"] == self._frame:
            self._loaded.set()

    def _note_server_error(self, event: dict[str, Any]) -> None:
        with suppress(ValueError, TypeError):
            status, url, route = json.loads(event["payload"])
            self.errors.append({"status": int(status), "url": str(url), "route": str(route)})

    def _note_script(self, event: dict[str, Any]) -> None:
        self._script_keys.pop(event["scriptId"], None)
        url = event["url"]
        if self.scripts and url.startswith(f"{self.browser.origin}/") and self.scripts.wants(urlsplit(url).path):
            self._script_keys[event["scriptId"]] = asyncio.ensure_future(self._key_of(event))
            if len(self._script_keys) > 2000:
                del self._script_keys[next(iter(self._script_keys))]

    async def _key_of(self, script: dict[str, Any]) -> str | None:
        assert self.scripts
        if script["hash"] not in self.scripts.keys:
            try:
                source = await self.send("Debugger.getScriptSource", scriptId=script["scriptId"])
            except (Error, TabDied):
                return None
            self.scripts.keys[script["hash"]] = self.scripts.key_of(source["scriptSource"])
        return self.scripts.keys[script["hash"]]

    async def _collect_and_resume(self, event: dict[str, Any]) -> None:
        with suppress(Error, TabDied):
            if event["callFrames"][0]["functionName"] != "pageStarts":
                await self.collect_coverage()
            elif (pages := self._pages + 1) < PAGES_KEPT:
                self._pages = pages
            else:
                self._pages = 0
                await self.collect_coverage()
                await self.send("Profiler.stopPreciseCoverage")
                await self.send("Runtime.discardConsoleEntries")
                await self.send("Runtime.evaluate", expression="__guibench.collectGarbage()")
                await self.send("Profiler.startPreciseCoverage", callCount=True, detailed=True)
            await self.send("Debugger.resume")

    async def _accept(self, dialog: Dialog) -> None:
        with suppress(Error):
            await dialog.accept(dialog.default_value or "text" if dialog.type == "prompt" else None)

    async def _close(self, popup: Page) -> None:
        with suppress(Error):
            await popup.close()


def _page_script(seed: int, measures_scripts: bool) -> str:
    hooks, widgets = _source("hooks.js"), _source("widgets.js")
    settings = f"const SEED = {seed % 2**31}, MEASURES_SCRIPTS = {json.dumps(measures_scripts)};"
    return f"(() => {{ {settings}\n{hooks}\nif (window !== window.top) return;\n{widgets}\n}})()"


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
