"""The static site. Its data is in scripts, not JSON files, because a page opened from `file://` can't fetch."""

import json
import shutil
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmark.boards.cells import Cell, Table
from benchmark.boards.entries import Scored
from benchmark.boards.plots import cost_plot, curve_plot
from benchmark.boards.ranking import Board
from benchmark.boards.tables import board_table
from benchmark.figures import figure, unit_of
from benchmark.files import write_atomically

WEB = Path(__file__).with_name("web")
SCENES_PER_PAGE = 12


@cache
def _templates() -> Environment:
    return Environment(loader=FileSystemLoader(WEB), autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def _render(template: str, **values: Any) -> str:
    page = _templates().get_template(template).render(values)
    return page.encode(errors="replace").decode().replace("\r", "")


def copy_assets(site: Path) -> None:
    site.mkdir(parents=True, exist_ok=True)
    for asset in (*WEB.glob("*.css"), *WEB.glob("*.js")):
        shutil.copyfile(asset, site / asset.name)


def index_page(boards: Sequence[Board], papers: Sequence[Table]) -> str:
    sections = []
    for board in boards:
        table = board_table(board)
        columns = {name: [row[at] for row in table.rows[: len(board.rows)]] for at, name in enumerate(table.header)}
        names = [cell.text for cell in columns["method"]]
        costs = {unit: [cell.number for cell in columns[unit]] for unit in ("dollars", "seconds")}
        curves = curve_plot(
            [(name, row.scores) for name, row in zip(names, board.rows, strict=True) if not row.unranked]
            or [(names[0], board.rows[0].scores)]
        )
        sections.append({"table": table, "plots": [plot for plot in (curves, cost_plot(board, names, costs)) if plot]})
    sections += [{"table": table, "plots": []} for table in papers]
    seeds = {row.runs[0].entry: row.runs for board in boards for row in board.rows}
    return _render("index.html.jinja", sections=sections, seeds=seeds, root="")


def edited_assets(site: Path) -> list[str]:
    """The site's scripts and styles that are not guibench's own. Line ends play no part."""
    present = (asset for asset in (*WEB.glob("*.css"), *WEB.glob("*.js")) if (site / asset.name).is_file())
    return [one.name for one in present if (site / one.name).read_text("utf-8", "replace") != one.read_text("utf-8")]


def read_run_files(folder: Path) -> dict[str, str]:
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8", "replace") for path in files}


def write_run_files(folder: Path, files: Mapping[str, str]) -> None:
    """Make these the folder's page. It can always be made again, so nothing waits for the disk."""
    shutil.rmtree(folder / "traces", ignore_errors=True)
    for name, text in files.items():
        write_atomically(folder / name, text, durable=False)


def run_files(
    root: str,
    run: Scored,
    samples: Mapping[str, Any],
    traces: Mapping[str, Any],
    label_matches: Sequence[Sequence[Any]],
    remark: str = "",
) -> dict[str, str]:
    """A run's page, by file name. `root` leads from it to the assets. `samples` holds the `scenes` or the `paths`."""
    files = {}
    for number, scene in enumerate(samples.get("scenes", [])):
        if trace := traces.get(scene["id"]):
            scene["trace"] = number
            files[f"traces/{number}.js"] = f"showTrace({number}, {json.dumps(trace)});\n"
    run_data = {**samples, "root": root, "pageSize": SCENES_PER_PAGE}
    files["samples.js"] = f"const RUN = {json.dumps(run_data, separators=(',', ':'))};\n"
    result, metrics = run.result, []
    for name, scores in run.scores.items():
        declared = scores.get("figures")
        figures = [
            [Cell(key), Cell(figure(key, value, scores["intervals"].get(key), unit=unit_of(key, declared)), value)]
            for key, value in scores["values"].items()
        ]
        tables = [Table("", "every figure", [], ["figure", "value"], figures)]
        tables += [_own_table(title, rows, declared) for title, rows in scores["tables"].items()]
        headline = scores["headline"]
        shown = figure(
            headline,
            scores["values"].get(headline),
            scores["intervals"].get(headline),
            unit=unit_of(headline, declared),
        )
        plot = curve_plot([(result.method, [scores])])
        metrics.append(
            {"name": name, "headline": headline.rpartition("/")[2], "value": shown, "tables": tables, "plot": plot}
        )
    pairs = [
        {"label": label, "category": category, "cosine": f"{cosine:.2f}"} for label, category, cosine in label_matches
    ]
    matches = _own_table("Label matches", pairs) if pairs else None
    values = {"run": run, "result": result, "metrics": metrics, "matches": matches, "root": root, "remark": remark}
    values["heading"] = next(iter(samples), "").capitalize()
    return files | {"index.html": _render("run.html.jinja", **values)}


def _own_table(title: str, rows: Sequence[Mapping[str, Any]], figures: Any = None) -> Table:
    def cell(key: str, value: Any) -> Cell:
        if value is None or isinstance(value, float):
            return Cell(figure(key, value, unit=unit_of(key, figures)), value)
        return Cell(str(value), value if type(value) is int else None)

    cells = [[cell(key, value) for key, value in row.items()] for row in rows]
    return Table("", title.replace("_", " "), [], list(rows[0]), cells)
