"""What decides a method's predictions, as the JSON that goes into a run's id."""

import inspect
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from benchmark.files import content_digest, file_digest
from benchmark.models import HostedChat, ModelClient
from benchmark.redaction import SECRET_NAME

NOT_DECISIVE = {"device", "threads", "workers"}
OWN_PACKAGES = {"benchmark", "baselines"}


def method_identity(method: object, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """`arguments` are what the method was built from. Paths, devices and concurrency stay out."""
    prompts = getattr(method, "prompts", None)
    return {
        "class": f"{type(method).__module__}.{type(method).__qualname__}",
        "version": getattr(method, "version", None),
        "arguments": _decisive({name: value for name, value in arguments.items() if name not in NOT_DECISIVE}),
        "prompts": content_digest(Path(prompts)) if isinstance(prompts, Path) else prompts,
        "source": _user_source(inspect.getmodule(type(method))),
    }


def models_in(value: Any) -> list[ModelClient]:
    """The model clients among a method's arguments."""
    if isinstance(value, ModelClient):
        return [value]
    parts = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ()
    return [model for part in parts for model in models_in(part)]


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
        return _content_or_text(str(value))
    if value is None or isinstance(value, int | float):
        return value
    # An object that the config built: its class and its public state stand for it.
    public = {name: part for name, part in getattr(value, "__dict__", {}).items() if not name.startswith("_")}
    named = value if hasattr(value, "__qualname__") else type(value)
    state = {} if named is value else _decisive(public)
    return [named.__module__, named.__qualname__, _user_source(inspect.getmodule(named)), state]


def _content_or_text(text: str) -> Any:
    """A file counts by its content. A bare word is never taken for a folder that happens to have its name."""
    try:
        path = Path(text).expanduser()
        if path.is_file() or (len(path.parts) + text.startswith("./") > 1 and path.is_dir()):
            return {"content": content_digest(path)}
    except (OSError, ValueError, RuntimeError):
        pass
    return text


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
