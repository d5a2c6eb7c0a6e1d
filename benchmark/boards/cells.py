"""A table of cells, which every format is written from."""

from dataclasses import dataclass, field

from benchmark.boards.ranking import Interval


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None
    interval: Interval | None = None
    entry: str = ""
    """The entry whose page the cell leads to."""


@dataclass
class Table:
    name: str
    title: str
    notes: list[str]
    header: list[str]
    rows: list[list[Cell]]
    details: list[str] = field(default_factory=list)
    """The columns that formats with little room leave out."""

    def without_details(self) -> "Table":
        kept = [at for at, name in enumerate(self.header) if name not in self.details]
        rows = [[row[at] for at in kept] for row in self.rows]
        return Table(self.name, self.title, self.notes, [self.header[at] for at in kept], rows)

    def is_numeric(self, column: int) -> bool:
        return any(row[column].number is not None for row in self.rows)
