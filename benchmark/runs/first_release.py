"""How the first release named a method. It is kept to find stored runs, and must never change."""

import inspect
import sys
import sysconfig
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from types import ModuleType
from typing import Any

from benchmark.files import content_digest, digest, file_digest
from benchmark.models import HostedChat, ModelClient
from benchmark.origins import public_attributes
from benchmark.redaction import SECRET_NAME
from benchmark.runs.hashing import content_or_text
from benchmark.runs.nesting import parts_in
from benchmark.runs.source import file_of, is_own, source_files

NOT_DECISIVE = {"device", "threads", "workers"}
OWN_PACKAGES = {"benchmark", "baselines"}


def first_release_identity(method: object, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """`arguments` are what the method was built from. Paths, devices and concurrency stay out."""
    prompts = getattr(method, "prompts", None)
    return {
        "class": f"{type(method).__module__}.{type(method).__qualname__}",
        "version": getattr(method, "version", None),
        "arguments": _decisive({name: value for name, value in arguments.items() if name not in NOT_DECISIVE}),
        "prompts": content_digest(Path(prompts)) if isinstance(prompts, Path) else prompts,
        "source": _user_source(inspect.getmodule(type(method))),
    }


def safe_first_release_identity(method: object, arguments: Mapping[str, Any] | None) -> dict[str, Any] | None:
    """The first release's identity, unless it left out something that decides this method's predictions."""
    given = public_attributes(method) if arguments is None else arguments
    homes = {type(method).__module__}
    try:
        identity = first_release_identity(method, given)
        for part in parts_in(given):
            if not isinstance(part, ModelClient):
                homes.add(type(part).__module__)
                if public_attributes(part).keys() != getattr(part, "__dict__", {}).keys():
                    return None
        digest(identity)
    except (RecursionError, TypeError, ValueError):
        return None
    if not all(is_own(home) or file_of(home) for home in homes) or not _is_plain(given):
        return None
    private = getattr(method, "__dict__", {}).keys() - given.keys()
    if arguments is None and private and not is_own(type(method).__module__):
        return None
    return identity


def is_unchanged_since(method: object, date: str) -> bool:
    """Whether each of the user's files that the first release did not hash is older than that date."""
    hashed = _user_source(inspect.getmodule(type(method)))
    others = [file for file in source_files(type(method).__module__).values() if file_digest(file) not in hashed]
    return all(datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat() < date for file in others)


def _is_plain(value: Any) -> bool:
    """Whether it holds nothing that the first release hashed by its type alone, such as an array or a set."""
    if isinstance(value, Mapping):
        return all(map(_is_plain, value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, str | Path | int | float | None | ModelClient):
        return True
    return bool(parts_in(value)) and parts_in(value)[0] is value and _is_plain(public_attributes(value))


def _decisive(value: Any) -> Any:
    if isinstance(value, HostedChat) and value.stand_in:
        # Methods ask a stand-in differently. A local model is one by its name, and a hosted one by the user's word.
        return value.identity | {"stand_in": True}
    if isinstance(value, ModelClient):
        return value.identity
    if isinstance(value, Mapping):
        return {str(name): _decisive(part) for name, part in value.items() if not SECRET_NAME.search(str(name))}
    if isinstance(value, list | tuple):
        return [_decisive(part) for part in value]
    if isinstance(value, str | Path):
        return content_or_text(str(value))
    if value is None or isinstance(value, int | float):
        return value
    # An object that the config built: its class and its public state stand for it.
    public = {name: part for name, part in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
    named = value if hasattr(value, "__qualname__") else type(value)
    state = {} if named is value else _decisive(public)
    return [named.__module__, named.__qualname__, _user_source(inspect.getmodule(named)), state]


def _user_source(module: ModuleType | None) -> list[str]:
    """The hashes of a user's module and of the user's other modules that it imports. Ours declare a `version`."""
    libraries = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
    hashes: dict[str, str] = {}
    pending = [module]
    while pending:
        current = pending.pop()
        file = getattr(current, "__file__", None)
        if not current or not file or current.__name__ in hashes or current.__name__.split(".")[0] in OWN_PACKAGES:
            continue
        if not Path(file).is_file() or (current is not module and any(map(Path(file).is_relative_to, libraries))):
            continue
        hashes[current.__name__] = file_digest(Path(file))
        for value in vars(current).values():
            named = getattr(value, "__module__", None) if callable(value) else None
            pending.append(value if isinstance(value, ModuleType) else sys.modules.get(named or ""))
    return sorted(hashes.values())
