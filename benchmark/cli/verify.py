"""Work out every published score again, from its predictions or steps. Nothing that an entry names is ever run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmark.boards.publishing import Leaderboards
from benchmark.boards.sources import Sources
from benchmark.boards.verification import Verdict
from benchmark.cli.arguments import Parser
from benchmark.cli.printing import say
from benchmark.sweeps.user_tasks import known_tasks


def main(arguments: list[str]) -> int:
    parser = Parser("verify", __doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("leaderboards"), metavar="DIR")
    parser.add_argument("--strict", action="store_true", help="also fail on entries whose data is not here")
    parser.add_data()
    parser.add_config_dirs()
    options = parser.parse_intermixed_args(arguments)
    verdicts = Leaderboards(options.folder, Sources(options.data), known_tasks(options.config_dir)).verify()
    print_verdicts(verdicts)
    failing = {"failed", "unchecked"} if options.strict else {"failed"}
    return int(any(verdict.outcome in failing for verdict in verdicts))


def print_verdicts(verdicts: Sequence[Verdict]) -> None:
    for verdict in verdicts:
        if verdict.reason:
            say(f"{verdict.outcome}: {verdict.entry}: {verdict.reason}")
    counts = Counter(verdict.outcome for verdict in verdicts if "/" not in verdict.entry)
    say("Entries: " + ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("verified", "failed", "unchecked")))
