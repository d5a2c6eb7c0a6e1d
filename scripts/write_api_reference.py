"""Write docs/api.md from the docstrings of the public names."""

import importlib
import inspect
import re
from pathlib import Path
from types import ModuleType
from typing import Any

import benchmark

PAGE = Path(__file__).parents[1] / "docs/api.md"
MODULES = (
    "types",
    "interaction",
    "android",
    "data",
    "metrics",
    "models",
    "devices",
    "tasks",
    "runs",
    "errors",
    "files",
)
OPENING = """\
# Python reference

The public names, from their docstrings. Every later release keeps them. [From Python](python.md) is the tutorial, and
`help(NAME)` gives more on any of these. `python scripts/write_api_reference.py` writes this page.
"""


def page() -> str:
    parts = [OPENING, "## `benchmark`\n"]
    for name in ("run", "sweep", "results", "score", "compare"):
        function = getattr(benchmark, name)
        parts += [
            f"### `benchmark.{name}`\n",
            f"`{name}({_arguments(function)})`\n",
            _markdown(inspect.getdoc(function)),
        ]
    for module in (importlib.import_module(f"benchmark.{name}") for name in MODULES):
        rows = [_row(name, value) for name, value in _public(module).items()]
        parts += [f"## `{module.__name__}`\n", f"{_summary(module)}\n", "| Name | |\n|---|---|\n" + "".join(rows)]
    return "\n".join(parts)


def _public(module: ModuleType) -> dict[str, Any]:
    """Its classes and functions, without those that a module before it lists."""
    names = getattr(module, "__all__", [name for name in vars(module) if not name.startswith("_")])
    values = {name: getattr(module, name) for name in sorted(names)}
    return {
        name: value
        for name, value in values.items()
        if (inspect.isclass(value) or inspect.isfunction(value))
        and (value.__module__.startswith(module.__name__) or name == "Figure")
    }


def _row(name: str, value: Any) -> str:
    arguments = _arguments(value)
    return f"| `{name}({arguments})` | {_summary(value)} |\n" if arguments else f"| `{name}` | {_summary(value)} |\n"


def _arguments(value: Any) -> str:
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:
        return ""
    stars: dict[object, str] = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    names = [stars.get(one.kind, "") + one.name for one in parameters]
    return "" if names == ["*args", "**kwargs"] else ", ".join(names)


def _summary(value: Any) -> str:
    """The first paragraph, unless Python wrote the docstring itself."""
    text = inspect.cleandoc(value.__doc__ or "")
    return "" if text.startswith(f"{value.__name__}(") else " ".join(text.split("\n\n")[0].split()).replace("|", r"\|")


def _markdown(docstring: str | None) -> str:
    """Sections such as `Args:` become lists, and `Example:` a listing."""
    blocks = []
    for block in (docstring or "").split("\n\n"):
        heading, _, body = block.partition(":\n")
        body = inspect.cleandoc("\n" + body)
        if heading == "Example":
            blocks.append(f"```pycon\n{body}\n```")
        elif heading in ("Args", "Raises"):
            items = (" ".join(item.split()).split(": ", 1) for item in re.split(r"\n(?=\S)", body))
            lead = "Raises " if heading == "Raises" else ""
            blocks.append("\n".join(f"- {lead}`{name}`: {text}" for name, text in items))
        elif heading == "Returns":
            blocks.append(f"Returns: {' '.join(body.split())}")
        else:
            blocks.append(block)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
