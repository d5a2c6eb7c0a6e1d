"""guibench from Python: runs, statistics, tables, figures and bundles. Its functions are imported when first used."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchmark.api import bundle, compare, compare_all, figure, replay, results, run, score, sweep, table, tune

__all__ = ["bundle", "compare", "compare_all", "figure", "replay", "results", "run", "score", "sweep", "table", "tune"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'benchmark' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module("benchmark.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
