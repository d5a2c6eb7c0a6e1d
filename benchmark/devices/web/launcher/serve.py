"""Serves one app until standard input ends, which it does when guibench dies. It needs no package of its own.

An app's own Python runs this file, with the settings as JSON in its argument. It prints a line when it listens. Each
line on standard input is answered by one with the lines of code that have run.
"""

from __future__ import annotations

import ctypes
import importlib
import importlib.util
import json
import os
import platform
import shutil
import signal
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

SYSTEM_CALLS = {"x86_64": (42, 41), "aarch64": (203, 198)}
"""The numbers of connect and socket."""
UNCHANGING = ("text/css", "text/javascript", "application/javascript", "image/", "font/")


def forbid_connections(port: int) -> bool:
    """Stop Python's sockets, and on Linux those of any code and any child process. Say whether the latter is done."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] not in (None, "127.0.0.1")
        if looks_up or event in ("socket.connect", "socket.sendto"):
            raise PermissionError(f"guibench lets the app on port {port} connect to nothing. See may_connect.")

    sys.addaudithook(audit)
    if sys.platform != "linux" or platform.machine() not in SYSTEM_CALLS:
        return False
    connect, socket = SYSTEM_CALLS[platform.machine()]
    load, equals, mask, answer, allow, refuse = 0x20, 0x15, 0x54, 0x06, 0x7FFF0000, 0x00050001
    # A seccomp filter. Each row is an operation, the rows to skip if true and if false, and a value.
    rows = [
        (load, 0, 0, 0),
        (equals, 8, 0, connect),
        (equals, 7, 0, 425),  # io_uring_setup, which is another way to connect
        (equals, 0, 7, socket),
        (load, 0, 0, 16),
        (equals, 1, 0, 2),  # IPv4
        (equals, 0, 4, 10),  # IPv6
        (load, 0, 0, 24),
        (mask, 0, 0, 15),
        (equals, 1, 0, 1),  # only a stream needs connect in order to send
        (answer, 0, 0, refuse),
        (answer, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *row) for row in rows))
    program = ctypes.create_string_buffer(struct.pack("HP", len(rows), ctypes.addressof(code)))
    prctl, no_new_privileges, seccomp = ctypes.CDLL(None).prctl, 38, 22
    zero = ctypes.c_ulong(0)
    if prctl(no_new_privileges, ctypes.c_ulong(1), zero, zero, zero):
        return False
    return not prctl(seccomp, ctypes.c_ulong(2), program, zero, zero)


def start_measuring(settings: dict[str, Any]) -> tuple[Any, list[str]]:
    """coverage.py, from guibench's own environment, and the folders that it measures."""
    spec = importlib.util.spec_from_file_location("coverage", settings["coverage"])
    assert spec and spec.loader
    sys.modules["coverage"] = coverage = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(coverage)
    folders = [str(_folder_of(name)) for name in settings["code"]]
    measuring = coverage.Coverage(data_file=None, config_file=False, include=[f"{one}/*" for one in folders])
    measuring.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer"])
    measuring.start()
    return measuring, folders


def _folder_of(name: str) -> Path:
    """A folder of the app, or that of an installed package. Nothing is imported."""
    for place in ("", *sys.path):
        for folder in (Path(place, name), Path(place, *name.split("."))):
            if folder.is_dir():
                return folder.resolve()
    raise SystemExit(f"code: {name} is neither a folder of the app nor an installed package.")


def load_application(target: str) -> Any:
    """The WSGI app that `module:name` or `module:function()` names. Each page tells the browser its route."""
    module_name, _, name = target.partition(":")
    module = importlib.import_module(module_name)
    app = getattr(module, name[:-2])() if name.endswith("()") else getattr(module, name or "app")
    route = getattr(module, "route", None) if hasattr(module, "seed") else None
    served = app
    if hasattr(app, "get_response"):
        from django.conf import settings
        from django.contrib.staticfiles.handlers import StaticFilesHandler

        if "django.contrib.staticfiles" in settings.INSTALLED_APPS:
            served = StaticFilesHandler(app)

    def application(request: dict[str, Any], start_response: Any) -> Any:
        asked = dict(request)

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            named = {key.lower(): value for key, value in headers}
            if status[0] in "23" and named.get("content-type", "").startswith(UNCHANGING):
                headers = headers if "cache-control" in named else [*headers, ("Cache-Control", "max-age=3600")]
            elif (found := route(asked) if route else _route(app, asked)) is not None:
                headers = [*headers, ("Server-Timing", f"route;desc={quote('/' + found.lstrip('/'), safe='')}")]
            return start_response(status, headers, *error)

        return served(request, start)

    return application


def _route(app: Any, request: dict[str, Any]) -> str | None:
    """The rule of Flask or Django that the request meets."""
    try:
        if hasattr(app, "url_map"):
            return app.url_map.bind_to_environ(request).match(return_rule=True)[0].rule
        if hasattr(app, "get_response"):
            from django.urls import resolve

            return resolve(request["PATH_INFO"]).route.lstrip("^").rstrip("$")
    except Exception:  # each framework has its own for a path that it does not know
        return None
    return None


class Server(WSGIServer):
    """A pool of threads, since coverage.py keeps a tracer for every thread that there ever was."""

    request_queue_size = 64
    pool = ThreadPoolExecutor(24)

    def process_request(self, request: Any, address: Any) -> None:
        self.pool.submit(self._answer, request, address)

    def _answer(self, request: Any, address: Any) -> None:
        try:
            self.finish_request(request, address)
        finally:
            self.shutdown_request(request)


class Handler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, *arguments: Any) -> None:
        pass


def static_files(folder: Path) -> Any:
    import mimetypes

    def application(request: dict[str, Any], start: Any) -> list[bytes]:
        path = request["PATH_INFO"].encode("latin-1").decode(errors="replace")
        file = folder / path.lstrip("/")
        if file.is_dir() and not path.endswith("/"):
            start("301 Moved", [("Location", f"{quote(path)}/")])
            return []
        file = file / "index.html" if file.is_dir() else file
        if any(part.startswith(".") for part in path.split("/")) or not file.is_file():
            start("404 Not Found", [("Content-Type", "text/html")])
            return [b"<h1>Not found</h1>"]
        kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
        start("200 OK", [("Content-Type", kind), ("Cache-Control", "max-age=3600")])
        return [file.read_bytes()]

    return application


def serve(settings: dict[str, Any], answers: Any) -> None:
    confined = settings["may_connect"] or forbid_connections(settings["port"])
    measuring, folders = None, list[str]()
    sys.path[:1] = [str(Path.cwd()), *settings["path"]]
    if settings["command"]:
        if not confined:
            raise SystemExit("A command can be kept from connecting out only on Linux. Give may_connect: true.")
        child = subprocess.Popen(settings["command"], stdin=subprocess.DEVNULL)
        threading.Thread(target=lambda: end(settings, f"It exited with {child.wait()}."), daemon=True).start()
    else:
        if settings["wsgi"] and settings["code"]:
            measuring, folders = start_measuring(settings)
        server = Server(("127.0.0.1", settings["port"]), Handler)
        server.set_app(load_application(settings["wsgi"]) if settings["wsgi"] else static_files(Path.cwd()))
        threading.Thread(target=server.serve_forever, daemon=True).start()
    print(json.dumps(folders), file=answers, flush=True)
    for _ in sys.stdin:
        data = measuring.get_data() if measuring else None
        lines = {file: data.lines(file) for file in data.measured_files()} if data else {}
        print(json.dumps(lines), file=answers, flush=True)


def end(settings: dict[str, Any], reason: str = "") -> None:
    """Remove the episode's copy of the app, and end this process with all that it has started."""
    print(reason, file=sys.stderr, flush=True)
    shutil.rmtree(settings["scratch"], ignore_errors=True)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def main() -> None:
    settings = json.loads(sys.argv[1])
    # Apps print as they work, so the answers keep the real standard output to themselves.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        serve(settings, answers)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        end(settings)


if __name__ == "__main__":
    main()
