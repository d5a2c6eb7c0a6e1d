"""Exploration's stored work: an episode for each app."""

from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from pydantic import TypeAdapter

from benchmark.data import AppSet, Recording
from benchmark.interaction import Episode
from benchmark.runs import Result, RunFolder
from benchmark.tasks.exploration import ExplorationJob, stored_episodes
from benchmark.tasks.replaying import lacks_targets, replay_claims, transition_claims, without_screen_text
from benchmark.tasks.task import Claim, Files, Summary, Task

STEPS = "steps.json.gz"


class ExplorationTask(Task):
    name = "exploration"
    view = "paths"

    def stored_work(self, run: RunFolder) -> list[Episode]:
        return stored_episodes(run)

    def summary(self, result: Result) -> Summary:
        return Summary(
            f"{result.samples} apps, {result.protocol} each", protocol=result.protocol, budget=result.protocol
        )

    def entry_files(self, run: RunFolder, result: Result) -> dict[str, Any]:
        """An action names what is on the screen, which is left out for apps that may not be redistributed."""
        episodes = []
        for sample in run.episodes.read().values():
            if not result.redistributable:
                steps = sample.episode.steps
                sample.episode.steps = [without_screen_text(step, keep_typed=result.synthetic) for step in steps]
                crashes = sample.episode.crashes
                sample.episode.crashes = crashes and [crash._replace(message="") for crash in crashes]
            episodes.append({"episode": vars(sample.episode), "failure": sample.error and sample.error.kind})
        return {STEPS: episodes}

    def test_job(self, data: Any, result: Result, config: Mapping[str, Any]) -> ExplorationJob | None:
        if not isinstance(data, AppSet):
            return None
        # Only the server's settings are needed, since they are among the conditions of a run on a device.
        adb: Any = SimpleNamespace(
            **{"google_account": None, "poll_seconds": 0, "jacoco": None} | config.get("adb", {})
        )
        budget = {key: config[key] for key in ("steps", "minutes") if key in config}
        idle = SimpleNamespace(act=lambda *given: [])
        return ExplorationJob(method=idle, apps=data, limit=result.samples, adb=adb, **budget)

    def entry_work(self, files: Files, result: Result, job: ExplorationJob) -> tuple[list[Episode], bool]:
        episodes = entry_episodes(files)
        return episodes, len(episodes) == len(job.usable)

    def claims(self, result: Result, job: ExplorationJob, work: Sequence[Episode]) -> Iterator[Claim]:
        yield Claim("result.json: protocol", result.protocol, job.about()["protocol"])
        apps = {app.package: app for app in job.test}
        for episode in work:
            if not (app := apps.pop(episode.package, None)):
                yield Claim(f"{episode.package} is not a test app, or is there twice: its episode", "kept", "absent")
                continue
            terms = vars(job.new_episode(app))
            own = {"states", "steps", "sightings", "external"} if job.equipment.real_time else {"states", "steps"}
            own |= {"crashes", "coverages"}
            fresh = {key: value for key, value in terms.items() if key not in own}
            yield Claim(episode.package, {key: getattr(episode, key) for key in fresh}, fresh)
            if job.equipment.real_time or not job.equipment.replayable:
                continue
            if job.apps.info.redistributable or not lacks_targets(episode):
                yield from replay_claims(episode, job.new_episode(app), app, job.equipment, result.seed)
            elif isinstance(app, Recording):
                yield from transition_claims(episode, app)

    def caveats(self, files: Files, result: Result) -> list[str]:
        if any(lacks_targets(episode) and not episode.max_seconds for episode in entry_episodes(files)):
            return ["its steps name no targets, so they are not replayed"]
        return []


def entry_episodes(files: Files) -> list[Episode]:
    """Those that are scored: every one that no device fault spoiled."""
    rows = [row["episode"] for row in files.read(STEPS) if row["failure"] != "device"]
    return sorted(TypeAdapter(list[Episode]).validate_python(rows), key=lambda episode: episode.package)
