"""The difference between two runs on the same images: B minus A, with a paired 95% interval over apps."""

from dataclasses import asdict
from pathlib import Path

from benchmark.cli.arguments import Parser
from benchmark.cli.printing import print_json, print_rows, print_scores, say, warn
from benchmark.runs import RunFolder
from benchmark.sweeps.user_tasks import known_tasks
from benchmark.tasks import compare_runs

APPS_SHOWN = 5


def main(arguments: list[str]) -> int:
    parser = Parser("compare", __doc__)
    parser.add_argument("runs", nargs=2, type=Path, metavar="RUN", help="the folders of A and B")
    parser.add_argument("--metric", action="append", default=[], metavar="NAME", help="default: all that they share")
    parser.add_argument("--json", action="store_true")
    parser.add_config_dirs()
    options = parser.parse_intermixed_args(arguments)
    a, b = map(RunFolder, options.runs)
    compared = compare_runs(a, b, options.metric, known_tasks(options.config_dir))
    if options.json:
        print_json({name: {"headline": headline, **asdict(one)} for name, (headline, one) in compared.items()})
        return 0
    say("b minus a, where")
    for side, run in (("a", a), ("b", b)):
        result = run.read_result()
        say(f"{side} is {result.method} ({run.path}): {result.provenance.get('command') or 'run from Python'}")
    for headline, one in compared.values():
        print_scores(one.differences, one.intervals, "+", result.figures)
        if moved := [row for row in one.apps if row["difference"]]:
            declared = result.figures.get(headline)
            title = ", ".join(
                filter(None, [f"The apps that moved most in {headline}", declared["unit"] if declared else "%"])
            )
            print_rows(title, moved[:APPS_SHOWN], declared and dict.fromkeys(("a", "b", "difference"), declared))
    warn(dict.fromkeys(warning for _, one in compared.values() for warning in one.warnings))
    return 0
