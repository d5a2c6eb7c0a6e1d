"""The exploration task: give each app a fresh explorer and a budget, and score the activities that it reaches."""

import copy
import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from benchmark.android import Episode, Explorer, ExternalTool, TrainableExplorer
from benchmark.data import AndroidApp, Apk, AppSet, Recording, SimApp
from benchmark.data.recording_export import RecordingWriter
from benchmark.devices import AdbDevice, AdbServer, Device, ReplayDevice, SimulatedDevice
from benchmark.devices.polling import polled
from benchmark.devices.simulated import SIMULATION_VERSION
from benchmark.errors import InputError
from benchmark.files import digest
from benchmark.metrics import ActivityCoverage
from benchmark.runs import EpisodeSample, Result, RunFolder
from benchmark.tasks.demonstrations import Demonstrations
from benchmark.tasks.episode import EpisodeRunner
from benchmark.tasks.external_tool import run_tool
from benchmark.tasks.job import Job
from benchmark.tasks.sampling import SampleLoop, attempt
from benchmark.tasks.scoring import keep_scores
from benchmark.types import Context

DEFAULT_STEPS = 450
"""15 minutes at 2 seconds a step."""
MAX_STEPS = 1_000_000


@dataclass(kw_only=True)
class ExplorationJob(Job):
    apps: AppSet
    metrics: Mapping[str, ActivityCoverage] = field(default_factory=lambda: {"activity_coverage": ActivityCoverage()})
    steps: int | None = None
    """None is 450 in simulation and replay, and no limit on a device."""
    minutes: float = 15
    """On a device."""
    pace: float = 0
    """Seconds between an action and the next look at the screen, on a device."""
    adb: AdbServer | None = None
    record: bool = False
    limit: int | None = None
    training: Demonstrations | None = None
    """The default is scripted demonstrations in the bundled training apps."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.on_device = isinstance(self.apps.apps[0], Apk)
        self.external = isinstance(self.method, ExternalTool)
        self._check_settings()
        if self.on_device:
            self.adb = self.adb or AdbServer()
        else:
            self.steps, self.pace, self.adb = self.steps or DEFAULT_STEPS, 0, None
        self._note_losses(self.apps)
        self.usable = [app for app in self.apps.apps if not isinstance(app, Apk) or (app.files and app.launcher)]
        if others := [app.package for app in self.apps.apps if app not in self.usable]:
            problem = f"{', '.join(others[:5])}{', …' * (len(others) > 5)}: no APK with a launcher activity."
            if not self.usable:
                raise InputError(f"{problem} Give a folder of apps that can be installed and launched.")
            self.warnings.append(f"Left out {problem}")
        self.test = self.usable[: self.limit]
        if not isinstance(self.method, TrainableExplorer) or getattr(self.method, "weights", None):
            self.training = None
        elif not self.training:
            self.training = Demonstrations.scripted(tested={app.package for app in self.apps.apps})

    def _check_settings(self) -> None:
        if not (self.external or isinstance(self.method, Explorer)):
            raise InputError(f"method={self.name} has no act(observation, context). See docs/exploration.md.")
        if self.external and not self.on_device:
            raise InputError(f"method={self.name} drives a real device. Add dataset=apks dataset.root=DIR.")
        if self.external and (self.steps or self.record):
            raise InputError(f"method={self.name} keeps its steps to itself. Leave out steps= and record=.")
        if self.limit is not None and self.limit < 1:
            raise InputError(f"limit: {self.limit} is not a number of apps. Give 1 or more, or null for all.")
        if self.steps is not None and not 1 <= self.steps <= MAX_STEPS:
            raise InputError(f"steps: {self.steps} is out of range. Give 1 to {MAX_STEPS:,}.")
        if not (0 < self.minutes < math.inf and 0 <= self.pace < math.inf):
            raise InputError(f"minutes={self.minutes} must be above 0, and method.pace={self.pace} at least 0.")

    @cached_property
    def _loop(self) -> "_Episodes":
        return _Episodes(self)

    def inputs(self) -> list[str]:
        return _inputs(self.test)

    def pending(self) -> int:
        return len(self.test) if self.force else len(self._loop.pending())

    def check(self) -> None:
        super().check()
        if self.adb and self.pending():
            self.adb.check()

    @property
    def _conditions(self) -> list[Any]:
        """What must be equal, beside the apps, for two runs to be ranked together."""
        if self.adb:
            return [self.steps, float(self.minutes), bool(self.adb.google_account), float(self.adb.poll_seconds)]
        return [self.steps, SIMULATION_VERSION]

    def _data_identity(self) -> Any:
        training = self.training and self.training.identity
        return [self.inputs(), self._conditions, float(self.pace), self.record, training]

    def about(self) -> dict[str, Any]:
        budget = [f"{self.minutes:g} minutes" * self.on_device, f"{self.steps} steps" * bool(self.steps)]
        return self._about_data(self.apps.info, self.training) | {
            "task": "exploration",
            "dataset_version": digest([self.inputs(), self._conditions])[:16],
            "whole_version": digest([_inputs(self.usable), self._conditions])[:16] * (self.test != self.usable),
            "split": "all",
            "split_seed": 0,
            "samples": len(self.test),
            "protocol": " or ".join(filter(None, budget)),
        }

    def _work(self) -> None:
        if self.training:
            self.training.fit(self.method, self.method_id)
        self._loop.run(self.name)

    def _summarise(self, result: Result) -> None:
        samples = self._loop.stored()
        failed = [(sample.episode.package, sample.error) for sample in samples if sample.error]
        spoiled = any(error.kind == "device" for _, error in failed)
        result.add_samples(samples, whole=len(self.test) == len(self.usable) and not spoiled)
        if self.on_device:
            result.seconds = round(sum(one.seconds for one in samples), 3)
        for faults, consequence in (
            (True, "on the device and are not scored"),
            (False, "and count as far as they got"),
        ):
            if some := [(package, error) for package, error in failed if (error.kind == "device") == faults]:
                result.warnings.append(
                    f"{len(some)} of {len(samples)} episodes failed {consequence}; the same command retries them. "
                    f"The first, {some[0][0]}: {some[0][1].message}"
                )
        if result.status != "failed":
            self._score(result)

    def _score(self, result: Result) -> None:
        episodes = stored_episodes(self.folder)
        content = digest([vars(episode) for episode in episodes])
        for name, metric in self.metrics.items():
            keep_scores(self.folder, result, name, metric, {"rank_by": metric.rank_by}, episodes, content)


def _inputs(apps: Sequence[AndroidApp]) -> list[str]:
    return [digest([app.digest, asdict(app.page), app.multilingual]) for app in apps]


def stored_episodes(folder: RunFolder) -> list[Episode]:
    """What a run is scored on, from its folder alone: every episode that no device fault spoiled."""
    samples = folder.episodes.read().values()
    episodes = [sample.episode for sample in samples if not (sample.error and sample.error.kind == "device")]
    return sorted(episodes, key=lambda episode: episode.package)


class _Episodes(SampleLoop[EpisodeSample]):
    def __init__(self, job: ExplorationJob) -> None:
        threads = len(job.adb.serials) if job.adb else getattr(job.method, "threads", 1)
        super().__init__(job.inputs(), job.folder.episodes, threads)
        self.job = job

    def _sample(self, index: int) -> EpisodeSample:
        job, app = self.job, self.job.test[index]
        rng = np.random.default_rng([job.seed, int(digest(app.package)[:32], 16)])
        context = Context(job.seed, rng, use_cache=not job.on_device)
        seconds = job.minutes * 60 if job.on_device else None
        episode = Episode(app.package, app.declared, list(app.activities), job.steps, seconds, app.multilingual)
        episode.external = job.external
        sample = EpisodeSample(input=self.inputs[index], episode=episode)
        with attempt(sample, context, app.package), ExitStack() as stack:
            device = self._open(app, episode, stack)
            if job.external and isinstance(device, AdbDevice):
                run_tool(job.method, device, episode, job.seed, job.folder.path / "tools" / app.package)
            else:
                self._explore(device, app, episode, context, stack)
        return sample

    def _open(self, app: AndroidApp, episode: Episode, stack: ExitStack) -> Device:
        if isinstance(app, SimApp):
            return SimulatedDevice(app)
        if isinstance(app, Recording):
            replay = ReplayDevice(app)
            episode.ceiling = replay.ceiling()
            return replay
        assert self.job.adb and isinstance(app, Apk)
        device = AdbDevice(stack.enter_context(self.job.adb.lease()), app)
        stack.enter_context(device.installed())
        return device

    def _explore(self, device: Device, app: AndroidApp, episode: Episode, context: Context, stack: ExitStack) -> None:
        job = self.job
        # Each episode starts from a copy of the explorer as it was built and trained. Models are shared.
        explorer = copy.deepcopy(job.method)
        writer = RecordingWriter(job.folder.path / "recordings" / app.package, app) if job.record else None
        if isinstance(device, AdbDevice):
            stack.enter_context(polled(device, episode))
        EpisodeRunner(device, episode, job.pace, writer).run(explorer, app.page, context)
        if writer:
            writer.finish()
