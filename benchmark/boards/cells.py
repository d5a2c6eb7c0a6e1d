"""A table of cells, which every format is written from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from benchmark.boards.ranking import Interval


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None
    interval: Interval | None = None
    entry: str = ""
    """The entry whose page the cell leads to."""
    bold: bool = False
    mark: str = ""
    """Signs that refer to the table's notes."""


@dataclass
class Table:
    name: str
    title: str
    notes: list[str]
    header: list[str]
    rows: list[list[Cell]]
    details: list[str] = field(default_factory=list)
    """The columns that formats with little room leave out."""
    groups: list[str] = field(default_factory=list)
    """For each column, the heading that it shares with its neighbours, if there are such."""
    label: str = ""
    """For LaTeX. The default is made from the name."""

    def without_details(self) -> "Table":
        return self.with_columns([at for at, name in enumerate(self.header) if name not in self.details])

    def with_columns(self, kept: Sequence[int]) -> "Table":
        return replace(
            self,
            header=[self.header[at] for at in kept],
            rows=[[row[at] for at in kept] for row in self.rows],
            groups=[self.groups[at] for at in kept] if self.groups else [],
        )

    @property
    def full_header(self) -> list[str]:
        """The names of the columns, for a format that has one row of them."""
        return [f"{group}: {name}" if group else name for group, name in zip_longest(self.groups, self.header)]

    def is_numeric(self, column: int) -> bool:
        return any(row[column].number is not None for row in self.rows)
