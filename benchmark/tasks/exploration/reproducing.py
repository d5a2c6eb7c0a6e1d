"""Reproducing the crashes of a web run: the shortest steps to each, and a script that takes them."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmark._core.files import digest, write_atomically, write_json
from benchmark._core.progress import track
from benchmark._core.threads import in_threads
from benchmark.errors import InputError, StopRun
from benchmark.interaction import Crash, Episode, Move
from benchmark.platforms.device import DeviceFault
from benchmark.platforms.web.apps import WebApp
from benchmark.platforms.web.platform import WebPlatform
from benchmark.platforms.web.reproducing.crashes import shortest_steps
from benchmark.platforms.web.reproducing.moves import in_words
from benchmark.platforms.web.reproducing.script import script_for
from benchmark.platforms.web.serving.server import serving
from benchmark.runs import RunFolder
from benchmark.tasks.exploration.job import stored_episodes
from benchmark.tasks.readers import READERS

WEB_READERS = ("benchmark.data.load_web", "benchmark.data.load_web_apps")
REPRODUCTIONS = "reproductions.json"
"""In a run's folder, and in its entry if the app is public."""


@dataclass
class Reproduction:
    app: str
    signature: str
    moves: list[Move] = field(default_factory=list)
    """Empty if the crash did not happen again."""
    script: Path | None = None
    """None too if a step is a gremlin's, which Playwright can't take."""
    script_fails: bool = False
    """Whether the script was seen to fail on the app, as it should."""


def reproduce_crashes(run: RunFolder, out: Path) -> list[Reproduction]:
    """Replay each crash on the app as it is now, and write a script into `out` for each that happens again."""
    result, config = run.read_result(), run.read_config()
    options = dict(config.get("dataset") or {})
    if result.task != "exploration" or (reader := options.pop("_target_", None)) not in WEB_READERS:
        raise InputError(f"{run.path} is not a run on web apps. Give one made with dataset=web or dataset=web_apps.")
    crashes = [(episode, crash) for episode in stored_episodes(run) for crash in episode.crashes or ()]
    if any(episode.external or (crash.step and not episode.moves) for episode, crash in crashes):
        raise InputError(
            f"{run.path} is of an outside tool or an earlier release, and lacks its steps. Run an explorer."
        )
    if out.is_file():
        raise InputError(f"--out: {out} is a file. Give a folder.")
    out, directory = out.absolute(), Path(result.provenance.get("directory", "."))
    settings = {key: value for key, value in config.get("web", {}).items() if key in ("chromium", "workers", "timeout")}
    platform = WebPlatform(**settings)
    # The app's paths are as they were given, from the folder in which the run was made.
    with chdir(directory if directory.is_dir() else "."):
        apps = {app.package: app for app in READERS[reader](**options).apps}
        if missing := {episode.package for episode, _ in crashes} - apps.keys():
            raise InputError(f"The app {min(missing)} of {run.path} is no longer there. Put it back, or run again.")

        def work(number: int) -> tuple[int, Reproduction]:
            episode, crash = crashes[number]
            try:
                return number, _reproduce(apps[episode.package], platform, episode, crash, result.seed, out)
            except DeviceFault as fault:
                raise StopRun(f"{episode.package}: {fault}") from None

        # An app at a URL has one state, which two replays can't share.
        workers = platform.concurrency() if all(map(platform.can_reset, apps.values())) else 1
        done = dict(track(in_threads(work, range(len(crashes)), workers), "Crashes", 0, len(crashes)))
        found = [done[number] for number in range(len(crashes))]
        notes = [
            shortened(apps[one.app], crash, one.moves)
            for one, (_, crash) in zip(found, crashes, strict=True)
            if one.moves
        ]
    # Someone else's run may be read-only.
    if os.access(run.path, os.W_OK):
        write_json(run.path / REPRODUCTIONS, notes)
    return found


def shortened(app: WebApp, crash: Crash, moves: Sequence[Move]) -> dict[str, Any]:
    """What a run's page shows of a crash's shortest steps."""
    script = None if any(move.kind == "gremlin" for move in moves) else script_for(app, crash, moves, public=True)
    return {"app": app.package, "signature": crash.signature, "steps": list(map(in_words, moves)), "script": script}


def _reproduce(
    app: WebApp, platform: WebPlatform, episode: Episode, crash: Crash, seed: int, out: Path
) -> Reproduction:
    if not (moves := shortest_steps(app, platform, episode.moves, crash, seed)):
        return Reproduction(app.package, crash.signature)
    if any(move.kind == "gremlin" for move in moves):
        return Reproduction(app.package, crash.signature, moves)
    words = re.sub(r"[^a-z0-9]+", "_", f"{app.package} {crash.signature}".lower())[:60].strip("_")
    text = script_for(app, crash, moves)
    # The name follows the content, so a script that the user has edited is never replaced by another.
    script = out / f"{words}_{digest(text)[:6]}.py"
    if not script.exists():
        write_atomically(script, text)
    with serving(app, measure=False) as server:
        tried = subprocess.run(
            [sys.executable, "-", server.origin], input=text, text=True, capture_output=True, check=False
        )
    return Reproduction(app.package, crash.signature, moves, script, tried.stdout.startswith("The crash happened"))
