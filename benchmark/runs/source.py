"""The source files of a user's code, as hashes. guibench's own code declares a `version` instead."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from benchmark.files import file_digest

OWN_PACKAGES = {"benchmark", "baselines"}
HEAP_TYPE = 1 << 9
LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def is_own(module_name: str) -> bool:
    return module_name.partition(".")[0] in OWN_PACKAGES


def is_library(module_name: str) -> bool:
    """Whether the module is guibench's, Python's or an installed package's."""
    if module_name == "__main__":
        return False
    if file := file_of(module_name):
        return is_own(module_name) or any(map(file.is_relative_to, LIBRARIES))
    return is_own(module_name) or module_name.partition(".")[0] in sys.stdlib_module_names


def is_library_code(named: Any) -> bool:
    """As `is_library`, for a class or function. What `exec` defines in a bare namespace claims to be in `builtins`."""
    if named.__module__ in ("builtins", None):
        return isinstance(named, type) and not named.__flags__ & HEAP_TYPE
    return is_library(named.__module__)


def file_of(module_name: str) -> Path | None:
    """The module's file, found without importing it."""
    if module := sys.modules.get(module_name):
        file = getattr(module, "__file__", None)
    else:
        package = module_name.rpartition(".")[0]
        parent = file_of(package) if package else None
        if package and not (parent and parent.stem == "__init__"):
            return None
        spec = PathFinder.find_spec(module_name, [str(parent.parent)] if parent else None)
        file = spec and spec.origin
    return Path(file) if file and Path(file).is_file() else None


def source_files(module_name: str) -> dict[str, Path]:
    """By module, the file of that one and of each of the user's other modules that it imports, at any depth."""
    files: dict[str, Path] = {}
    pending = [module_name]
    while pending:
        name = pending.pop()
        if name in files or is_own(name) or (name != module_name and is_library(name)):
            continue
        if file := file_of(name):
            files[name] = file
            if not is_library(name):
                pending += _imported(name, file)
    return files


def source_hashes(module_name: str) -> list[Any]:
    """The files' hashes, and then any constant that is not in memory what its file says."""
    files = source_files(module_name)
    own = [(name, file) for name, file in files.items() if not is_library(name)]
    changed = {key: value for name, file in own for key, value in _changed_constants(name, file)}
    return [*sorted(map(file_digest, files.values())), *([changed] if changed else [])]


def is_as_in_file(function: FunctionType) -> bool:
    """False for a function that was replaced, or whose file was edited after it was imported."""
    file = file_of(function.__module__)
    return file is not None and function.__code__ in _compiled(file.read_bytes())


def _imported(name: str, file: Path) -> Iterator[str]:
    module = sys.modules.get(name)
    for value in vars(module).values() if module else ():
        if isinstance(value, ModuleType):
            yield value.__name__
        elif callable(value) and isinstance(home := getattr(value, "__module__", None), str):
            yield home
    # A constant does not say where it came from, and an import inside a function has not run yet.
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(_parsed(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                source = resolve_name("." * node.level + (node.module or ""), package)
                yield from (source, *(f"{source}.{alias.name}" for alias in node.names))


def _changed_constants(name: str, file: Path) -> Iterator[tuple[str, str]]:
    """A constant changes when a notebook sets `module.SIDE = 20`, or the file is edited and not imported again."""
    if name not in sys.modules:
        return
    tree, written = _parsed(file.read_bytes()), {}
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            with suppress(ValueError, TypeError):
                written[getattr(target, "id", "")] = ast.literal_eval(node.value)
    # What the module's own functions assign is their working state.
    own = {one for node in ast.walk(tree) if isinstance(node, ast.Global) for one in node.names}
    for key, value in written.items():
        now = getattr(sys.modules[name], key, value)
        if key not in own and isinstance(value, int | float | str | tuple) and repr(now) != repr(value):
            yield f"{name}.{key}", repr(now)


@lru_cache(maxsize=256)
def _parsed(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        # A compiled extension, or a file in the middle of an edit. Its hash still counts.
        return ast.Module([], [])


@lru_cache(maxsize=256)
def _compiled(source: bytes) -> set[CodeType]:
    found = [compile(_parsed(source), "", "exec", dont_inherit=True)]
    for code in found:
        found += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(found)
