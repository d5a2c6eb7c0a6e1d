"""An app's server for one episode, on a fresh copy of its state."""

import json
import os
import queue
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from benchmark.data import WebApp
from benchmark.data.web_apps import is_foreign
from benchmark.devices.device import DeviceFault
from benchmark.devices.web.fetching import Installation

SERVE = Path(__file__).parent / "launcher" / "serve.py"
START_SECONDS = 120


class Server:
    """`origin` is where the app answers, and `folder` its working folder. One that guibench did not start has neither
    a process nor a folder."""

    def __init__(self, origin: str, folder: Path | None = None) -> None:
        self.origin, self.folder = origin, folder
        self.code: list[Path] = []
        """The folders whose Python code is measured."""
        self._process: subprocess.Popen[str] | None = None
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()

    def executed_lines(self) -> dict[str, list[int]]:
        """By file, since the server started."""
        assert self._process and self._process.stdin
        with suppress(OSError):
            print(file=self._process.stdin, flush=True)
        return self._answer("has ended")

    def check_alive(self) -> None:
        if self._process and self._process.poll() is not None:
            raise DeviceFault(f"The app's server has ended: {self._last_words()}")

    def start(self, command: list[str], port: int, log: IO[str]) -> None:
        self._log = log
        environment = {name: value for name, value in os.environ.items() if not _is_private(name)}
        self._process = process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment | {"PORT": str(port), "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )

        def read() -> None:
            assert process.stdout
            with process.stdout as lines:
                for line in lines:
                    self._answers.put(line)
            self._answers.put("")

        threading.Thread(target=read, daemon=True).start()
        self.code = [Path(folder) for folder in self._answer("did not start")]
        deadline = time.monotonic() + START_SECONDS
        while not _listens(port):
            self.check_alive()
            if time.monotonic() > deadline:
                raise DeviceFault("The app's command does not listen on {port}, which is also in $PORT.")
            time.sleep(0.05)

    def stop(self) -> None:
        if process := self._process:
            with suppress(OSError):
                if os.name == "nt":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()

    def _answer(self, fault: str) -> Any:
        with suppress(queue.Empty):
            if line := self._answers.get(timeout=START_SECONDS):
                return json.loads(line)
        raise DeviceFault(f"The app's server {fault}: {self._last_words()}")

    def _last_words(self) -> str:
        self._log.seek(0)
        return " ".join(self._log.read()[-4000:].strip().splitlines()[-2:]).strip()[-400:] or "no message"


@contextmanager
def serving(app: WebApp) -> Iterator[Server]:
    file = app.file
    if file.url:
        yield Server(file.url)
        return
    assert app.home
    source, python = app.home, sys.executable
    if file.package:
        installation = Installation(app)
        installation.fetch()
        source, python = installation.state, str(installation.python) if file.wsgi else python
    elif file.python:
        python = str((app.home / Path(file.python).expanduser()).absolute())
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (
        tempfile.TemporaryDirectory(prefix="guibench-", ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryFile("a+", errors="replace") as log,
    ):
        folder = (source / file.folder).resolve() if file.folder else _copy(source, Path(scratch).resolve() / "app")
        coverage = find_spec("coverage")
        settings = file.model_dump(include={"wsgi", "code", "may_connect"}) | {
            "command": [word.replace("{port}", str(port)) for word in file.command],
            "port": port,
            "path": [str(app.home)] if file.package else [],
            "coverage": coverage and coverage.origin,
            "scratch": scratch,
        }
        server = Server(f"http://127.0.0.1:{port}", folder)
        try:
            server.start([python, str(SERVE), json.dumps(settings)], port, log)
            yield server
        finally:
            server.stop()


def _copy(source: Path, target: Path) -> Path:
    """The app's own files. Installed packages are linked to, and guibench's output is left out."""
    foreign: list[Path] = []

    def leave_out(parent: str, names: list[str]) -> list[str]:
        found = [Path(parent, name) for name in names if Path(parent, name).is_dir() and is_foreign(Path(parent, name))]
        foreign.extend(found)
        return [folder.name for folder in found]

    shutil.copytree(source, target, ignore=leave_out, ignore_dangling_symlinks=True)
    for folder in foreign:
        if folder.name == "node_modules" or (folder / "pyvenv.cfg").exists():
            (target / folder.relative_to(source)).symlink_to(folder.absolute(), target_is_directory=True)
    return target


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _is_private(variable: str) -> bool:
    """A model's key is none of the app's business, and an error page could show it."""
    return variable == "PYTHONPATH" or variable.endswith("_API_KEY") or variable.startswith("BENCH_HEADER_")
