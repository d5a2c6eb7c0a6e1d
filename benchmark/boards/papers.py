"""The papers' own figures, as tables."""

from pathlib import Path

from benchmark.boards.cells import Cell, Table
from benchmark.boards.entries import slug
from benchmark.data.text import read_typed_yaml
from benchmark.errors import InputError


def paper_tables(board: Path) -> list[Table]:
    """The figures under `papers/`, which are shown as published and never ranked with runs."""
    tables = []
    for path in sorted((board / "papers").glob("*.yaml")):
        try:
            paper = read_typed_yaml(path)
            for number, table in enumerate(paper["tables"], 1):
                rows = [
                    [Cell(str(one), one if isinstance(one, int | float) else None) for one in row]
                    for row in table["rows"]
                ]
                if {len(row) for row in rows} != {len(table["header"])}:
                    raise ValueError
                notes = [table["note"], f"From {paper['citation']}"]
                tables.append(
                    Table(slug(path.stem, number), f"{table['title']} (as published)", notes, table["header"], rows)
                )
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path} needs a citation, and tables with a title, note, header and full rows.") from None
    return tables
