"""What decides a method's predictions, as the JSON that goes into a run's id.

Methods that can predict differently never share it, and two spellings of one method do.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmark.files import content_digest
from benchmark.runs.hashing import Hasher, method_code


def method_identity(method: object, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """`arguments` are what a config built the method from. Paths, devices and concurrency stay out."""
    kind, prompts, hasher = type(method), getattr(method, "prompts", None), Hasher()
    return {
        "class": f"{kind.__module__}.{kind.__qualname__}",
        "version": getattr(method, "version", None),
        "arguments": hasher.settings(method, kind.__name__, arguments),
        "prompts": content_digest(prompts) if isinstance(prompts, Path) else hasher.value(prompts, "prompts"),
        "source": method_code(method),
    }
