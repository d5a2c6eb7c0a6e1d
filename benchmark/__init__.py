"""guibench from Python: `run`, `sweep`, `results`, `score` and `compare`. They are imported when first used."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchmark.api import compare, results, run, score, sweep

__all__ = ["compare", "results", "run", "score", "sweep"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'benchmark' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module("benchmark.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
