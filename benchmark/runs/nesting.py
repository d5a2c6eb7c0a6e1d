"""The models and methods that a method holds, at any depth."""

import functools
from collections.abc import Mapping
from types import MethodType
from typing import Any

from benchmark.models import ModelClient
from benchmark.runs.source import is_library_code, is_own


def parts_in(value: Any) -> list[Any]:
    """Each model client and each other object of guibench's or the user's that the value is or holds, once."""
    found, seen, pending = [], set(), [value]
    while pending:
        part = pending.pop()
        if isinstance(part, str | int | float | None) or id(part) in seen:
            continue
        seen.add(id(part))
        home = type(part).__module__
        if isinstance(part, Mapping):
            pending += reversed(list(part.values()))
        elif isinstance(part, list | tuple | set | frozenset):
            pending += reversed(list(part))
        elif isinstance(part, functools.partial):
            pending += [*part.keywords.values(), *part.args, part.func]
        elif isinstance(part, MethodType):
            pending.append(part.__self__)
        elif (
            is_own(home) or not is_library_code(type(part)) or isinstance(part, ModelClient) or hasattr(part, "detect")
        ):
            found.append(part)
            # A client answers for the clients inside it.
            if not isinstance(part, ModelClient):
                pending += reversed(list(getattr(part, "__dict__", {}).values()))
    return found


def models_in(value: Any) -> list[ModelClient]:
    return [part for part in parts_in(value) if isinstance(part, ModelClient)]
