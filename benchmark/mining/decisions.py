"""`decisions.jsonl`: reviewers' verdicts and undos, each appended and synced as it is made."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from benchmark.data.text import decode, read_bytes
from benchmark.errors import InputError
from benchmark.files import errors_named_after, write_atomically

Verdict = Literal["valid", "partial", "overlaid", "duplicate", "other"]


class Decision(BaseModel):
    format_version: Literal[1] = 1
    screen: str
    verdict: Verdict | None
    """None takes back the earlier one."""
    note: str = Field(default="", max_length=1000)
    audit: bool = False


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def lines(self) -> list[Decision]:
        """A last line that a kill tore is left out. It was never confirmed to the reviewer."""
        data = read_bytes(self.path) if self.path.exists() else b""
        rows, decisions = decode(data).split("\n"), []
        # A line can be appended only to whole lines in UTF-8.
        self._appendable = not rows[-1] and "\n".join(rows).encode(errors="replace") == data
        for number, row in enumerate(rows, 1):
            try:
                decisions += [Decision.model_validate(json.loads(row))] if row.strip() else []
            except ValueError:
                if number < len(rows):
                    raise InputError(f"{self.path}, line {number}: this is not a decision. Delete the line.") from None
        return decisions

    def standing(self, audit: bool) -> dict[str, Verdict]:
        """The review's or the audit's verdicts, oldest first."""
        verdicts: dict[str, Verdict] = {}
        for line in self.lines:
            if line.audit == audit:
                verdicts.pop(line.screen, None)
                if line.verdict:
                    verdicts[line.screen] = line.verdict
        return verdicts

    def verdicts(self) -> dict[str, Verdict]:
        """The audit has the last word."""
        return self.standing(audit=False) | self.standing(audit=True)

    def append(self, decision: Decision) -> None:
        lines = self.lines
        if not self._appendable:
            write_atomically(self.path, "".join(map(_line, lines)))
        self._appendable = False
        with errors_named_after(self.path), self.path.open("ab") as file:
            file.write(_line(decision).encode())
            file.flush()
            os.fsync(file.fileno())
        self._appendable = True
        lines.append(decision)


def _line(decision: Decision) -> str:
    return json.dumps(decision.model_dump()) + "\n"
