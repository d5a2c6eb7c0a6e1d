"""What a run or a sweep prints when it ends."""

import sys
from collections.abc import Mapping, Sequence

from benchmark.boards.entries import Scored
from benchmark.boards.ranking import Board, make_boards
from benchmark.boards.tables import board_table
from benchmark.cli.printing import complain, print_scores, print_table, say, warn
from benchmark.models.bill import read_bill
from benchmark.runs import Result, RunFolder
from benchmark.sweeps.launching import Outcome
from benchmark.tasks import Task, find_task
from benchmark.types import Usage

MOST_ROWS = 50


def print_outcomes(outcomes: Sequence[Outcome], command: str, tasks: Mapping[str, Task]) -> None:
    results = [outcome.result for outcome in outcomes if outcome.result and not outcome.error]
    if len(outcomes) == 1 and results:
        print_result(results[0], tasks)
        say(f"\nRun: {outcomes[0].folder}")
        if (outcomes[0].folder / "pictures").is_dir():
            say(f"Pictures: {outcomes[0].folder / 'pictures'}")
    elif results:
        print_table("Jobs", ["job", "run"], [[outcome.label, outcome.folder] for outcome in outcomes], left=(0, 1))
        done = ((outcome.folder, outcome.result) for outcome in outcomes if outcome.result and not outcome.error)
        print_boards(make_boards((Scored.of_run(RunFolder(folder), result) for folder, result in done), tasks))
    spent = Usage()
    for outcome in outcomes:
        spent.add(outcome.spent)
    if spent.calls or any(result.models for result in results):
        say(f"Spent now: {cost(spent) if spent.calls else 'no model call'}")
    paid = Usage()
    for folder in dict.fromkeys(outcome.folder for outcome in outcomes):
        paid.add(read_bill(RunFolder(folder).bill_file))
    if paid.calls > spent.calls:
        say(f"Spent in all attempts: {cost(paid)}")
    sys.stdout.flush()
    warn(dict.fromkeys(warning for result in results for warning in result.warnings))
    failed = [outcome for outcome in outcomes if outcome.error]
    for error in dict.fromkeys(outcome.error for outcome in failed):
        first, *others = (outcome.label for outcome in failed if outcome.error == error)
        jobs = f"{first} and {len(others)} more" if others else first
        complain(f"{jobs}: {error}" if jobs else str(error))
    if failed and (len(outcomes) > 1 or not failed[0].bad_input):
        print(f"{len(failed)} of {len(outcomes)} jobs failed. To resume: {command}", file=sys.stderr)


def print_boards(boards: Sequence[Board]) -> None:
    """What the boards have in common is said once, at the end."""
    notes: dict[str, None] = {}
    for board in boards:
        table = board_table(board).without_details()
        words = [at for at in range(len(table.header)) if not (at and table.is_numeric(at))]
        print_table(table.title, table.header, [[cell.text for cell in row] for row in table.rows[:MOST_ROWS]], words)
        if len(table.rows) > MOST_ROWS:
            say(f"… and {len(table.rows) - MOST_ROWS:,} more rows.")
        say(table.notes[0])
        notes |= dict.fromkeys(table.notes[1:])
    say("\n" + "\n".join(notes))


def print_result(result: Result, tasks: Mapping[str, Task]) -> None:
    summary = find_task(result.task, tasks).summary(result)
    data = f"{result.dataset} (synthetic)" if result.synthetic else result.dataset
    tested = f"{summary.tested} (partial)" if result.status == "partial" else summary.tested
    say(f"{result.method} on {data}, {tested}, seed {result.seed}")
    for role, model in result.models.items():
        name = f"{model.name} (a stand-in)" if model.stand_in else model.name
        spent = f"; from cold {cost(result.cost[role])}" if role in result.cost else ""
        say(f"{role}: {name}{spent}")
    if device := result.provenance.get("device"):
        say(f"device: {device}")
    if result.training:
        say("trained: " + ", ".join(f"{key} {value}" for key, value in result.training.items()))
    if result.scores and summary.scoring:
        say(summary.scoring)
    print_scores(result.metrics, result.intervals, figures=result.figures)


def cost(usage: Usage) -> str:
    parts = [f"{usage.calls:,} calls"]
    if usage.unanswered:
        parts[0] += f" ({usage.unanswered:,} without a whole reply, at an estimated price)"
    if usage.input_tokens:
        parts.append(f"{usage.input_tokens + usage.output_tokens:,} tokens")
    parts.append(f"{usage.seconds:.0f} s")
    if usage.dollars is None:
        parts.append("price unknown")
    elif usage.dollars:
        parts.append(f"${usage.dollars:.4f}")
    return ", ".join(parts)
