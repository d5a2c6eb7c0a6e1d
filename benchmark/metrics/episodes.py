"""What episodes show beyond activities: distinct states, crashes and the code that ran."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import pairwise

from benchmark.interaction import Episode
from benchmark.metrics.comparison import Comparison, Resampled, paired
from benchmark.metrics.scores import Row, Scores, mean_over_apps


class _EpisodeMetric:
    """A subclass writes `per_app`. Its figures are means over the apps for which they are measured."""

    name: str
    headline: str

    def __init__(self) -> None:
        pass

    def per_app(self, episode: Episode) -> Mapping[str, float]:
        """The app's value for each figure. Empty where the platform does not give them."""
        raise NotImplementedError

    def applies_to(self, episodes: Sequence[Episode]) -> bool:
        return any(map(self.per_app, episodes))

    def score(self, episodes: Sequence[Episode], draws: int = 1000) -> Scores:
        measured = {episode.package: values for episode in episodes if (values := self.per_app(episode))}
        scores, rows = Scores({}), {app: Row(app=app) for app in measured}
        for name in dict.fromkeys(name for values in measured.values() for name in values):
            key, column = f"{self.name}/{name}", {app: one[name] for app, one in measured.items() if name in one}
            own = mean_over_apps(list(column), {key: list(column.values())}, key, draws)
            scores.values |= own.values
            scores.intervals |= own.intervals
            if key == self.headline:
                scores.draws, scores.warnings = own.draws, own.warnings
            for app, row in rows.items():
                row[name] = column.get(app)
        return replace(scores, tables={"apps": list(rows.values())} if rows else {})

    def compare(self, a: Sequence[Episode], b: Sequence[Episode], draws: int = 1000) -> Comparison:
        """How b differs from a, on the apps that are measured in both."""
        shared = set.intersection(*({one.package for one in side if self.per_app(one)} for side in (a, b)))
        sides = (self.score([one for one in side if one.package in shared], draws) for side in (a, b))
        first, second = (Resampled.of_scores({"headline": self.headline, **asdict(scores)}) for scores in sides)
        return paired(first, second)


class States(_EpisodeMetric):
    """The distinct states inside the app that an explorer saw, and the distinct moves from one to another."""

    name = "states"
    headline = "states/distinct"

    def per_app(self, episode: Episode) -> dict[str, float]:
        if episode.external:
            return {}
        own = {at for at, (_, activity) in enumerate(episode.states) if activity.startswith(f"{episode.package}/")}
        moves = {
            (before.state, after.state)
            for before, after in pairwise(episode.steps)
            if before.state != after.state and after.action not in ("return", "restart")
        }
        return {
            "distinct": len(own & {step.state for step in episode.steps}),
            "transitions": sum(start in own and stop in own for start, stop in moves),
        }


class Crashes(_EpisodeMetric):
    """Distinct crashes: `unique` over all apps, and their mean `per_app`."""

    name = "crashes"
    headline = "crashes/per_app"

    def per_app(self, episode: Episode) -> dict[str, float]:
        return {} if episode.crashes is None else {"per_app": len({crash.signature for crash in episode.crashes})}

    def score(self, episodes: Sequence[Episode], draws: int = 1000) -> Scores:
        scores = super().score(episodes, draws)
        scores.values["crashes/unique"] = float(sum(self.per_app(one).get("per_app", 0) for one in episodes))
        rows: list[Row] = [
            {"app": one.package, "crash": crash.signature, "from step": one.steps_to(crash).start, "step": crash.step}
            for one in episodes
            for crash in one.crashes or ()
        ]
        return replace(scores, tables=scores.tables | ({"crashes": rows} if rows else {}))


class CodeCoverage(_EpisodeMetric):
    """The share of an app's lines that ran. `mean` takes each app's server where that is measured, or else the rest."""

    name = "code_coverage"
    headline = "code_coverage/mean"

    def per_app(self, episode: Episode) -> dict[str, float]:
        shares = {name: min(covered / total, 1) for name, (covered, total) in episode.coverages.items() if total > 0}
        main = next((name for name in ("server", *sorted(shares)) if name in shares), None)
        if main is None:
            return {}
        return {"mean": shares[main], **dict(sorted(shares.items())), "lines": episode.coverages[main].covered}
