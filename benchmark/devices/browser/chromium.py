"""The machine's Chromium, on a thread of its own, and able to reach one origin alone."""

from __future__ import annotations

import asyncio
import base64
import os
import shutil
import socket
import threading
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote, urlsplit

from benchmark.errors import InputError, StopRun

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

T = TypeVar("T")

PROGRAMS = (
    *("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
"""The first needs the least CPU."""
FLAGS = (
    "--disable-gpu",
    "--js-flags=--expose-gc",
    "--disable-smooth-scrolling",
    "--disable-threaded-animation",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
SOFTWARE_WEBGL = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader")


def find_chromium(given: str | None = None) -> str:
    for program in [given] if given else PROGRAMS:
        if found := shutil.which(Path(program).expanduser()):
            return str(found)
    missing = f"web.chromium: {given} is not a program." if given else "Chromium is not installed."
    raise InputError(
        f"{missing} Install it (`apt install chromium`, or Google Chrome), or give its path as web.chromium=PATH."
    )


class Chromium:
    """Playwright belongs to one thread and its loop. Any other thread hands it work through `run`."""

    context: BrowserContext
    version: str

    def __init__(self, origin: str, forbidden: Sequence[str], webxr: bool = False) -> None:
        self.origin, self.forbidden, self.webxr = origin, forbidden, webxr
        self.replacements: Callable[[str], tuple[bytes, str] | None] | None = None
        """With `webxr`, this is asked for each URL's content and type before the network is."""
        self._fault: Exception | None = None
        self.loop = asyncio.new_event_loop()

    def run(self, work: Coroutine[Any, Any, T], seconds: float = 120) -> T:
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, seconds), self.loop).result()

    def raise_fault(self) -> None:
        """Raise what kept a replacement from being read. The page itself only saw a failed request."""
        fault, self._fault = self._fault, None
        if fault:
            raise fault

    def allows(self, url: str) -> bool:
        """Whether the URL is the app's, and not forbidden. A pattern is matched to the path, and with the query too."""
        if not f"{url}/".startswith(f"{self.origin}/"):
            return False
        address = urlsplit(url)
        spellings = unquote(address.path), unquote(f"{address.path}?{address.query}")
        return not any(fnmatchcase(one, pattern) for pattern in self.forbidden for one in spellings)

    async def start(self, program: str, size: tuple[int, int], dead_port: int) -> None:
        from playwright.async_api import async_playwright

        address = urlsplit(self.origin)
        host, port = address.hostname or "", address.port or {"http": 80, "https": 443}[address.scheme]
        # All that is not for the app goes to a proxy that refuses it. Playwright's routes would turn the cache off.
        confinement = (
            f"--proxy-server=http://127.0.0.1:{dead_port}",
            f"--proxy-bypass-list=<-loopback>;{f'[{host}]' if ':' in host else host}:{port}",
            f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE {host}",
        )
        self._playwright = await async_playwright().start()
        self._browser = await self._playwright.chromium.launch(
            executable_path=program,
            args=[*FLAGS, *(SOFTWARE_WEBGL if self.webxr else ()), *confinement],
            chromium_sandbox=False,
            env={name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")},
        )
        self.version = self._browser.version
        self._session = await self._browser.new_browser_cdp_session()
        self._session.on("Fetch.requestPaused", self._judge)
        kinds = ["Document", "XHR", "Fetch", "Ping"] if self.forbidden else ["Document"]
        patterns = [{"urlPattern": "*"}] if self.webxr else [{"resourceType": kind} for kind in kinds]
        await self._session.send("Fetch.enable", {"patterns": patterns})
        self.context = await self._browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            accept_downloads=False,
            reduced_motion="reduce",
            locale="en-US",
            timezone_id="UTC",
        )

    async def stop(self) -> None:
        if hasattr(self, "_browser"):
            with suppress(Exception):
                await asyncio.wait_for(self._browser.close(), 20)
        if hasattr(self, "_playwright"):
            await self._playwright.stop()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()

    async def _judge(self, paused: dict[str, Any]) -> None:
        """A page that may not be opened answers "no content", so that the browser stays where it is."""
        from playwright.async_api import Error

        request = {"requestId": paused["requestId"]}
        with suppress(Error):
            if replaced := await self._replacement(paused["request"]["url"]):
                await self._session.send("Fetch.fulfillRequest", request | replaced)
            elif self.allows(paused["request"]["url"]):
                await self._session.send("Fetch.continueRequest", request)
            elif paused["resourceType"] == "Document":
                await self._session.send("Fetch.fulfillRequest", request | {"responseCode": 204, "body": ""})
            else:
                await self._session.send("Fetch.failRequest", request | {"errorReason": "BlockedByClient"})

    async def _replacement(self, url: str) -> dict[str, Any] | None:
        try:
            found = await asyncio.to_thread(self.replacements, url) if self.replacements else None
        except (InputError, StopRun, OSError) as fault:
            self._fault = fault
            return None
        if not found:
            return None
        headers = [{"name": "Content-Type", "value": found[1]}, {"name": "Access-Control-Allow-Origin", "value": "*"}]
        return {"responseCode": 200, "responseHeaders": headers, "body": base64.b64encode(found[0]).decode()}


@contextmanager
def launched(
    program: str, origin: str, size: tuple[int, int], forbidden: Sequence[str] = (), webxr: bool = False
) -> Iterator[Chromium]:
    """A browser with an empty profile. It ends with the block, or with this process."""
    browser = Chromium(origin, forbidden, webxr)
    thread = threading.Thread(target=browser.loop.run_forever, daemon=True)
    thread.start()
    # A port that is bound but does not listen refuses every connection, and no other program can take it.
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        try:
            browser.run(browser.start(program, size, dead.getsockname()[1]))
            yield browser
        finally:
            try:
                asyncio.run_coroutine_threadsafe(browser.stop(), browser.loop).result(60)
            finally:
                browser.loop.call_soon_threadsafe(browser.loop.stop)
                thread.join()
                browser.loop.close()
