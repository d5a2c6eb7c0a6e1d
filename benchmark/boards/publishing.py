"""A leaderboard folder: entries go in, and tables and a site come out."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from benchmark.boards import site
from benchmark.boards.board_pages import board_files
from benchmark.boards.entries import Entry, Scored, Submission, entries_in
from benchmark.boards.formats import FORMATS
from benchmark.boards.index import table_files
from benchmark.boards.pages import ABSENT, view_of
from benchmark.boards.papers import paper_tables
from benchmark.boards.ranking import Board, make_boards
from benchmark.boards.run_page import read_run_files, run_files, write_run_files
from benchmark.boards.scrubbing import redact_command
from benchmark.boards.sources import Sources
from benchmark.boards.submitting import write_entry
from benchmark.boards.tracks import distinct_titles, tracks_of
from benchmark.boards.verification import RECORD, Verdict, passed, record, verify
from benchmark.errors import InputError
from benchmark.files import write_atomically
from benchmark.runs import RunFolder
from benchmark.runs.folder import sole_writer
from benchmark.tasks import OWN_TASKS, Task, find_task


class Leaderboards:
    def __init__(self, path: Path, sources: Sources, tasks: Mapping[str, Task] = OWN_TASKS) -> None:
        self.path, self.sources, self.tasks = path, sources, tasks
        self.site = path / "site"

    def add(self, runs: Iterable[RunFolder], submission: Submission) -> list[Verdict]:
        """Make an entry of each way in which each run was scored, and verify it against the data that it was run on."""
        ours = (self.path / RECORD).exists() or (self.path / "entries").is_dir()
        if not ours and (taken := [name for name in ("tables", "site") if (self.path / name).exists()]):
            raise InputError(f"{self.path / taken[0]} would be overwritten. Give --to a folder of its own.")
        verdicts = []
        with sole_writer(self.path):
            for run in runs:
                # Someone else's run may be read-only, and so can't be locked.
                with sole_writer(run.path) if os.access(run.path, os.W_OK) else nullcontext():
                    entries = []
                    for result, config in run.scorings():
                        self.sources.add_run(config, result.provenance.get("directory", "."))
                        task = find_task(result.task, self.tasks)
                        entries.append(write_entry(run, result, config, self.path, submission, task))
                for entry in entries:
                    verdicts.append(verify(entry, self.sources, self.tasks))
                    shutil.rmtree(self.site / "runs" / entry.name, ignore_errors=True)
            record(self.path, verdicts)
        return verdicts

    def verify(self) -> list[Verdict]:
        if not (entries := entries_in(self.path)):
            raise InputError(f"{self.path} has no entries/. Give a folder that `bench publish` wrote.")
        verdicts = [verify(entry, self.sources, self.tasks) for entry in entries]
        failed = {one.entry for one in verdicts if one.outcome == "failed"}
        # With entries that are new or have changed, the tables are expected to be out of date.
        renewed = record(self.path, verdicts)
        edited = [] if renewed else self._edited(failed)
        for name in edited:
            if name.startswith("site/runs/"):
                shutil.rmtree(self.path / name, ignore_errors=True)
        if renewed or edited:
            self.write(with_site=self.site.is_dir(), leave_out=failed)
        reason = "it did not follow from the entries, and has been written anew"
        return verdicts + [Verdict(name, "failed", reason) for name in edited]

    def write(self, with_site: bool = True, leave_out: Collection[str] = ()) -> list[Board]:
        """Write the tables and the site anew, from the entries."""
        with sole_writer(self.path):
            runs = self._runs(leave_out)
            boards = make_boards(runs.values(), self.tasks)
            gallery = site.Gallery()
            pages = self._pages(boards, with_site, gallery)
            for name, text in pages.items():
                write_atomically(self.path / name, text, durable=False)
            for stale in set(self._stored_pages(with_site)) - set(pages):
                (self.path / stale).unlink()
            if not (self.path / ".gitignore").exists():
                write_atomically(self.path / ".gitignore", ".lock\n")
            if with_site:
                site.copy_assets(self.site)
                for entry, run in runs.items():
                    if files := self._page_files(entry, run, gallery):
                        write_run_files(self.site / "runs" / entry.name, files)
                gallery.write(self.site)
                names = {entry.name for entry in runs}
                for page in (self.site / "runs").glob("*"):
                    if page.name not in names:
                        shutil.rmtree(page)
        return boards

    def _runs(self, leave_out: Collection[str]) -> dict[Entry, Scored]:
        stamps, runs = passed(self.path), {}
        for one in entries_in(self.path):
            if one.name not in leave_out:
                unranked = "" if stamps.get(one.name) == one.digest else "not verified"
                if "headers" in (command := str(one.result.provenance.get("command", ""))):
                    one.result.provenance["command"] = redact_command(command)
                runs[one] = Scored(one.result, one.scores, unranked, one.name, one.submission, one.path)
        return runs

    def _pages(self, boards: Sequence[Board], with_site: bool, gallery: site.Gallery) -> dict[str, str]:
        """Every file that ranks entries, by its path in the folder."""
        tracks, titles, papers = tracks_of(boards), distinct_titles(boards), paper_tables(self.path)
        pages = {f"tables/{name}": text for name, text in table_files(tracks, titles, papers).items()}
        if with_site:
            pages |= {f"site/{name}": text for name, text in board_files(tracks, titles, papers, gallery).items()}
        return pages

    def _stored_pages(self, with_site: bool) -> list[str]:
        patterns = [f"tables/*.{form}" for form in FORMATS]
        if with_site:
            patterns += ["site/index.html", "site/papers.html", "site/boards/*.html", "site/peers/*.js"]
        return sorted(
            path.relative_to(self.path).as_posix() for pattern in patterns for path in self.path.glob(pattern)
        )

    def _edited(self, leave_out: Collection[str]) -> list[str]:
        with_site = (self.site / "index.html").is_file()
        runs = self._runs(leave_out)
        pages = self._pages(make_boards(runs.values(), self.tasks), with_site, site.Gallery())
        stored = self._stored_pages(with_site)
        edited = [name for name in stored if (self.path / name).read_text("utf-8", "replace") != pages.get(name)]
        if with_site:
            edited += [f"site/{name}" for name in site.edited_assets(self.site)]
            for entry, run in runs.items():
                files, folder = self._page_files(entry, run, site.Gallery()), self.site / "runs" / entry.name
                if files and folder.is_dir() and read_run_files(folder) != files:
                    edited.append(f"site/runs/{entry.name}")
            known = {*(entry.name for entry in runs), *leave_out}
            edited += [f"site/runs/{page.name}" for page in self.site.glob("runs/*/") if page.name not in known]
        return edited

    def _page_files(self, entry: Entry, run: Scored, gallery: site.Gallery) -> dict[str, str]:
        """The files of an entry's page, or none if the stored page was written where the data was, and shows more."""
        task = find_task(entry.result.task, self.tasks)
        shown = view_of(task).of_entry(task, entry, self.sources, self.site / "images")
        stored = self.site / "runs" / entry.name / "index.html"
        if shown.remark == ABSENT and stored.exists() and ABSENT not in stored.read_text("utf-8", "replace"):
            return {}
        matches = entry.read("label_matches.json")["labels"] if entry.result.embedder else []
        return run_files("../../", run, shown, matches, gallery)


def runs_to_publish(paths: Sequence[Path]) -> tuple[list[RunFolder], list[str]]:
    """The scored runs among or inside the paths, and why any other run in a folder of runs is left out."""
    runs, skipped = [], []
    for path in paths:
        inside = sorted(file.parent for file in path.glob("*/result.json"))
        for run in map(RunFolder, inside or [path]):
            result = run.read_result()
            finished = result.status in ("complete", "partial")
            if finished and result.scores:
                runs.append(run)
                continue
            problem = f"{run.path} ({result.method}) is {'unscored' if finished else result.status}"
            if not inside:
                raise InputError(f"{problem}. Only a finished, scored run can be published.")
            skipped.append(f"{problem}, and is left out.")
    return runs, skipped
