"""Making an entry of a run."""

import gzip
import json
import shutil
from pathlib import Path
from typing import Any

from benchmark.boards.entries import Entry, Scored, Submission, slug
from benchmark.boards.scrubbing import scrub_command, scrub_config, scrub_text
from benchmark.files import digest, replacing, write_json
from benchmark.runs import RunFolder
from benchmark.tasks import Task


def write_entry(run: RunFolder, board: Path, submission: Submission, task: Task) -> Entry:
    """Copy a scored run, without this machine's paths, and without what its data's terms keep private."""
    result, (config, paths) = run.read_result(), scrub_config(run.read_config())
    scores = Scored.of_run(run, result).scores
    directory = result.provenance.pop("directory", "")
    result.warnings = [scrub_text(text, paths, directory) for text in result.warnings]
    result.provenance["command"] = scrub_command(result.provenance.get("command", ""), paths, directory)
    files: dict[str, Any] = {"entry.json": submission.model_dump(), "scores.json.gz": scores}
    files |= task.entry_files(run, result)

    scoring = digest([result.id, result.dataset_version, result.split_seed, result.protocol, result.embedder])[:8]
    target = board / "entries" / slug(result.dataset, result.split, result.method, f"seed{result.seed}", scoring)
    if submission == Submission() and (target / "entry.json").is_file():
        files["entry.json"] = Entry(target).submission.model_dump()
    draft = RunFolder(target.with_name(f".{target.name}"))
    shutil.rmtree(draft.path, ignore_errors=True)
    draft.write_result(result)
    draft.write_config(config)
    for name, content in files.items():
        if name.endswith(".gz"):
            with replacing(draft.path / name) as file:
                file.write(gzip.compress(json.dumps(content, separators=(",", ":")).encode(), mtime=0))
        else:
            write_json(draft.path / name, content)
    shutil.rmtree(target, ignore_errors=True)
    draft.path.rename(target)
    return Entry(target)
