"""Pool the crashes of runs and sweeps on the pinned web apps, as candidates for known faults.

Each new signature is shortened, and then replayed three times on a fresh app. One line of JSON is added to the output
for each. A candidate with `"replays": 3` belongs in known_faults.json if, by the app's source, it is the app's own
defect: add its `cause`, drop `replays`, and cut `message` to its first line.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from benchmark._core.threads import in_threads
from benchmark.data import WebApp, load_known_faults, load_web_apps
from benchmark.devices import WebPlatform
from benchmark.interaction import Crash, Move
from benchmark.platforms.web.reproducing.crashes import sets_off, shortest_steps
from benchmark.runs import RunFolder
from benchmark.tasks import stored_episodes

WAYS_TRIED = 3


class Sighting(NamedTuple):
    app: str
    crash: Crash
    moves: Sequence[Move]
    signed_in: bool
    seed: int


def sightings(source: Path) -> Iterator[Sighting]:
    if source.is_file():
        for row in map(json.loads, source.read_text().splitlines()):
            moves = [Move(**step | {"step": number, "points": ()}) for number, step in enumerate(row["steps"])]
            yield Sighting(row["app"], Crash(len(moves), row["signature"], row["message"]), moves, True, 0)
    for run in (RunFolder(file.parent) for file in source.glob("*/result.json")):
        signed_in, seed = run.read_config()["dataset"]["signed_in"], run.read_result().seed
        for episode in stored_episodes(run):
            for crash in episode.crashes or ():
                yield Sighting(episode.package, crash, episode.moves, signed_in, seed)


def candidate(ways: Sequence[Sighting]) -> dict[str, object]:
    """From the first of a crash's sightings that happens again. The earliest are the cheapest to shorten."""
    platform, steps, replays = WebPlatform(), list[Move](), 0
    for name, crash, moves, signed_in, seed in sorted(ways, key=lambda way: way.crash.step)[:WAYS_TRIED]:
        app = cast(WebApp, load_web_apps(only=[name], signed_in=signed_in).apps[0])
        if steps := shortest_steps(app, platform, moves, crash, seed) or []:
            replays = sum(sets_off(app, platform, steps, crash.signature) for _ in range(3))
            break
    unsaid = Move._field_defaults.items()
    kept = [
        {key: value for key, value in move._replace(step=0, url="")._asdict().items() if (key, value) not in unsaid}
        for move in steps
    ]
    return {"app": name, "signature": crash.signature, "steps": kept, "replays": replays, "message": crash.message}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help="folders of runs, or files from sweep_apps.py")
    parser.add_argument("out", type=Path, help="a file of JSON lines, whose candidates are not tried again")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    earlier = map(json.loads, options.out.read_text().splitlines()) if options.out.exists() else []
    done = {(one.app, one.signature) for one in load_known_faults()}
    done |= {(one["app"], one["signature"]) for one in earlier}
    found: dict[tuple[str, str], list[Sighting]] = {}
    for one in (one for source in options.sources for one in sightings(source)):
        if (one.app, one.crash.signature) not in done:
            found.setdefault((one.app, one.crash.signature), []).append(one)
    todo = sorted(found.values(), key=lambda ways: min(way.crash.step for way in ways))
    for row in in_threads(lambda at: candidate(todo[at]), range(len(todo)), options.workers):
        with options.out.open("a") as out:
            print(json.dumps(row), file=out)


if __name__ == "__main__":
    main()
