"""Tables as Markdown, CSV and LaTeX. Whatever a name holds, it stays text in each."""

import re

from benchmark.boards.cells import Table
from benchmark.data.text import as_csv

LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": "--",
    # After a line break, these would be read as its arguments.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
} | {character: f"\\{character}" for character in "&%$#_{}"}


def _line(text: object) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", str(text)).encode(errors="replace").decode().split())


def markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        text = _line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return re.sub(r"[\\`*|~$]|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", text)

    lines = [
        [escaped(name) for name in table.header],
        ["---:" if table.is_numeric(column) else "---" for column in range(len(table.header))],
        *([escaped(cell.text) for cell in row] for row in table.rows),
    ]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"## {escaped(table.title)}\n\n{body}\n\n{escaped(' '.join(table.notes))}\n"


def spreadsheet(table: Table) -> str:
    """A board's scores are fractions here, and each end of an interval has a column of its own."""
    columns: list[list[object]] = []
    for at, name in enumerate(table.header):
        cells = [row[at] for row in table.rows]
        absent = ("–", "") if table.is_numeric(at) else ()
        values = (one.number if one.number is not None or one.text in absent else _line(one.text) for one in cells)
        columns.append([_line(name), *values])
        if any(cell.interval for cell in cells):
            for end, side in enumerate(("low", "high")):
                columns.append(
                    [_line(f"{name} {side}"), *(cell.interval and round(cell.interval[end], 6) for cell in cells)]
                )
    return as_csv(zip(*columns, strict=True))


def latex(table: Table) -> str:
    """A `table` environment for the booktabs package."""

    def escaped(text: str) -> str:
        return "".join(LATEX.get(character, character) for character in _line(text))

    table = table.without_details()
    alignment = "".join("r" if table.is_numeric(column) else "l" for column in range(len(table.header)))
    header, *rows = (
        " & ".join(map(escaped, line)) + r" \\"
        for line in [table.header, *([cell.text for cell in row] for row in table.rows)]
    )
    caption = escaped(f"{table.title}. {' '.join(table.notes)}")
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
    ]
    return "\n".join([*lines, header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


FORMATS = {"md": markdown, "csv": spreadsheet, "tex": latex}
