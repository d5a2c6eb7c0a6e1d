"""The static site's shared parts. Its data is in scripts, because a page opened from `file://` can't fetch JSON."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmark.boards import charts
from benchmark.boards.cells import Cell
from benchmark.files import digest, replacing

WEB = Path(__file__).with_name("web")
CHART_INCHES = 4.6


@cache
def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(WEB), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters["sort_key"] = _sort_key
    return templates


def render(template: str, **values: Any) -> str:
    page = _templates().get_template(template).render(values)
    return page.encode(errors="replace").decode().replace("\r", "")


def _sort_key(cell: Cell) -> float | None:
    """A paper's "<0.01" is below every number that it prints."""
    return -1e9 if cell.number is None and cell.text.startswith("<") else cell.number


def copy_assets(site: Path) -> None:
    site.mkdir(parents=True, exist_ok=True)
    for asset in _assets():
        shutil.copyfile(asset, site / asset.name)


def edited_assets(site: Path) -> list[str]:
    """The site's scripts and styles that are not guibench's own. Line ends play no part."""
    present = (asset for asset in _assets() if (site / asset.name).is_file())
    return [one.name for one in present if (site / one.name).read_text("utf-8", "replace") != one.read_text("utf-8")]


def _assets() -> list[Path]:
    return [*WEB.glob("*.css"), *WEB.glob("*.js")]


@dataclass
class Gallery:
    """The charts that pages name. A file is named by what it shows, so one that exists is not drawn again."""

    wanted: dict[str, tuple[Callable[..., None], charts.Rows]] = field(default_factory=dict)

    def add(self, kind: str, rows: charts.Rows) -> str:
        """The chart's path in the site."""
        shown = [
            [name, row.seconds, row.dollars, [(one["values"], one["intervals"], one["curves"]) for one in row.scores]]
            for name, row in rows.items()
        ]
        path = f"charts/{digest([charts.VERSION, kind, shown])[:20]}.svg"
        self.wanted[path] = charts.KINDS[kind], rows
        return path

    def write(self, site: Path) -> None:
        for path, (draw, rows) in self.wanted.items():
            if not (site / path).is_file():
                with charts.sheet(CHART_INCHES) as figure, replacing(site / path, durable=False) as file:
                    draw(figure, rows)
                    file.write(charts.saved(figure, "svg"))
        for stale in site.glob("charts/*.svg"):
            if f"charts/{stale.name}" not in self.wanted:
                stale.unlink()
