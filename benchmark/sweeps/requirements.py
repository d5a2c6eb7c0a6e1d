"""What a method lacks on this machine, read from its YAML file without importing anything.

A line `# needs module NAME: REMEDY` or `# needs program NAME: REMEDY` states a requirement.
"""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path

NEEDS = re.compile(r"^# needs (module|program) ([\w-]+): (.*)", re.M)
UNSET = re.compile(r"^(\w+): *\?\?\?", re.M)


def missing_requirement(file: Path) -> str | None:
    text = file.read_text("utf-8-sig", errors="replace")
    if unset := UNSET.search(text):
        return f"Needs method.{unset[1]}=VALUE."
    for kind, name, remedy in NEEDS.findall(text):
        if not (find_spec(name) if kind == "module" else shutil.which(name)):
            return f"{name} is not installed. {remedy}"
    return None
